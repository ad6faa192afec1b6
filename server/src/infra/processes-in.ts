import { execFile } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { promisify } from 'node:util';
import { attempt, chunk } from 'es-toolkit';
import { isWithin } from '../protocol/path-containment.js';

/** Other work gets its turn after this many processes. */
const AT_ONCE = 16;

export interface Occupant {
  pid: number;
  name: string;
}

interface Process extends Occupant {
  /** Its working folder, and the files that it has open. */
  paths: string[];
}

/** The processes that work in, or hold open, one of these paths or anything under it. It only looks. */
export async function processesIn(...places: string[]): Promise<Occupant[]> {
  const roots = await Promise.all(places.map((place) => realpath(place).catch(() => place)));
  const isInside = (path: string) => roots.some((folder) => isWithin({ path, folder }));
  const processes = await (process.platform === 'linux' ? fromProc() : fromLsof());
  return processes.filter(({ paths }) => paths.some(isInside)).map(({ pid, name }) => ({ pid, name }));
}

/**
 * A process that has ended since the listing, or is another user's, has no paths. Links are read on this thread: in the
 * pool each would hold 4 KB until all were done, which on a busy machine is 50 MB that the allocator never gives back.
 */
async function fromProc(): Promise<Process[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const processes: Process[] = [];
  for (const some of chunk(pids, AT_ONCE)) processes.push(...(await Promise.all(some.map(lookInto))));
  return processes;
}

async function lookInto(pid: string): Promise<Process> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const links = ['cwd', ...descriptors.map((descriptor) => `fd/${descriptor}`)];
  const paths = links.map((link) => orEmpty(() => readlinkSync(`/proc/${pid}/${link}`)));
  return { pid: Number(pid), name: orEmpty(() => readFileSync(`/proc/${pid}/comm`, 'utf8')).trim(), paths };
}

const orEmpty = (read: () => string) => attempt(read)[1] ?? '';

async function fromLsof(): Promise<Process[]> {
  const args = ['-nPw', '-Fpcn', '-u', String(process.getuid?.())];
  const { stdout } = await promisify(execFile)('lsof', args, { maxBuffer: Infinity, timeout: 60_000 });
  return stdout.split(/^(?=p)/m).map((record) => {
    const lines = record.split('\n');
    const fields = (letter: string) => lines.filter((line) => line.startsWith(letter)).map((line) => line.slice(1));
    return { pid: Number(fields('p')[0]), name: fields('c').join(), paths: fields('n') };
  });
}
