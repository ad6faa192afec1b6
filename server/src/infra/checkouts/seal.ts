import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../protocol/text.js';
import type { HostExecutor } from '../executors/host.executor.js';
import type { Checkout } from './checkout.js';

/** Puts sealed folders back as they were, as far as deleting can. False if a file in them was changed or removed. */
export type Seal = () => Promise<boolean>;

/**
 * One card's tests must not be able to alter the test runner that judges the next card. This goes by each file's time
 * of last change, which no program can set back.
 */
export async function seal({ folder, root }: Checkout, paths: string[], executor: HostExecutor): Promise<Seal> {
  if (paths.length === 0) return () => Promise.resolve(true);
  const stamp = join(folder, 'sealed');
  await writeFile(stamp, 'sealed');

  const untouched = async () => {
    const deleteTouched = ['-cnewer', stamp, '(', '!', '-type', 'd', '-o', '-empty', ')', '-delete'];
    const args = [...paths.map((path) => `./${path}`), ...deleteTouched, '-o', '!', '-type', 'd', '-print0'];
    return digest((await executor.read({ command: 'find', args, cwd: root, env: {} })).split('\0').sort().join('\0'));
  };
  const original = await untouched();
  return () =>
    untouched().then(
      (now) => now === original,
      () => false,
    );
}
