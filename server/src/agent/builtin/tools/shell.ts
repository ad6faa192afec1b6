import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { OutputEnds } from '../../../protocol/output-ends.js';
import { defineTool, type Output, type Place } from './tool.js';

const USUAL_SECONDS = 300;
const MOST_SECONDS = 3600;
/** A process left in the background may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 200;

const UNATTENDED = { GIT_EDITOR: 'true', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0', PAGER: 'cat', NO_COLOR: '1' };

/** The process groups that may still have a member, such as a server that was started in the background. */
const groups = new Set<number>();
const signalGroup = (pid: number, signal: 'SIGKILL' | 0) => attempt(() => process.kill(-pid, signal))[0] === null;
process.on('exit', () => groups.forEach((pid) => signalGroup(pid, 'SIGKILL')));
// An empty group's id may be given to a stranger.
setInterval(() => groups.forEach((pid) => signalGroup(pid, 0) || groups.delete(pid)), 1000).unref();

export const shell = defineTool({
  name: 'shell',
  description: 'Runs a bash command in the working folder, with no input. Nothing carries over to the next command.',
  kind: 'execute',
  readsOnly: false,
  input: z.object({
    command: z.string().min(1),
    timeout: z.number().min(1).max(MOST_SECONDS).describe(`In seconds. By default ${USUAL_SECONDS}.`).nullish(),
  }),
  prepare: ({ command, timeout }, place) => ({
    title: command,
    asks: true,
    run: () => run(command, timeout ?? USUAL_SECONDS, place),
  }),
});

async function run(command: string, seconds: number, { cwd, room, signal }: Place): Promise<Output> {
  signal.throwIfAborted();
  const env = { ...process.env, ...UNATTENDED };
  const child = spawn('bash', ['-c', command], { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = new OutputEnds(Math.floor(room / 2) - 100);
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', output.add);
  await once(child, 'spawn');
  const [{ pid = NaN }, closed] = [child, once(child, 'close')];
  groups.add(pid);

  let why: string | undefined;
  const end = (cause: string) => () => {
    why = cause;
    signalGroup(pid, 'SIGKILL');
  };
  const [timer, cancel] = [setTimeout(end(`Ended after ${seconds} seconds.`), seconds * 1000), end('Cancelled.')];
  signal.addEventListener('abort', cancel);
  const [code, killer] = (await once(child, 'exit')) as [number | null, string | null];
  clearTimeout(timer);
  signal.removeEventListener('abort', cancel);
  await Promise.race([closed, delay(LAST_OUTPUT_MS)]);

  const ending = why ?? (code === 0 ? '' : `Exit status: ${code ?? killer}`);
  return { text: [output.toString().trimEnd(), ending].filter(Boolean).join('\n'), failed: code !== 0 };
}
