import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

/**
 * Every command carries a tag in this variable, and its descendants inherit it. That finds those that left the process
 * group or lost their parent, even after a restart, and it can never match a process that Sluice did not start.
 */
export const TAG_VARIABLE = 'SLUICE_PROCESS_TAG';

const PATIENCE_MS = 1_000;
const GIVE_UP_MS = 10_000;

/** Ends every process whose tag starts with `prefix`: by SIGTERM first, and then by SIGKILL. */
export async function endTagged(prefix: string): Promise<void> {
  const began = Date.now();
  let pids = await findTagged(prefix);
  for (const pid of pids) signal(pid, 'SIGTERM');
  while (pids.length > 0 && Date.now() - began < GIVE_UP_MS) {
    await delay(25);
    pids = await findTagged(prefix);
    if (Date.now() - began > PATIENCE_MS) for (const pid of pids) signal(pid, 'SIGKILL');
  }
}

/** A negative `pid` is a process group. One that has already gone, or become another user's, is left. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ESRCH' && code !== 'EPERM') throw error;
  }
}

async function findTagged(prefix: string): Promise<number[]> {
  const mark = `${TAG_VARIABLE}=${prefix}`;
  if (process.platform !== 'linux') {
    const { stdout } = await promisify(execFile)('ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: Infinity });
    return stdout.split('\n').flatMap((line) => (line.includes(mark) ? [Number.parseInt(line)] : []));
  }
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  // A process that has ended, or is another user's, cannot be read.
  const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`).catch(() => null)));
  return pids.filter((_, index) => environments[index]?.includes(mark)).map(Number);
}
