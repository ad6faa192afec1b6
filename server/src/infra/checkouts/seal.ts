import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '../../protocol/text.js';
import type { Checkout } from './checkout.js';

export interface Seal {
  /** Puts the folders back as they were, as far as deleting can. False if a file in them was changed or removed. */
  restore: () => Promise<boolean>;
  /** Whether anything was added or removed. It is much quicker, and misses a file that was written in place. */
  isDisturbed: () => Promise<boolean>;
}

/**
 * One card's tests must not be able to alter the test runner that judges the next card. This goes by each file's time
 * of last change, which no program can set back.
 */
export async function seal(checkout: Checkout, paths: string[]): Promise<Seal> {
  const { folder, root } = checkout;
  const find = async (...tests: string[]) => {
    const args = [...paths.map((path) => `./${path}`), ...tests];
    return paths.length > 0 ? checkout.upkeep().read({ command: 'find', args, cwd: root, env: {} }) : '';
  };
  const [sealed, restored] = [join(folder, 'sealed'), join(folder, 'restored')];
  const deleteTouchedAndListRest = async () => {
    const deleteTouched = ['-cnewer', sealed, '(', '!', '-type', 'd', '-o', '-empty', ')', '-delete'];
    const rest = await find(...deleteTouched, '-o', '!', '-type', 'd', '-print0');
    await writeFile(restored, 'restored');
    return digest(rest.split('\0').sort().join('\0'));
  };

  await writeFile(sealed, 'sealed');
  const original = await deleteTouchedAndListRest();
  return {
    restore: async () => (await deleteTouchedAndListRest().catch(() => null)) === original,
    isDisturbed: async () => (await find('-type', 'd', '-cnewer', restored).catch(() => null)) !== '',
  };
}
