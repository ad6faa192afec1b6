import { once } from 'node:events';
import * as acp from '@agentclientprotocol/sdk';
import { noop } from 'es-toolkit';
import { Guidance } from './guidance.js';
import type { History } from './history.js';
import { isNotBlank, isPrompt, partOf, partsOf, text } from './messages.js';
import type { Model } from './model.js';
import type { Options } from './options.js';
import { systemPrompt } from './system-prompt.js';
import { edit, read, write } from './tools/files.js';
import { glob, grep } from './tools/find.js';
import type { Guard } from './tools/guard.js';
import { connectAll, type Connected } from './tools/mcp.js';
import { planTool } from './tools/plan.js';
import { search } from './tools/search.js';
import { shell } from './tools/shell.js';
import type { Tool } from './tools/tool.js';
import { Turn } from './turn.js';

const MODES = [
  { id: 'default', name: 'Build', description: 'It asks before each edit and command.' },
  { id: 'plan', name: 'Plan', description: 'It only reads, and reports a plan.' },
];

const CHOICES: acp.PermissionOption[] = [
  { optionId: 'once', kind: 'allow_once', name: 'Allow' },
  { optionId: 'always', kind: 'allow_always', name: 'Allow this tool for the session' },
  { optionId: 'no', kind: 'reject_once', name: 'Deny' },
];

interface Parts {
  cwd: string;
  guard: Guard;
  history: History;
  model: Model;
  options: Options;
  client: acp.AgentContext;
}

/** One conversation in one folder, with its mode and its tools. */
export class Session {
  private mode = 'default';
  private turn?: { cancellation: AbortController; ended: Promise<unknown> };
  private readonly allTools: Tool[];
  private readonly alwaysAllowed = new Set<unknown>();

  private constructor(
    readonly parts: Parts,
    readonly guidance: Guidance,
    private readonly mcp: Connected,
  ) {
    const plan = planTool((entries) => this.tell({ sessionUpdate: 'plan', entries }));
    this.allTools = [read, edit, write, glob, grep, search, shell, plan, ...guidance.tools, ...mcp.tools];
  }

  static async open(parts: Parts, servers: acp.McpServer[]): Promise<Session> {
    const { cwd, options } = parts;
    return new Session(parts, await Guidance.load(cwd), await connectAll(servers, options.mcp, cwd));
  }

  get modes(): acp.SessionModeState {
    return { currentModeId: this.mode, availableModes: MODES };
  }

  get tools(): Tool[] {
    return this.allTools.filter(({ readsOnly }) => readsOnly || this.mode !== 'plan');
  }

  setMode(mode: string): acp.SetSessionModeResponse {
    if (!MODES.some(({ id }) => id === mode))
      throw acp.RequestError.invalidParams(undefined, `there is no mode ${mode}`);
    this.mode = mode;
    return {};
  }

  /** What comes before the messages in every request. */
  preamble() {
    return {
      system: systemPrompt(this.parts.cwd, this.mode === 'plan', [...this.guidance.sections, ...this.mcp.instructions]),
      tools: this.tools.map(({ name, description, inputSchema }) => {
        return { type: 'function', name, description, inputSchema, strict: false } as const;
      }),
    };
  }

  async prompt(blocks: acp.ContentBlock[]): Promise<acp.PromptResponse> {
    if (this.turn) throw acp.RequestError.invalidRequest(undefined, 'the last prompt is still being answered');
    const content = blocks.map(partOf).filter(isNotBlank);
    if (content.length === 0) throw acp.RequestError.invalidParams(undefined, 'the prompt is empty');
    this.parts.history.add({ role: 'user', content });
    const cancellation = new AbortController();
    const response = this.warn().then(() => new Turn(this, cancellation.signal).play());
    this.turn = { cancellation, ended: response.catch(noop) };
    return response.finally(() => (this.turn = undefined));
  }

  cancel(): void {
    this.turn?.cancellation.abort();
  }

  async close(): Promise<void> {
    this.cancel();
    await this.turn?.ended;
    await this.mcp.close();
  }

  /** Shows a client what the user and the model have said. */
  async replay(): Promise<void> {
    for (const message of this.parts.history.messages) {
      if (message.role === 'user' && !isPrompt(message)) continue;
      const sessionUpdate = message.role === 'user' ? 'user_message_chunk' : 'agent_message_chunk';
      for (const part of partsOf(message))
        if (part.type === 'text') await this.tell({ sessionUpdate, content: text(part.text) });
    }
  }

  /** It never fails: once the client has gone, results must still reach the history. */
  async tell(update: acp.SessionUpdate): Promise<void> {
    const { client, history } = this.parts;
    await client.notify(acp.methods.client.session.update, { sessionId: history.id, update }).catch(noop);
  }

  async mayRun(toolCall: acp.ToolCall, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return false;
    if (this.alwaysAllowed.has(toolCall.name)) return true;
    const { client, history } = this.parts;
    const request: acp.RequestPermissionRequest = { sessionId: history.id, toolCall, options: CHOICES };
    const answered = new AbortController();
    const answer = await Promise.race([
      client.request(acp.methods.client.session.requestPermission, request),
      once(signal, 'abort', answered).then(noop, noop),
    ]).finally(() => answered.abort());
    const choice = answer?.outcome.outcome === 'selected' ? answer.outcome.optionId : 'no';
    if (choice === 'always') this.alwaysAllowed.add(toolCall.name);
    return choice === 'once' || choice === 'always';
  }

  private async warn(): Promise<void> {
    for (const trouble of this.mcp.troubles.splice(0))
      await this.tell({ sessionUpdate: 'agent_message_chunk', content: text(`${trouble}\n\n`) });
  }
}
