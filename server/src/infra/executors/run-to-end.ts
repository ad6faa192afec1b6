import { spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { finished } from 'node:stream/promises';
import type { Watch } from '../../fitness/commands/shell.js';
import { ContainedProcess, type Launch } from './contained-process.js';
import { takePipe } from './pipes.js';

const PIPE_PATIENCE_MS = 2_000;

/** Without `--norc`, a bash that takes itself for a remote login reads the user's `.bashrc`. */
export const bash = (commandLine: string) => ({ command: 'bash', args: ['--norc', '-c', commandLine] });

/**
 * Runs a command with no input until it ends or is stopped, and then ends all that it started. It gives the exit code,
 * or null if a signal ended it, and throws only if the command cannot be started.
 */
export async function runToEnd(launch: Launch, tag: string, { stop, onOutput }: Watch): Promise<number | null> {
  stop.throwIfAborted();
  const pipes = [takePipe(), takePipe()];
  const streams = [];
  let process;
  try {
    const stdio = ['ignore' as const, ...pipes.map((pipe) => pipe?.writeFd ?? 'pipe')];
    if (launch.sandbox) stdio.push('pipe');
    process = new ContainedProcess(launch, tag, (command, args, options) =>
      spawn(command, args, { ...options, stdio }),
    );
  } catch (error) {
    for (const pipe of pipes) pipe?.reader.destroy();
    throw error;
  } finally {
    for (const pipe of pipes) if (pipe) closeSync(pipe.writeFd);
  }
  for (const [index, name] of (['stdout', 'stderr'] as const).entries()) {
    const stream = pipes[index]?.reader ?? process.child[name];
    if (stream) streams.push(stream.on('data', (chunk: Buffer) => onOutput(chunk, name)));
  }

  const end = () => void process.end(0);
  stop.addEventListener('abort', end);
  const exit = await process.gone;
  stop.removeEventListener('abort', end);

  // A process that shed its tag could hold the pipes open for ever.
  const signal = AbortSignal.timeout(PIPE_PATIENCE_MS);
  await Promise.allSettled(streams.map((stream) => finished(stream, { signal })));
  for (const stream of streams) stream.destroy();
  if (!exit.started) throw exit.cause;
  return exit.code;
}
