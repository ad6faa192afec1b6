import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Place } from './tool.js';

const LIMIT_MS = 60_000;

/** A repository's settings can name programs to start, and can change the form of what is printed. */
const PLAIN = [
  'core.fsmonitor=false',
  'core.quotePath=false',
  'color.grep=never',
  'grep.column=false',
  'grep.lineNumber=false',
  'grep.fullName=false',
];

/** Git searches quickly, and knows what is ignored. This gives its lines as they come, and a reader may stop early. */
export async function* linesOfGit(
  args: string[],
  { cwd, signal }: Pick<Place, 'cwd' | 'signal'>,
): AsyncGenerator<string> {
  const settings = PLAIN.flatMap((setting) => ['-c', setting]);
  const child = spawn('git', [...settings, ...args], {
    cwd,
    signal,
    timeout: LIMIT_MS,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ending = Promise.all([once(child, 'close'), text(child.stderr)]);
  ending.catch(() => child.stdout.destroy());
  try {
    yield* createInterface({ input: child.stdout, crlfDelay: Infinity, signal });
    const [, complaint] = await ending;
    // 1 says that nothing was found.
    if (child.exitCode !== 0 && child.exitCode !== 1)
      throw new Error(complaint.trim() || 'The search took too long. Narrow it.');
  } finally {
    child.kill();
  }
}

/** Over all text files that are not ignored, in a repository or not. */
export const grepping = (...args: string[]) => ['grep', '--no-index', '--exclude-standard', '-I', ...args];
