import { spawn, type ChildProcess } from 'node:child_process';
import { noop } from 'es-toolkit';
import { Backlog } from '../../protocol/terminals/backlog.js';
import type { Frame, Size } from '../../protocol/terminals/terminal.js';
import { tail } from '../../protocol/text.js';
import { shipped } from '../config/paths.js';
import { ContainedProcess, type Launch } from '../executors/contained-process.js';
import type { Executor } from '../executors/executor.js';
import { TAG_VARIABLE } from '../executors/tagged-processes.js';
import type { Order, Remains, Report, Request } from './messages.js';

const KEEPER = shipped('server/dist/infra/pty/keeper.js');
/** Left to itself, V8 would let a flood of output double the keeper's memory. */
const KEEPER_OPTIONS = ['--max-semi-space-size=2'];
const CLOSING_MS = 10_000;
const AS_XTERM = { TERM: 'xterm-256color', COLORTERM: 'truecolor' };

/** A program in a terminal, as the server holds it: by way of a keeper while it runs, and by its remains afterwards. */
export class TerminalProcess {
  /** Settles once nothing that it started is left, with its status or the fault that ended it. */
  readonly gone: Promise<number | Error>;
  private readonly keeper: ContainedProcess<ChildProcess>;
  private readonly isStarted: Promise<boolean>;
  private readonly waiting = new Map<number, (answer?: Frame | boolean) => void>();
  private asked = 0;
  private remains?: Remains;
  private errors = '';
  private isGone = false;

  private constructor(
    { command, args, cwd, env, container }: Launch,
    ownTag: string,
    private readonly size: Size,
  ) {
    const asKeeper = { command: process.execPath, args: [...KEEPER_OPTIONS, KEEPER], cwd: '/', env: {}, container };
    this.keeper = new ContainedProcess(asKeeper, ownTag, (node, words, options) =>
      spawn(node, words, { ...options, stdio: ['pipe', 'ignore', 'pipe', 'ipc'] }),
    );
    const { child } = this.keeper;
    const tag = `${ownTag}/terminal`;
    const launch = { command, args, cwd, env: container ? env : { ...env, [TAG_VARIABLE]: tag } };
    child.send({ ...size, launch, tag, removal: container?.removal } satisfies Order, noop);
    child.stderr?.on('data', (chunk: Buffer) => (this.errors = tail(this.errors + chunk.toString(), 4000)));
    child.on('message', (report: Report) => {
      if ('id' in report) this.waiting.get(report.id)?.(report.answer);
      if ('remains' in report) this.remains = report.remains;
    });

    // A message may arrive after the exit of its sender, but never after this.
    const heardOut = new Promise((resolve) => child.once('close', resolve).once('error', resolve));
    this.gone = Promise.all([this.keeper.gone, heardOut]).then(([exit]) => {
      this.isGone = true;
      for (const settle of this.waiting.values()) settle();
      const fault = exit.started ? undefined : exit.cause;
      return this.remains ? (fault ?? this.remains.exitCode) : new Error(troubleIn(this.errors));
    });
    this.isStarted = new Promise((resolve) => {
      child.once('message', () => resolve(true));
      void heardOut.then(() => resolve(false));
    });
  }

  /** `passEnv` is as for `Executor.start`. It throws if nothing starts. */
  static async start(executor: Executor, asked: Launch, size: Size, passEnv?: readonly string[]) {
    const launch = { ...asked, env: { ...AS_XTERM, PWD: asked.cwd, ...asked.env }, isInTerminal: true };
    const started = await executor.startBy(
      (enclosed, tag) => new TerminalProcess(enclosed, tag, size),
      launch,
      passEnv,
    );
    if (await started.isStarted) return started;
    throw (await started.gone) as Error;
  }

  /** What follows a position, or with null the whole screen. It waits some seconds for output, and then gives none. */
  async read(after: number | null): Promise<Frame> {
    const frame = (await this.ask({ after })) as Frame | undefined;
    if (frame) return frame;
    if (!this.remains) return { ...this.size, data: '', isWhole: false, position: after ?? 0 };
    const { whole, pieces } = this.remains;
    if (after === whole.position) return { ...whole, data: '', isWhole: false };
    return (after === null ? undefined : new Backlog(pieces, whole.position).after(after)) ?? whole;
  }

  /** Whether it is gone, and a reader at this position has seen everything. */
  endsAt(position: number): boolean {
    return this.remains ? position === this.remains.whole.position : this.isGone;
  }

  /** False if the program is too far behind with its input to be given more. */
  async type(keys: string): Promise<boolean> {
    return (await this.ask({ keys })) !== false;
  }

  async resize(size: Size): Promise<void> {
    await this.ask({ size });
  }

  end(): void {
    void this.keeper.end(CLOSING_MS);
  }

  /** Undefined once the keeper is gone. */
  private async ask(request: Request): Promise<Frame | boolean | undefined> {
    const { child } = this.keeper;
    if (!child.connected) return this.gone.then(() => undefined);
    const id = this.asked++;
    return new Promise<Frame | boolean | undefined>((settle) => {
      this.waiting.set(id, settle);
      child.send({ id, ...request }, noop);
    }).finally(() => this.waiting.delete(id));
  }
}

function troubleIn(printed: string): string {
  if (/Cannot find module '@lydell|ERR_DLOPEN_FAILED/.test(printed))
    return `this Sluice has no terminal code that runs on ${process.platform} ${process.arch}. Install Sluice there with npm`;
  return /^\w*Error: (.*)$/m.exec(printed)?.[1] ?? 'the process that kept it was killed';
}
