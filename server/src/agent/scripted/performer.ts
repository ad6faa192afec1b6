import { exec } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { findScene, type Played, type Step } from './script.js';

interface Outcome {
  ok: boolean;
  text: string;
}

const NO_SCENE: Step[] = [
  { say: 'I am a scripted agent, and my script has nothing for this card. A real agent would.' },
];

/** Acts out one scene of a script, for real: it writes the files, runs the commands and calls Sluice's tools. */
export class Performer {
  private usd = 0;
  private turn = new AbortController();

  private constructor(
    readonly sessionId: string,
    private readonly turns: Step[][],
    private readonly cwd: string,
    private readonly mcp: { name: string; client: Client },
    private readonly client: acp.AgentContext,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  static async begin(
    scriptPath: string,
    { sessionId, cwd, mcpServers: [server] = [] }: acp.ResumeSessionRequest,
    client: acp.AgentContext,
    env: NodeJS.ProcessEnv,
  ) {
    if (!server || !('url' in server)) throw new Error('The session was given no HTTP MCP server.');
    const headers = Object.fromEntries(server.headers.map(({ name, value }) => [name, value]));
    const mcp = new Client({ name: 'sluice-scripted', version: '1' });
    await mcp.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers } }));

    const [{ structuredContent }] = await Promise.all([mcp.callTool({ name: 'get_card' }), mcp.listTools()]);
    const card = structuredContent as Played;
    const turns = findScene(scriptPath, card)?.turns ?? [NO_SCENE];
    return new Performer(sessionId, turns, cwd, { name: server.name, client: mcp }, client, env);
  }

  async takeTurn(): Promise<acp.StopReason> {
    this.turn = new AbortController();
    await this.perform(this.turns.shift() ?? []);
    return this.turn.signal.aborted ? 'cancelled' : 'end_turn';
  }

  cancel(): void {
    this.turn.abort();
  }

  private async perform(steps: Step[]): Promise<void> {
    for (const step of steps) if (!this.turn.signal.aborted) await this.act(step);
  }

  private async act(step: Step): Promise<void> {
    if ('say' in step) {
      await this.say(`${step.say.trim()}\n\n`);
    } else if ('stream' in step) {
      for (let count = 0; count < step.times; count++) await this.say(step.stream);
    } else if ('spend' in step) {
      const { tokens, usd } = step.spend;
      const cost = usd === undefined ? null : { amount: (this.usd += usd), currency: 'USD' };
      await this.tell({ sessionUpdate: 'usage_update', used: tokens, size: tokens, cost });
    } else if ('fail' in step) {
      throw new acp.RequestError(acp.RequestError.internalError().code, step.fail);
    } else if ('if' in step) {
      if ((await this.run(step.if)).ok) await this.perform(step.steps);
    } else if ('pause' in step) {
      await delay(step.pause * 1000);
    } else if ('write' in step) {
      const path = resolve(this.cwd, step.write);
      const oldText = await readFile(path, 'utf8').catch(() => null);
      const call = {
        kind: 'edit',
        title: `Write ${step.write}`,
        locations: [{ path }],
        content: oldText === step.text ? [] : [{ type: 'diff', path, oldText, newText: step.text }],
      } satisfies Partial<acp.ToolCall>;
      await this.useTool(call, step.ask, () => this.write(path, step.text));
    } else if ('run' in step) {
      const call = { kind: 'execute', title: step.run, rawInput: { command: step.run } } as const;
      await this.useTool(call, step.ask, () => this.run(step.run));
    } else {
      const call = { kind: 'other', title: `${this.mcp.name}: ${step.call}`, rawInput: step.with } as const;
      await this.useTool(call, step.ask, () => this.call(step.call, step.with));
    }
  }

  private async useTool(call: Omit<acp.ToolCall, 'toolCallId'>, ask: boolean | undefined, use: () => Promise<Outcome>) {
    const toolCall = { ...call, toolCallId: randomUUID() };
    await this.tell({ sessionUpdate: 'tool_call', ...toolCall, status: 'in_progress' });
    const { ok, text } = !ask || (await this.isAllowed(toolCall)) ? await use() : { ok: false, text: 'Denied.' };
    await this.tell({
      sessionUpdate: 'tool_call_update',
      toolCallId: toolCall.toolCallId,
      status: ok ? 'completed' : 'failed',
      content: text ? [{ type: 'content', content: { type: 'text', text } }] : [],
    });
  }

  private async isAllowed(toolCall: acp.ToolCall): Promise<boolean> {
    const options: acp.PermissionOption[] = [
      { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
      { optionId: 'no', name: 'Deny', kind: 'reject_once' },
    ];
    const request: acp.RequestPermissionRequest = { sessionId: this.sessionId, toolCall, options };
    const { outcome } = await this.client.request(acp.methods.client.session.requestPermission, request);
    return outcome.outcome === 'selected' && outcome.optionId === 'yes';
  }

  private async write(path: string, text: string): Promise<Outcome> {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    return { ok: true, text: '' };
  }

  private run(command: string): Promise<Outcome> {
    return new Promise((resolve) => {
      const options = { cwd: this.cwd, env: this.env, signal: this.turn.signal, maxBuffer: Infinity };
      exec(command, options, (error, stdout, stderr) => {
        resolve({ ok: !error, text: stdout + stderr });
      });
    });
  }

  private async call(name: string, args?: Record<string, unknown>): Promise<Outcome> {
    const { content, isError } = (await this.mcp.client.callTool({ name, arguments: args })) as CallToolResult;
    return { ok: !isError, text: content.map((part) => (part.type === 'text' ? part.text : '')).join('') };
  }

  private say(text: string): Promise<void> {
    return this.tell({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  }

  private tell(update: acp.SessionUpdate): Promise<void> {
    return this.client.notify(acp.methods.client.session.update, { sessionId: this.sessionId, update });
  }
}
