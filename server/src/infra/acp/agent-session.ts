import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { isNotNil, pickBy } from 'es-toolkit';
import type { Agent } from '../../protocol/agent.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { Reported } from '../../protocol/usage.js';
import { AgentFailure } from './agent-failure.js';
import { messageOf } from '../../protocol/text.js';
import type { TranscriptEntry } from '../../protocol/transcript.js';
import type { ContainedProcess, Exit } from '../executors/contained-process.js';
import { OutputEnds } from '../../protocol/output-ends.js';
import { MCP_SERVER_NAME, textEntryOf, toolEntryOf, toolUseOf, type ToolCall } from './updates.js';

/** The mode in which Claude, Gemini and Qwen ask before they act. Some of them start in one that does not. */
const ASKING_MODE = 'default';
const START_LIMIT_MS = 120_000;
const EXIT_GRACE_MS = 5_000;

const NOT_SIGNED_IN = acp.RequestError.authRequired().code;

export interface Opening {
  cwd: string;
  mcp: { url: string; token: string };
  isSandboxed: boolean;
  /** Null leaves these to the agent's definition. */
  model: string | null;
  mode: string | null;
  /** A session to go on with. If the agent cannot, a new one begins. */
  resume: string | null;
}

export interface SessionListener {
  onEntry: (entry: TranscriptEntry) => void;
  /** Any sign that the agent is getting on with its turn. */
  onProgress: () => void;
  /** All that it has used since this process started. */
  onUsage: (total: Reported) => void;
  /** A tool call has ended. */
  onUsed: (use: ToolUse) => void;
  /** `withdrawn` aborts if the agent takes the request back. */
  mayUse: (use: ToolUse, withdrawn: AbortSignal) => Promise<boolean>;
}

/** One ACP session with one agent process. Whatever goes wrong with the agent is thrown, in words for a person. */
export class AgentSession {
  private readonly connection: acp.ClientConnection;
  private readonly stderr = new OutputEnds(1000);
  private readonly openCalls = new Map<string, ToolCall>();
  private sessionId?: string;
  private lastWords = '';

  constructor(
    private readonly agent: Agent,
    private readonly process: ContainedProcess,
    private readonly listener: SessionListener,
  ) {
    const { stdin, stdout, stderr } = process.child;
    stderr.setEncoding('utf8').on('data', this.stderr.add);
    this.connection = acp
      .client({ name: 'sluice' })
      .onNotification(acp.methods.client.session.update, ({ params }) => {
        this.hear(params.update);
      })
      .onRequest(acp.methods.client.session.requestPermission, ({ params, signal }) => this.answer(params, signal))
      .connect(acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>));
    void process.gone.then(() => {
      this.connection.close();
    });
  }

  async open({ cwd, mcp, mode }: Opening): Promise<{ sessionId: string; resumed: boolean }> {
    const { agent } = this.connection;
    const timer = setTimeout(() => {
      this.connection.close(new Error(`it did not answer within ${START_LIMIT_MS / 1000} seconds`));
    }, START_LIMIT_MS);
    try {
      // No `fs` capability: agents that are offered it read before they write, and then cannot create files.
      await agent.request(acp.methods.agent.initialize, { protocolVersion: acp.PROTOCOL_VERSION });
      const headers = [{ name: 'Authorization', value: `Bearer ${mcp.token}` }];
      const request: acp.NewSessionRequest = {
        cwd,
        mcpServers: [{ type: 'http', name: MCP_SERVER_NAME, url: mcp.url, headers }],
      };
      const { sessionId, modes } = await agent.request(acp.methods.agent.session.new, request);
      this.sessionId = sessionId;
      const modeId = mode ?? this.agent.mode ?? modes?.availableModes.find(({ id }) => id === ASKING_MODE)?.id;
      if (modeId && modeId !== modes?.currentModeId) {
        await agent.request(acp.methods.agent.session.setMode, { sessionId, modeId });
      }
      return { sessionId, resumed: false };
    } catch (error) {
      throw await this.explain(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Runs one turn, and returns what the agent said after its last tool call. */
  async prompt(text: string): Promise<string> {
    this.lastWords = '';
    this.listener.onEntry({ kind: 'prompt', text });
    try {
      const request: acp.PromptRequest = { sessionId: this.sessionId ?? '', prompt: [{ type: 'text', text }] };
      const { stopReason } = await this.connection.agent.request(acp.methods.agent.session.prompt, request);
      if (stopReason !== 'end_turn' && stopReason !== 'cancelled') {
        this.listener.onEntry({ kind: 'notice', text: `The turn ended early: ${stopReason}.` });
        this.lastWords += ` (The turn ended early: ${stopReason}.)`;
      }
      return this.lastWords;
    } catch (error) {
      throw await this.explain(error);
    }
  }

  /** Asks the agent to end its turn now. */
  async cancel(): Promise<void> {
    const { sessionId } = this;
    if (sessionId && !this.connection.signal.aborted) {
      // An agent that has stopped reading never takes this, so it is not waited for longer than a moment.
      const sent = this.connection.agent.notify(acp.methods.agent.session.cancel, { sessionId });
      await Promise.race([Promise.allSettled([sent]), new Promise((resolve) => setTimeout(resolve, 100))]);
    }
  }

  /** Cancels first and closes its input second, because that is when agents end the commands that they started. */
  async close(): Promise<void> {
    await this.cancel();
    await this.process.end(this.sessionId ? EXIT_GRACE_MS : 0);
  }

  private hear(update: acp.SessionUpdate): void {
    this.listener.onProgress();
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      const call = this.merge(update);
      if (call.status === 'completed' || call.status === 'failed') {
        this.openCalls.delete(call.toolCallId);
        this.listener.onUsed(toolUseOf(call));
      }
      if (update.sessionUpdate === 'tool_call') this.lastWords = '';
      // Content that came before the call ended describes it, and is not its output.
      if (update.title ?? update.status) this.listener.onEntry(toolEntryOf({ ...call, content: update.content }));
      return;
    }
    const entry = textEntryOf(update);
    if (entry?.kind === 'message') this.lastWords = (this.lastWords + entry.text).slice(-4000);
    if (entry) this.listener.onEntry(entry);
  }

  /** Agents start a tool call with little in it, and fill in the rest by later updates. */
  private merge(update: acp.ToolCallUpdate): ToolCall {
    const earlier = this.openCalls.get(update.toolCallId);
    const meta = { ...earlier?._meta, ...update._meta };
    const call = { ...earlier, ...pickBy(update, isNotNil), toolCallId: update.toolCallId, _meta: meta };
    this.openCalls.set(call.toolCallId, call);
    return call;
  }

  private async answer(
    request: acp.RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<acp.RequestPermissionResponse> {
    const call = this.merge({ ...request.toolCall, _meta: { ...request._meta, ...request.toolCall._meta } });
    // Never `allow_always`: agents save that outside the worktree, where it would outlive the run.
    const kind = (await this.listener.mayUse(toolUseOf(call), signal)) ? 'allow_once' : 'reject_once';
    const option = request.options.find((one) => one.kind === kind);
    if (!option && kind === 'allow_once') {
      this.listener.onEntry({
        kind: 'notice',
        text: 'The agent offered no way to allow this just once, so it was not allowed.',
      });
    }
    return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
  }

  private async explain(cause: unknown): Promise<AgentFailure> {
    if (cause instanceof acp.RequestError && cause.code === NOT_SIGNED_IN) {
      const signIn = this.agent.sign_in ?? 'Sign the agent in, or let it see its key with: sluice agent add --env NAME';
      return new AgentFailure('not_signed_in', `${cause.message}. ${signIn}`);
    }
    // A live agent has said what is wrong, and its standard error is only its log.
    if (!this.connection.signal.aborted) return new AgentFailure('crashed', describeError(cause), { cause });
    const exit = describeExit(await this.process.end(500), cause);
    return new AgentFailure('crashed', `${exit}\n${this.stderr.toString()}`.trim(), { cause });
  }
}

function describeError(error: unknown): string {
  const data = error instanceof acp.RequestError ? error.data : undefined;
  return `${messageOf(error)}${data ? ` ${JSON.stringify(data)}` : ''}`;
}

function describeExit(exit: Exit, cause: unknown): string {
  if (!exit.started) return exit.cause.message;
  return `${messageOf(cause)} (${exit.signal ? `ended by ${exit.signal}` : `exit code ${exit.code}`}).`;
}
