import { randomUUID } from 'node:crypto';
import { noop, once } from 'es-toolkit';
import { TerminalProcess } from '../../infra/pty/terminal-process.js';
import type { Actor } from '../../protocol/actor.js';
import { conflict, type Refusal } from '../../protocol/refusal.js';
import { TERMINAL_LIMITS, type Ending, type Frame, type TerminalKind } from '../../protocol/terminals/terminal.js';
import type { Guest } from '../cards/guests.js';
import type { Plan, TerminalRequest } from './terminal.kinds.js';

export interface TerminalView {
  id: string;
  kind: TerminalKind;
  title: string;
  cardId: string | null;
  sessionKey: string | null;
  openedAt: string;
  ending: Ending | null;
}

/** The last frame of a terminal has its ending. */
export type Output = Frame & { ending: Ending | null };

/** So that the CLI in a terminal never finds the owner's token by itself. */
const NO_TOKEN = { SLUICE_TOKEN: 'none' };

export const nodeOf = (terminalId: string) => terminalId.slice(0, Math.max(terminalId.lastIndexOf('.'), 0));

/** One terminal, on the node that runs it, from before its program starts until it is closed. */
export class Terminal implements Guest {
  readonly id: string;
  readonly cardId: string | null;
  private readonly openedAt = new Date().toISOString();
  private readonly stopping = new AbortController();
  private title = '';
  private process?: TerminalProcess;
  private ending: Ending | null = null;
  private life: Promise<unknown> = Promise.resolve();

  constructor(
    nodeId: string,
    readonly opener: Actor,
    readonly request: TerminalRequest,
  ) {
    this.id = `${nodeId}.${randomUUID()}`;
    this.cardId = request.cardId ?? null;
  }

  /** Aborts as it begins to end, with the reason if Sluice ended it. */
  get over(): AbortSignal {
    return this.stopping.signal;
  }

  get hasStarted(): boolean {
    return this.process !== undefined;
  }

  get view(): TerminalView {
    const { id, title, cardId, openedAt, ending, request } = this;
    return { id, kind: request.kind, title, cardId, sessionKey: request.sessionKey ?? null, openedAt, ending };
  }

  /** It throws if nothing starts. Otherwise `wrapUp` is called at the end, before anyone is told of that. */
  async start(plan: Plan, wrapUp: (ending: Ending) => Promise<void>): Promise<Refusal | undefined> {
    if (this.over.aborted) return conflict(String(this.over.reason));
    const { title, executor, launch, passEnv } = plan;
    const { cols, rows } = this.request;
    const env = { ...NO_TOKEN, ...launch.env };
    const starting = TerminalProcess.start(executor, { ...launch, env }, { cols, rows }, passEnv);
    this.life = starting.then((process) => this.live(process, wrapUp), noop);
    this.title = title;
    await starting;
    return undefined;
  }

  readonly end = once(async (why: string): Promise<void> => {
    this.stopping.abort(why);
    this.process?.end();
    await this.life;
  });

  async read(after: number | null): Promise<Output> {
    const process = this.started();
    const frame = await process.read(after);
    if (!process.endsAt(frame.position)) return { ...frame, ending: null };
    await this.life;
    return { ...frame, ending: this.ending };
  }

  async type(keys: string): Promise<Refusal | undefined> {
    if (this.over.aborted) return conflict('This terminal has ended.');
    if (await this.started().type(keys)) return undefined;
    const megabytes = TERMINAL_LIMITS.bytesUnread / 2 ** 20;
    return conflict(`The program has ${megabytes} MB of input that it has not read, and is given no more.`);
  }

  resize(cols: number, rows: number): Promise<void> {
    return this.started().resize({ cols, rows });
  }

  private started(): TerminalProcess {
    if (!this.process) throw new Error(`The terminal ${this.id} has not started`);
    return this.process;
  }

  private async live(process: TerminalProcess, wrapUp: (ending: Ending) => Promise<void>): Promise<void> {
    this.process = process;
    if (this.over.aborted) process.end();
    const status = await process.gone;
    const ending = this.over.aborted ? { exitCode: null, message: String(this.over.reason) } : endingOf(status);
    this.stopping.abort(ending.message);
    await wrapUp(ending);
    this.ending = ending;
  }
}

const endingOf = (status: number | Error): Ending =>
  status instanceof Error
    ? { exitCode: null, message: `A fault of the machine: ${status.message}.` }
    : { exitCode: status, message: `It exited with status ${status}.` };
