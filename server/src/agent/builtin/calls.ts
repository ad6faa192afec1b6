import { randomUUID } from 'node:crypto';
import type { ToolCall } from '@agentclientprotocol/sdk';
import { isEqual, limitAsync } from 'es-toolkit';
import { clip, list, messageOf } from '../../protocol/text.js';
import { cut, resultOf, text, type Call, type Message } from './messages.js';
import type { Reply } from './model.js';
import type { Session } from './session.js';
import type { Action, Output, Tool } from './tools/tool.js';

export const SAME_CALLS = 3;
const AT_ONCE = 8;

/** In characters, for one result. */
const MOST_ROOM = 30_000;

const failure = (words: string): Output => ({ text: words, failed: true });

/** Carries out the calls of one turn. Whatever goes wrong with one, the model gets a result that says so. */
export class Calls {
  isLooping = false;
  private last: { call: unknown; times: number } | undefined;

  constructor(
    private readonly session: Session,
    private readonly context: number,
    private readonly signal: AbortSignal,
  ) {}

  /** Neighbours that only read run side by side. Any other call waits for all before it, and holds up all after it. */
  async answer(calls: Call[], reply: Reply): Promise<Message[]> {
    // One round's results take about a third of the context at most.
    const room = Math.min(MOST_ROOM, this.context / Math.max(calls.length, 2));
    const perform = limitAsync((call: Call, tool?: Tool) => this.perform(call, tool, reply, room), AT_ONCE);
    const pending: Promise<Output & { call: Call }>[] = [];
    for (const call of calls) {
      const tool = this.session.tools.find(({ name }) => name === call.toolName);
      if (!tool?.readsOnly) await Promise.all(pending);
      const output = this.repeats(call, reply) ? Promise.resolve(NOT_RUN) : perform(call, tool);
      pending.push(output.then((done) => ({ ...done, call })));
      if (!tool?.readsOnly) await output;
    }
    const outputs = await Promise.all(pending);
    const results = outputs.map(({ call, text: words, failed }) => resultOf(call, words || '(no output)', failed));
    // Not every wire format lets a result hold an image.
    const images = outputs.flatMap((output) => output.images ?? []);
    const shown: Message = { role: 'user', isNote: true, content: [text('The images from those calls:'), ...images] };
    return [{ role: 'tool', content: results }, ...(images.length > 0 ? [shown] : [])];
  }

  private repeats(asked: Call, { malformed }: Reply): boolean {
    const call = [asked.toolName, asked.input, malformed.get(asked)];
    this.last = { call, times: this.last && isEqual(this.last.call, call) ? this.last.times + 1 : 1 };
    return (this.isLooping ||= this.last.times >= SAME_CALLS);
  }

  private async perform(call: Call, tool: Tool | undefined, reply: Reply, room: number): Promise<Output> {
    const { session, signal } = this;
    if (signal.aborted) return failure('Not run, because the turn was cancelled.');
    const action = await this.prepare(call, tool, reply, room).catch(failingAction(call));
    const toolCall: ToolCall = {
      toolCallId: randomUUID(),
      name: call.toolName,
      kind: tool?.kind,
      title: action.title,
      rawInput: call.input,
      locations: action.path ? [{ path: action.path }] : undefined,
      content: action.diff && [action.diff],
    };
    await session.tell({ sessionUpdate: 'tool_call', ...toolCall, status: action.asks ? 'pending' : 'in_progress' });
    const done = await this.run(action, toolCall).catch((error: unknown) => failure(messageOf(error)));

    const words = cut(done.text, room);
    await session.tell({
      sessionUpdate: 'tool_call_update',
      toolCallId: toolCall.toolCallId,
      status: done.failed ? 'failed' : 'completed',
      content: action.diff && !done.failed ? [action.diff] : [{ type: 'content', content: text(words) }],
    });
    const guidance = action.path && !done.failed ? await session.guidance.newlyFor(action.path) : '';
    return { ...done, text: words + guidance };
  }

  private async prepare(call: Call, tool: Tool | undefined, { malformed, finish }: Reply, room: number) {
    const { tools } = this.session;
    if (!tool)
      throw new Error(
        `There is no tool ${call.toolName} here. Use: ${list(
          tools.map(({ name }) => name),
          50,
        )}.`,
      );
    const raw = malformed.get(call);
    const { cwd, guard } = this.session.parts;
    if (raw === undefined) return tool.prepare(call.input, { cwd, guard, room, signal: this.signal });
    const remedy =
      finish === 'length' ? 'They were cut off at the output limit: send less at a time.' : 'Call it again.';
    throw new Error(`The arguments were not a valid JSON object: ${clip(raw, 200)}\n${remedy}`);
  }

  private async run(action: Action, toolCall: ToolCall): Promise<Output> {
    if (!action.asks) return action.run();
    const isAllowed = await this.session.mayRun(toolCall, this.signal);
    if (!isAllowed) return failure('This call was not allowed. Do not try to get around that.');
    await this.session.tell({
      sessionUpdate: 'tool_call_update',
      toolCallId: toolCall.toolCallId,
      status: 'in_progress',
    });
    return action.run();
  }
}

const NOT_RUN = failure(`Not run: the same call was made ${SAME_CALLS} times in a row. Try another way.`);

const failingAction =
  ({ toolName }: Call) =>
  (error: unknown): Action => ({ title: toolName, asks: false, run: () => Promise.resolve(failure(messageOf(error))) });
