import type { ChildProcess, ChildProcessWithoutNullStreams, SpawnOptionsWithoutStdio } from 'node:child_process';
import { once } from 'es-toolkit';
import { endTagged, noteBystanders, signal, TAG_VARIABLE } from './tagged-processes.js';

export interface Launch {
  command: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export type Exit = { started: true; code: number | null; signal: string | null } | { started: false; cause: Error };

type Spawn<Child> = (command: string, args: readonly string[], options: SpawnOptionsWithoutStdio) => Child;

const TERM_GRACE_MS = 1_000;

/** A command together with everything that it starts. */
export class ContainedProcess<Child extends ChildProcess = ChildProcessWithoutNullStreams> {
  readonly child: Child;
  /** Settles once the command has exited and nothing that it started is left. */
  readonly gone: Promise<Exit>;
  private exited = false;

  constructor({ command, args, cwd, env }: Launch, tag: string, spawn: Spawn<Child>) {
    const bystanders = noteBystanders();
    this.child = spawn(command, args, { cwd, env: { ...env, [TAG_VARIABLE]: tag }, detached: true });
    // Writing to a command that has died fails with EPIPE. Its exit says more, and is reported through `gone`.
    this.child.stdin?.on('error', () => undefined);

    this.gone = new Promise<Exit>((resolve) => {
      this.child.once('error', (cause) => {
        resolve({ started: false, cause });
      });
      this.child.once('exit', (code, signal) => {
        resolve({ started: true, code, signal });
      });
    }).then(async (exit) => {
      this.signalGroup('SIGKILL');
      this.exited = true;
      await endTagged(tag, bystanders());
      return exit;
    });
  }

  /** Closes its input, gives it `graceMs` to leave by itself, and then signals it. */
  readonly end = once(async (graceMs: number): Promise<Exit> => {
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
    if (this.child.pid !== undefined && !this.exited) signal(-this.child.pid, name);
  };
}
