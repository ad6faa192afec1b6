import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { uptime } from 'node:os';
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
const BEFORE_IDS_RECUR_SECONDS = 1;

/** Places in `statOf`. A start is counted in ticks since the boot. */
const [STATE, PARENT, STARTED] = [0, 1, 19];
const TICKS_A_SECOND = 100;

const processIds = () => readdirSync('/proc').filter((name) => /^\d+$/.test(name));

/** The fields of a process's `stat` that follow its name. */
function statOf(pid: string): string[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch {
    return []; // It ended since the listing.
  }
}

/**
 * Notes the processes that are older than a command, and so cannot be its own. Looking into each of them would take
 * longer than a quick command does. The function that it returns gives those whose ids have not been given out again.
 */
export function noteBystanders(): () => string[] {
  if (process.platform !== 'linux') return () => [];
  const [noted, ids] = [uptime(), processIds()];
  const isOlder = (pid: string) => Number(statOf(pid)[STARTED]) / TICKS_A_SECOND < noted;
  return () => (uptime() - noted < BEFORE_IDS_RECUR_SECONDS ? ids : ids.filter(isOlder));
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

/** What tells a living process from another that had its id before. Empty if there is none. */
export function birthOf(pid: number): string {
  if (process.platform !== 'linux') {
    const env = { TZ: 'UTC', LC_ALL: 'C' };
    return spawnSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8', env }).stdout.trim();
  }
  const stat = statOf(String(pid));
  return stat[STATE] === 'Z' ? '' : (stat[STARTED] ?? '');
}

/** The only child of a process, on Linux. */
export function childOf(parent: number): number | undefined {
  return processIds()
    .map(Number)
    .findLast((pid) => Number(statOf(String(pid))[PARENT]) === parent);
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

async function findTagged(prefix: string, bystanders = new Set<string>(), relistings = 3): Promise<number[]> {
  const mark = `${TAG_VARIABLE}=${prefix}`;
  if (process.platform !== 'linux') {
    const { stdout } = await promisify(execFile)('ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: Infinity });
    return stdout.split('\n').flatMap((line) => (line.includes(mark) ? [Number.parseInt(line)] : []));
  }
  const pids = processIds().filter((pid) => !bystanders.has(pid));
  const environments = await Promise.all(pids.map(environmentOf));
  const found = pids.filter((_, index) => environments[index]?.includes(mark)).map(Number);
  // One that ended before it was read may have left a child that the listing lacks.
  const mayHaveMissed = found.length === 0 && environments.includes(null) && relistings > 0;
  return mayHaveMissed ? findTagged(prefix, new Set([...bystanders, ...pids]), relistings - 1) : found;
}

/** Null for a process that has none, has ended, or is another user's. */
async function environmentOf(pid: string): Promise<string | null> {
  const read = (name: string) => readFile(`/proc/${pid}/${name}`, 'latin1').catch(() => null);
  const began = Date.now();
  let environment = await read('environ');
  // It reads as empty while the process is changing programs, so empty counts only for one that is not busy.
  for (let isBusy = true; environment === '' && isBusy && Date.now() - began < PATIENCE_MS;) {
    isBusy = /\) [RD] [^)]*$/.test((await read('stat')) ?? '');
    if (isBusy) await delay(2);
    environment = await read('environ');
  }
  return environment || null;
}
