import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

/**
 * Every command carries a tag in this variable, and its descendants inherit it. That finds those that left the process
 * group or lost their parent, even after a restart, and it can never match a process that Sluice did not start.
 */
export const TAG_VARIABLE = 'SLUICE_PROCESS_TAG';

const PATIENCE_MS = 1_000;
const GIVE_UP_MS = 10_000;

/** Too short a time for the system to run through its process ids and give one out again. */
const BEFORE_IDS_RECUR_MS = 1_000;

const processIds = () => readdirSync('/proc').filter((name) => /^\d+$/.test(name));

/**
 * Notes the processes that are older than a command, and so cannot be its own. Looking into each of them would take
 * longer than a quick command does. The function that it returns gives them for as long as that can be trusted.
 */
export function noteBystanders(): () => string[] {
  const [noted, ids] = [performance.now(), process.platform === 'linux' ? processIds() : []];
  return () => (performance.now() - noted < BEFORE_IDS_RECUR_MS ? ids : []);
}

/** Ends every process whose tag starts with `prefix`: by SIGTERM first, and then by SIGKILL. */
export async function endTagged(prefix: string, bystanders: readonly string[] = []): Promise<void> {
  const began = Date.now();
  let pids = await findTagged(prefix, new Set(bystanders));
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

async function findTagged(prefix: string, bystanders = new Set<string>()): Promise<number[]> {
  const mark = `${TAG_VARIABLE}=${prefix}`;
  if (process.platform !== 'linux') {
    const { stdout } = await promisify(execFile)('ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: Infinity });
    return stdout.split('\n').flatMap((line) => (line.includes(mark) ? [Number.parseInt(line)] : []));
  }
  const pids = processIds().filter((pid) => !bystanders.has(pid));
  // A process that has ended, or is another user's, cannot be read.
  const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`).catch(() => null)));
  return pids.filter((_, index) => environments[index]?.includes(mark)).map(Number);
}
