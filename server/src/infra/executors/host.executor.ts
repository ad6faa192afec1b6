import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { Injectable } from '@nestjs/common';
import { digest } from '../../protocol/text.js';
import { Config } from '../config/config.js';
import { ContainedProcess, type Launch } from './contained-process.js';
import { allowedEnvironment } from './environment.js';
import { OutputEnds } from './output-ends.js';
import { endTagged } from './tagged-processes.js';

const KEPT_OUTPUT = 1024 * 1024;
const QUICK_COMMAND = { timeout: 120_000, maxBuffer: 64 * 1024 * 1024, killSignal: 'SIGKILL' } as const;

/** Starts commands as the server's own user, with an allow-listed environment. It is not a sandbox. */
@Injectable()
export class HostExecutor {
  private readonly tagPrefix: string;

  constructor(config: Config) {
    this.tagPrefix = `${digest(config.home).slice(0, 16)}/`;
  }

  /** `passEnv` names variables of the server's that it may see, beyond the common ones. */
  start(launch: Launch, passEnv?: readonly string[]): ContainedProcess {
    const env = { ...allowedEnvironment(passEnv), ...launch.env };
    return new ContainedProcess({ ...launch, env }, this.tagPrefix + randomUUID());
  }

  /** Runs a command to its end, or until `signal` aborts. It throws only if the command cannot be started. */
  async run(launch: Launch, signal: AbortSignal): Promise<{ code: number | null; output: string }> {
    signal.throwIfAborted();
    const process = this.start(launch);
    const output = new OutputEnds(KEPT_OUTPUT);
    const streams = [process.child.stdout, process.child.stderr];
    for (const stream of streams) stream.setEncoding('utf8').on('data', output.add);
    process.child.stdin.end();

    const abort = () => void process.end(0);
    signal.addEventListener('abort', abort);
    const exit = await process.gone;
    signal.removeEventListener('abort', abort);
    if (!exit.started) throw exit.cause;

    // A process that shed its tag could hold the pipes open for ever.
    await Promise.allSettled(streams.map((stream) => finished(stream, { signal: AbortSignal.timeout(2_000) })));
    for (const stream of streams) stream.destroy();
    return { code: exit.code, output: output.toString() };
  }

  /** The standard output of a short command that starts nothing lasting. It throws if the command fails. */
  async read({ command, args, cwd, env }: Launch): Promise<string> {
    const options = { ...QUICK_COMMAND, cwd, env: { ...allowedEnvironment(), ...env } };
    try {
      return (await promisify(execFile)(command, args, options)).stdout;
    } catch (cause) {
      const { stdout = '', stderr = '', message } = cause as { stdout?: string; stderr?: string; message: string };
      throw new Error(`${stdout}${stderr}`.trim() || message, { cause });
    }
  }

  /** Ends whatever an earlier server on this data folder left running. */
  endLeftovers(): Promise<void> {
    return endTagged(this.tagPrefix);
  }
}
