import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import type { Agent } from '../../protocol/agent.js';
import { OutputEnds } from '../../protocol/output-ends.js';
import { messageOf } from '../../protocol/text.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { ContainedProcess, Exit } from '../executors/contained-process.js';
import { SandboxFault } from '../executors/sandbox/enclosure.js';
import { within } from '../within.js';
import { AgentFailure } from './agent-failure.js';
import { failureOfError, failureOfExit, failureOfTurn } from './diagnosis.js';
import { openSession, type Opening } from './opening.js';
import { SessionReader, type Audience } from './session-reader.js';
import { wireTo } from './wire.js';

const START_LIMIT_MS = 120_000;
const LAST_OUTPUT_MS = 1_000;
const CANCEL_GRACE_MS = 3_000;
const EXIT_GRACE_MS = 5_000;
const CANCELLED = { outcome: { outcome: 'cancelled' } } as const;

export interface SessionListener extends Audience {
  /** `withdrawn` aborts if the agent takes the request back, or its turn is cancelled. */
  mayUse: (use: ToolUse, withdrawn: AbortSignal) => Promise<boolean>;
}

/** One ACP session with one agent process. Whatever goes wrong with the agent is thrown as an `AgentFailure`. */
export class AgentSession {
  private readonly connection: acp.ClientConnection;
  private readonly reader: SessionReader;
  private readonly stderr = new OutputEnds(1000);
  private sessionId?: string;
  private tellsSignIn = false;
  private cancellation = new AbortController();
  private turnEnded?: Promise<unknown>;

  constructor(
    private readonly agent: Agent,
    private readonly process: ContainedProcess,
    private readonly listener: SessionListener,
  ) {
    this.reader = new SessionReader(agent, listener);
    process.child.stderr.setEncoding('utf8').on('data', this.stderr.add);
    this.connection = acp
      .client({ name: 'sluice' })
      .onNotification(acp.methods.client.session.update, ({ params }) => this.reader.hear(params.update))
      .onRequest(acp.methods.client.session.requestPermission, ({ params, signal }) => this.answer(params, signal))
      .connect(wireTo(process.child));
    // Its last output may still be unread, and some stray process may hold the pipe open for ever.
    void process.gone.then(() => within(LAST_OUTPUT_MS, this.connection.closed)).then(() => this.connection.close());
  }

  async open(opening: Opening): Promise<{ sessionId: string; resumed: boolean }> {
    this.reader.cwd = opening.cwd;
    const timer = setTimeout(() => {
      this.connection.close(new Error(`it did not answer within ${START_LIMIT_MS / 1000} seconds`));
    }, START_LIMIT_MS);
    try {
      const { tellsSignIn, ...opened } = await openSession(this.connection.agent, this.agent, opening);
      this.sessionId = opened.sessionId;
      this.tellsSignIn = tellsSignIn;
      if (opened.resumed) await this.reader.catchUp(opening.spentUsd);
      return opened;
    } catch (error) {
      throw await this.explain(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Undefined if the agent does not say. */
  async isSignedIn(): Promise<boolean | undefined> {
    if (!this.tellsSignIn) return undefined;
    const { state } = await this.connection.agent.request(acp.methods.agent.auth.status, {});
    return state === 'unauthenticated' ? false : state === 'authenticated' || state === 'not_required' || undefined;
  }

  /** Runs one turn, and returns what the agent said after its last tool call. */
  async prompt(text: string): Promise<string> {
    const { reader } = this;
    this.cancellation = new AbortController();
    this.listener.onEntry({ kind: 'prompt', text });
    reader.beginTurn();
    const request: acp.PromptRequest = { sessionId: this.sessionId ?? '', prompt: [{ type: 'text', text }] };
    const turn = this.connection.agent.request(acp.methods.agent.session.prompt, request);
    this.turnEnded = Promise.allSettled([turn]);
    const result = await turn.catch(async (error: unknown): Promise<acp.PromptResponse> => {
      const failure = await this.explain(error);
      // An agent may let the abort of its own request through as an error.
      const isAbort = this.cancellation.signal.aborted && error instanceof acp.RequestError;
      if (isAbort && failure.kind === 'crashed') return { stopReason: 'cancelled' };
      throw failure;
    });
    reader.endTurn(result);

    if (result.stopReason === 'cancelled') return reader.lastWords;
    const failure = failureOfTurn(this.agent, reader.lastWords, reader.isMarkedFailed, Date.now());
    if (failure) throw failure;
    if (result.stopReason === 'end_turn') return reader.lastWords;
    const notice = `The turn ended early: ${result.stopReason}.`;
    this.listener.onEntry({ kind: 'notice', text: notice });
    return `${reader.lastWords} (${notice})`;
  }

  /** Asks the agent to end its turn now. */
  async cancel(): Promise<void> {
    const { sessionId } = this;
    const isOpen = sessionId && !this.connection.signal.aborted;
    const sent = isOpen && this.connection.agent.notify(acp.methods.agent.session.cancel, { sessionId });
    this.cancellation.abort();
    // An agent that has stopped reading never takes this, so it is not waited for longer than a moment.
    await Promise.race([Promise.allSettled([sent]), delay(100)]);
  }

  /** Cancels first and closes its input second, because that is when agents end the commands that they started. */
  async close(): Promise<void> {
    await this.cancel();
    // Some agents tell what a turn cost only as they end it, and exit without a word once their input is closed.
    await Promise.race([this.turnEnded, delay(CANCEL_GRACE_MS, undefined, { ref: false })]);
    await this.process.end(this.sessionId ? EXIT_GRACE_MS : 0);
  }

  private async answer(
    request: acp.RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<acp.RequestPermissionResponse> {
    // ACP wants every request of a cancelled turn answered as cancelled, whatever is decided later.
    const withdrawn = AbortSignal.any([signal, this.cancellation.signal]);
    if (withdrawn.aborted) return CANCELLED;
    const taken = once(withdrawn, 'abort').then(() => undefined);
    const isAllowed = await Promise.race([taken, this.listener.mayUse(this.reader.useIn(request), withdrawn)]);
    if (isAllowed === undefined || this.cancellation.signal.aborted) return CANCELLED;

    // Never `allow_always`: agents save that outside the worktree, where it would outlive the run.
    const option = request.options.find(({ kind }) => kind === (isAllowed ? 'allow_once' : 'reject_once'));
    if (option) return { outcome: { outcome: 'selected', optionId: option.optionId } };
    if (isAllowed) {
      const text = 'The agent offered no way to allow this just once, so it was not allowed.';
      this.listener.onEntry({ kind: 'notice', text });
    }
    return CANCELLED;
  }

  private async explain(cause: unknown): Promise<AgentFailure> {
    if (cause instanceof AgentFailure) return cause;
    // An agent that answers has said what is wrong, and its standard error is only its log.
    if (cause instanceof acp.RequestError || !this.connection.signal.aborted) {
      return failureOfError(this.agent, cause, Date.now());
    }
    const exit = await this.process.end(500);
    if (!exit.started && exit.cause instanceof SandboxFault) throw exit.cause;
    return failureOfExit(this.agent, describeExit(exit, cause), this.stderr.toString(), Date.now());
  }
}

function describeExit(exit: Exit, cause: unknown): string {
  if (!exit.started) return exit.cause.message;
  return `${messageOf(cause)} (${exit.signal ? `ended by ${exit.signal}` : `exit code ${exit.code}`}).`;
}
