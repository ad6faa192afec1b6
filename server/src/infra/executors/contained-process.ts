import type { ChildProcess, ChildProcessWithoutNullStreams, SpawnOptionsWithoutStdio } from 'node:child_process';
import { once } from 'es-toolkit';
import { prepareSweep } from './sweep.js';
import { signal, TAG_VARIABLE } from './tagged-processes.js';

export interface Launch {
  command: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Its input and output are a pseudo-terminal of its own. */
  isInTerminal?: boolean;
  /** The command is a sandbox, which writes to descriptor 3 once it is set up. */
  sandbox?: { groupOf: (pid: number) => number | undefined };
  /** The command is an engine's client, whose container is no descendant of it. */
  container?: {
    entered: () => Promise<boolean>;
    /** The arguments with which the same client removes the container. */
    removal: readonly string[];
    /** Removes the container, and gives its fault if it had one. `printed` is the client's standard error. */
    finish: (code: number | null, printed?: string) => Promise<Error | undefined>;
  };
}

export class NeverEntered extends Error {
  override message = 'it ended before it ran the command';
}

/** A command whose container failed under it counts as not started. */
export type Exit = { started: true; code: number | null; signal: string | null } | { started: false; cause: Error };

type Spawn<Child> = (command: string, args: readonly string[], options: SpawnOptionsWithoutStdio) => Child;

const TERM_GRACE_MS = 1_000;

/** A command together with everything that it starts. */
export class ContainedProcess<Child extends ChildProcess = ChildProcessWithoutNullStreams> {
  readonly child: Child;
  /** Settles once the command has exited and nothing that it started is left. */
  readonly gone: Promise<Exit>;
  /** Whether the command was reached, as soon as that is known. */
  readonly entered: Promise<boolean>;
  private readonly sandbox: Launch['sandbox'];
  private exited = false;
  private isEnding = false;

  constructor({ command, args, cwd, env, sandbox, container }: Launch, tag: string, spawn: Spawn<Child>) {
    this.sandbox = sandbox;
    const sweep = prepareSweep(tag);
    // An engine's own helpers would inherit the tag, and some of them serve other containers too.
    this.child = spawn(command, args, { cwd, env: container ? env : { ...env, [TAG_VARIABLE]: tag }, detached: true });
    // Writing to a command that has died fails with EPIPE. Its exit says more, and is reported through `gone`.
    this.child.stdin?.on('error', () => undefined);

    this.entered = new Promise((resolve) => {
      const [yes, no] = [resolve.bind(null, true), resolve.bind(null, false)];
      this.child.once('error', no);
      if (sandbox) this.child.stdio[3]?.on('data', yes).on('error', no).on('close', no);
      else if (container) resolve(container.entered());
      else this.child.once('spawn', yes);
    });
    // An engine that hangs has no other end.
    if (container) void this.entered.then((hasEntered) => (hasEntered ? undefined : this.end(0)));

    this.gone = new Promise<Exit>((resolve) => {
      this.child.once('error', (cause) => {
        resolve({ started: false, cause });
      });
      this.child.once('exit', (code, signal) => {
        resolve({ started: true, code, signal });
      });
    }).then(async (exit): Promise<Exit> => {
      this.signalGroup('SIGKILL');
      this.exited = true;
      if (container) {
        const cause = await container.finish(exit.started ? exit.code : null);
        return cause ? { started: false, cause } : exit;
      }
      await sweep(this.child.pid);
      const wasStopped = exit.started && this.isEnding;
      return !sandbox || wasStopped || (await this.entered) ? exit : { started: false, cause: new NeverEntered() };
    });
  }

  /** Closes its input, gives it `graceMs` to leave by itself, and then signals it. */
  readonly end = once(async (graceMs: number): Promise<Exit> => {
    this.isEnding = true;
    this.child.stdin?.end();
    const timers = [
      setTimeout(this.signalGroup, graceMs, 'SIGTERM'),
      setTimeout(this.signalGroup, graceMs + TERM_GRACE_MS, 'SIGKILL'),
    ];
    return this.gone.finally(() => {
      timers.forEach(clearTimeout);
    });
  });

  /** Never once the command is gone, when its id may be another's. */
  private readonly signalGroup = (name: NodeJS.Signals) => {
    const { pid } = this.child;
    if (pid === undefined || this.exited) return;
    signal(-((name === 'SIGTERM' ? this.sandbox?.groupOf(pid) : undefined) ?? pid), name);
  };
}
