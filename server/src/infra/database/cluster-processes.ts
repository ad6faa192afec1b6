import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

const IS_LINUX = process.platform === 'linux';

/** Unlike `pg_ctl status`, this is not fooled by a zombie, or by another program that has been given the same id. */
export function isPostmasterOf(data: string, pid: number): boolean {
  if (!(pid > 0)) return false;
  if (IS_LINUX) return worksIn(data, pid) || read(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8')).includes(data);
  const { stdout, error } = spawnSync('/bin/ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  if (error) throw error;
  return stdout.includes(data);
}

/** Every Postgres process of this cluster, on Linux. Each leads a session of its own, so only its folder tells. */
export function processesOf(data: string): number[] {
  const pids = IS_LINUX ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  return pids.map(Number).filter((pid) => worksIn(data, pid));
}

const worksIn = (data: string, pid: number) =>
  read(() => readlinkSync(`/proc/${pid}/cwd`)) === data &&
  read(() => readFileSync(`/proc/${pid}/comm`, 'utf8')) === 'postgres\n';

function read(fact: () => string): string {
  try {
    return fact();
  } catch {
    return ''; // It has ended, or is another user's.
  }
}
