import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { isOutage } from '../outage.js';

const TIME_LIMIT_MS = 30_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** With no home and no settings but the mirror's own, no attribute or driver can change a diff or a merge. */
const ENVIRONMENT = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
};

export const AS_SLUICE = ['-c', 'user.name=Sluice', '-c', 'user.email=sluice@sluice.invalid'];

/** Runs git in a mirror, for work that never leaves it. */
export function plainGit(
  mirror: string,
  args: string[],
  harmlessCode?: number,
  env?: NodeJS.ProcessEnv,
): Promise<Buffer> {
  const limits = { timeout: TIME_LIMIT_MS, maxBuffer: MAX_OUTPUT_BYTES };
  const options = { env: { ...ENVIRONMENT, ...env }, cwd: mirror, encoding: 'buffer', ...limits } as const;
  return new Promise((resolve, reject) => {
    execFile('git', ['--git-dir=.', ...args], options, (error, stdout, stderr) => {
      if (!error || error.code === harmlessCode) resolve(stdout);
      else if (error.killed) reject(new Error(`git gave no answer within ${TIME_LIMIT_MS / 1000} seconds.`));
      else reject(new Error(stderr.toString().trim() || error.message));
    });
  });
}

/** What it prints, as text. */
export const askGit = async (mirror: string, ...args: string[]) => (await plainGit(mirror, args)).toString().trim();

const PIPE_LIMIT_MS = 600_000;

/** The same, for what is too large to hold in memory. */
export async function pipeGit(
  mirror: string,
  args: string[],
  input: Iterable<string> | AsyncIterable<Uint8Array>,
  output: Writable = new PassThrough().resume(),
): Promise<void> {
  const child = spawn('git', ['--git-dir=.', ...args], { env: ENVIRONMENT, cwd: mirror, timeout: PIPE_LIMIT_MS });
  const piping = Promise.allSettled([pipeline(input, child.stdin), pipeline(child.stdout, output)]);
  const [stderr] = await Promise.all([text(child.stderr), once(child, 'close')]);
  // Git closes its input once it has read enough, or has failed. So a broken pipe there says nothing.
  const [fed, drained] = await piping;
  if (fed.status === 'rejected' && isOutage(fed.reason)) throw fed.reason;
  if (drained.status === 'rejected') throw drained.reason;
  if (child.exitCode !== 0) throw new Error(stderr.trim() || `git ${args[0]} was cut short.`);
}
