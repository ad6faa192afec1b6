import type { ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { isNotNil, isPlainObject, omit, pickBy } from 'es-toolkit';
import { textField } from '../../protocol/documents/field.js';
import { tail } from '../../protocol/text.js';

export const KEPT_TOOL_OUTPUT = 8_000;
const MOST_CALLS = 500;
const MOST_CHARACTERS = 32_000_000;

/** All that an agent has said so far about one tool call. */
export interface ToolCall extends ToolCallUpdate {
  /** Some agents first title a call with its tool's name. Later titles may be the model's own words. */
  firstTitle?: string;
  /** What described the call before it ended, which its output then replaces. */
  proposal?: ToolCallContent[];
  /** Codex sends a command's output in pieces, and not as content. */
  printed?: string;
}

export const hasEnded = ({ status }: ToolCallUpdate) => status === 'completed' || status === 'failed';

/**
 * Agents start a tool call with little in it, and fill in the rest by later updates. However many calls an agent
 * leaves open, only the newest are remembered.
 */
export class OpenCalls {
  private readonly calls = new Map<string, { call: ToolCall; size: number }>();
  private characters = 0;

  /** An agent may use an id again, once its call has ended. */
  begin(id: string): void {
    if (this.isOver(id)) this.forget(id);
  }

  isOver(id: string): boolean {
    const known = this.calls.get(id);
    return known !== undefined && hasEnded(known.call);
  }

  merge(update: ToolCallUpdate): ToolCall {
    const id = update.toolCallId;
    const call = merged(this.calls.get(id)?.call, update);
    const kept = hasEnded(call) ? { toolCallId: id, status: call.status } : call;
    const size = JSON.stringify(kept).length;
    this.forget(id);
    this.calls.set(id, { call: kept, size });
    this.characters += size;
    for (const oldest of this.calls.keys()) {
      if (this.calls.size <= MOST_CALLS && this.characters <= MOST_CHARACTERS) break;
      this.forget(oldest);
    }
    return call;
  }

  private forget(id: string): void {
    this.characters -= this.calls.get(id)?.size ?? 0;
    this.calls.delete(id);
  }
}

function merged(earlier: ToolCall | undefined, update: ToolCallUpdate): ToolCall {
  const [before, now] = [earlier?.rawInput, update.rawInput];
  const piece = textField(update._meta, 'terminal_output_delta', 'data') ?? '';
  return {
    ...earlier,
    ...pickBy(omit(update, ['rawOutput']), isNotNil),
    toolCallId: update.toolCallId,
    // OpenCode asks about a path outside the worktree as `other`, whatever the call does there.
    kind: update.kind === 'other' ? (earlier?.kind ?? 'other') : (update.kind ?? earlier?.kind),
    rawInput: isPlainObject(before) && isPlainObject(now) ? { ...before, ...now } : (now ?? before),
    _meta: { ...earlier?._meta, ...update._meta },
    firstTitle: earlier?.firstTitle ?? update.title ?? undefined,
    proposal: !hasEnded(update) && update.content?.length ? update.content : earlier?.proposal,
    printed: tail((earlier?.printed ?? '') + piece, KEPT_TOOL_OUTPUT),
  };
}
