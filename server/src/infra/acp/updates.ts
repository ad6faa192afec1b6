import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { fitsAny, type Agent } from '../../protocol/agent.js';
import { field, textField } from '../../protocol/documents/field.js';
import { clip, tail } from '../../protocol/text.js';
import type { TranscriptEntry } from '../../protocol/transcript.js';
import { editsOf } from './edits.js';
import { KEPT_TOOL_OUTPUT, type ToolCall } from './open-calls.js';
import { toolUseOf } from './tool-use.js';

/** Updates that show work, though the transcript has no entry for them. */
const QUIET_WORK = /^(plan|compaction_|subagent_|session_message)/;

export const isQuietWork = ({ sessionUpdate }: SessionUpdate) => QUIET_WORK.test(sessionUpdate);

export function textEntryOf(update: SessionUpdate, { notices }: Agent): TranscriptEntry | undefined {
  if (update.sessionUpdate === 'notice') {
    return { kind: 'notice', text: clip([update.title, update.description].filter(Boolean).join(': '), 2000) };
  }
  const isMessage = update.sessionUpdate === 'agent_message_chunk';
  if (!isMessage && update.sessionUpdate !== 'agent_thought_chunk') return undefined;
  const text = update.content.type === 'text' ? update.content.text : `[${update.content.type}]`;
  // Claude and Gemini send their own status and retries as if the model had said them.
  const isStatus =
    Boolean(field(update._meta, 'claudeCode', 'kind') ?? field(update._meta, 'retry')) || fitsAny(notices, text);
  return text ? { kind: isStatus ? 'notice' : isMessage ? 'message' : 'thought', text } : undefined;
}

/** The output is the latest update's. Content that came before the call ended describes it. */
export function toolEntryOf(call: ToolCall, { content, rawOutput }: ToolCallUpdate, cwd: string): TranscriptEntry {
  const { toolCallId, title, status, printed } = call;
  const { kind, isSluices, mcp, paths } = toolUseOf(call);
  const codexResult = [field(rawOutput, 'result', 'content'), field(rawOutput, 'error')].flat();
  const texts = [
    (content ?? []).map((part) => unfenced(textField(part, 'content', 'text') ?? '')),
    [printed],
    codexResult.map((part) => textField(part, 'text') ?? textField(part, 'message')),
  ];
  const output = texts.map((parts) => parts.filter(Boolean).join('\n')).find(Boolean);
  // What Sluice's own tools answer when all is well is the card, which the reader already has, or else a page.
  const isWorthKeeping = status === 'failed' || (status === 'completed' && (!isSluices || mcp?.tool === 'browse'));
  return {
    kind: 'tool',
    callId: toolCallId,
    text: clip(title ?? 'Tool call', 2000),
    toolKind: kind,
    status: status ?? 'pending',
    output: isWorthKeeping && output ? tail(output, KEPT_TOOL_OUTPUT) : null,
    ...(kind === 'edit' && status === 'completed' && { edits: editsOf(call, paths, cwd) }),
  };
}

/** Some agents wrap a command's output in a Markdown code block. */
const unfenced = (text: string) => /^(`{3,9})\w*\n([^]*)\n\1$/.exec(text)?.[2] ?? text;
