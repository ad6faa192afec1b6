import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Place } from '../../fitness/commands/shell.js';
import { digest } from '../../protocol/text.js';
import { Config } from '../config/config.js';
import { ContainedProcess, type Launch } from './contained-process.js';
import { allowedEnvironment } from './environment.js';
import { bash, runToEnd } from './run-to-end.js';
import { endTagged } from './tagged-processes.js';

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
    return new ContainedProcess(withEnvironment(launch, passEnv), this.newTag(), (...call) => spawn(...call));
  }

  /** A folder for the fitness engine to run commands in. */
  place(root: string, env: NodeJS.ProcessEnv): Place {
    return {
      root,
      shell: (line, watch) => runToEnd(withEnvironment({ ...bash(line), cwd: root, env }), this.newTag(), watch),
    };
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

  private newTag(): string {
    return this.tagPrefix + randomUUID();
  }
}

const withEnvironment = (launch: Launch, passEnv?: readonly string[]): Launch => ({
  ...launch,
  env: { ...allowedEnvironment(passEnv), ...launch.env },
});
