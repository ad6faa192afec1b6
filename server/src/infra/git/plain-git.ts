import { execFile } from 'node:child_process';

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
export function plainGit(mirror: string, args: string[], harmlessCode?: number): Promise<Buffer> {
  const limits = { timeout: TIME_LIMIT_MS, maxBuffer: MAX_OUTPUT_BYTES };
  const options = { env: ENVIRONMENT, cwd: mirror, encoding: 'buffer', ...limits } as const;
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
