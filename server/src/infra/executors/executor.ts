import { execFile, spawn, type ExecFileException } from 'node:child_process';
import { promisify } from 'node:util';
import { noop } from 'es-toolkit';
import type { Place, Watch } from '../../fitness/commands/shell.js';
import { messageOf } from '../../protocol/text.js';
import { ContainedProcess, NeverEntered, type Launch } from './contained-process.js';
import { allowedEnvironment } from './environment.js';
import { holdPort } from './ports.js';
import { bash, runToEnd } from './run-to-end.js';
import { SandboxFault, type Enclosure } from './sandbox/enclosure.js';

const QUICK_COMMAND = { timeout: 120_000, maxBuffer: 64 * 1024 * 1024, killSignal: 'SIGKILL' } as const;

/** A sandbox that fails exits as a failing command does. This line runs inside it, and so tells the two apart. */
const REPORT_ENTRY = 'echo >&3 && exec "$@" 3>&-';

const withPipes = (launch: Launch, tag: string): ContainedProcess =>
  new ContainedProcess(launch, tag, (command, args, options) => {
    const stdio = Array<'pipe'>(launch.sandbox ? 4 : 3).fill('pipe');
    return spawn(command, args, { ...options, stdio });
  });

/** Starts commands with an allow-listed environment, in a sandbox or a container if it is given one and otherwise on the host. */
export class Executor {
  constructor(
    private readonly newTag: () => string,
    private readonly sandbox?: (launch: Launch) => Enclosure,
    /** A container is passed no descriptor, and tells of its start in its own way. */
    private readonly reportsEntry = sandbox !== undefined,
  ) {}

  /** `passEnv` names variables of the server's that it may see, beyond the common ones. It throws if nothing starts. */
  async start(asked: Launch, passEnv?: readonly string[]): Promise<ContainedProcess> {
    const process = await this.startBy(withPipes, asked, passEnv);
    const exit = (await process.entered) ? undefined : await process.gone;
    if (exit?.started === false) throw await this.explain(exit.cause, asked);
    return process;
  }

  /** The same, for a caller that starts the enclosed command in its own way, with the tag that it is given. */
  async startBy<Started extends { gone: Promise<unknown> }>(
    begin: (launch: Launch, tag: string) => Started,
    asked: Launch,
    passEnv?: readonly string[],
  ): Promise<Started> {
    const { launch, release } = await this.prepare(asked, passEnv);
    try {
      const started = begin(launch, this.newTag());
      void started.gone.then(release, release);
      return started;
    } catch (error) {
      release();
      throw error;
    }
  }

  /** A folder for the fitness engine to run commands in. */
  place(root: string, env: NodeJS.ProcessEnv): Place {
    const shell = async (line: string, watch: Watch) => {
      const asked = { ...bash(line), cwd: root, env };
      const { launch, release } = await this.prepare(asked);
      try {
        return await runToEnd(launch, this.newTag(), watch);
      } catch (error) {
        throw await this.explain(error, asked);
      } finally {
        release();
      }
    };
    return { root, shell };
  }

  /** The standard output of a short command that starts nothing lasting. It throws if the command fails. */
  async read(asked: Launch): Promise<string> {
    const { launch, release } = this.enclose(asked);
    const { command, args, cwd, env, container } = launch;
    try {
      const { stdout } = await promisify(execFile)(command, args, { ...QUICK_COMMAND, cwd, env });
      const fault = await container?.finish(0);
      if (fault) throw fault;
      return stdout;
    } catch (cause) {
      const { stdout = '', stderr = '', code, signal } = cause as ExecFileException;
      const fault = await container?.finish(
        typeof code === 'number' ? code : null,
        stderr.trim() || 'its engine did not answer',
      );
      if (fault) throw fault;
      if (this.sandbox && /^(bwrap|sandbox-exec): /.test(stderr)) throw new SandboxFault(stderr.trim());
      throw new Error(`${stdout}${stderr}`.trim() || `${asked.command} failed (${code ?? signal}).`, { cause });
    } finally {
      release();
    }
  }

  /** For a program that takes a command line and starts it itself, as `git fetch` does. */
  enclose(asked: Launch): Enclosure {
    const launch = { ...asked, env: { ...allowedEnvironment(), ...asked.env } };
    return this.sandbox?.(launch) ?? { launch, release: noop };
  }

  private async prepare(asked: Launch, passEnv?: readonly string[]): Promise<Enclosure> {
    const held = await holdPort();
    try {
      const env = { ...allowedEnvironment(passEnv), PORT: String(held.port), ...asked.env };
      const reporting = { command: '/bin/sh', args: ['-c', REPORT_ENTRY, 'sh', asked.command, ...asked.args] };
      // In a terminal, a person reads what the sandbox has to say.
      const enclosure = this.enclose({ ...asked, ...(this.reportsEntry && !asked.isInTerminal && reporting), env });
      const release = () => {
        enclosure.release();
        held.release();
      };
      return { ...enclosure, release };
    } catch (error) {
      held.release();
      throw error;
    }
  }

  /** What the sandbox printed went to the command's reader, so it is asked again, with nothing to run. */
  private async explain(error: unknown, { cwd }: Launch): Promise<unknown> {
    if (!(error instanceof NeverEntered)) return error;
    const again = await this.read({ command: '/bin/sh', args: ['-c', ':'], cwd, env: {} }).then(
      () => error,
      (cause: unknown) => cause,
    );
    return again instanceof SandboxFault ? again : new SandboxFault(messageOf(again));
  }
}
