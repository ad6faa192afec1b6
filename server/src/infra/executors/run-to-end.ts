import { finished } from 'node:stream/promises';
import type { Watch } from '../../fitness/commands/shell.js';
import { ContainedProcess, type Launch } from './contained-process.js';

const PIPE_PATIENCE_MS = 2_000;

/** Without `--norc`, a bash whose input is a socket, as Node's pipes are, takes itself for a remote login. */
export const bash = (commandLine: string) => ({ command: 'bash', args: ['--norc', '-c', commandLine] });

/**
 * Runs a command until it ends or is stopped, and then ends all that it started. It gives the exit code, or null if a
 * signal ended it, and throws only if the command cannot be started.
 */
export async function runToEnd(launch: Launch, tag: string, { stop, onOutput }: Watch): Promise<number | null> {
  stop.throwIfAborted();
  const process = new ContainedProcess(launch, tag);
  const { stdin, stdout, stderr } = process.child;
  stdout.on('data', (chunk: Buffer) => onOutput(chunk, 'stdout'));
  stderr.on('data', (chunk: Buffer) => onOutput(chunk, 'stderr'));
  stdin.end();

  const end = () => void process.end(0);
  stop.addEventListener('abort', end);
  const exit = await process.gone;
  stop.removeEventListener('abort', end);
  if (!exit.started) throw exit.cause;

  // A process that shed its tag could hold the pipes open for ever.
  const streams = [stdout, stderr];
  await Promise.allSettled(streams.map((one) => finished(one, { signal: AbortSignal.timeout(PIPE_PATIENCE_MS) })));
  for (const stream of streams) stream.destroy();
  return exit.code;
}
