import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { RUN_TOOLS } from '../../protocol/specialist.js';
import { clip, digest, tail } from '../../protocol/text.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { TranscriptEntry } from '../../protocol/transcript.js';

/** The name under which agents see Sluice's tools. */
export const MCP_SERVER_NAME = 'sluice';

const KEPT_TOOL_OUTPUT = 8_000;

/** All that an agent has said so far about one tool call. */
export type ToolCall = ToolCallUpdate;

export function textEntryOf(update: SessionUpdate): TranscriptEntry | undefined {
  const isMessage = update.sessionUpdate === 'agent_message_chunk';
  if (!isMessage && update.sessionUpdate !== 'agent_thought_chunk') return undefined;
  const text = update.content.type === 'text' ? update.content.text : `[${update.content.type}]`;
  return text ? { kind: isMessage ? 'message' : 'thought', text } : undefined;
}

export function toolEntryOf(call: ToolCall): TranscriptEntry {
  const { toolCallId, title, kind, status, content } = call;
  const texts = (content ?? []).flatMap((part) =>
    part.type === 'content' && part.content.type === 'text' ? [unfenced(part.content.text)] : [],
  );
  // What Sluice's own tools answer when all is well is the card, which the reader already has.
  const isWorthKeeping = status === 'failed' || (status === 'completed' && !isSluiceCall(call));
  return {
    kind: 'tool',
    callId: toolCallId,
    text: clip(title ?? 'Tool call', 2000),
    toolKind: kind ?? 'other',
    status: status ?? 'pending',
    output: isWorthKeeping && texts.length > 0 ? tail(texts.join('\n'), KEPT_TOOL_OUTPUT) : null,
  };
}

/** Some agents wrap a command's output in a Markdown code block. */
const unfenced = (text: string) => /^(`{3,9})\w*\n([^]*)\n\1$/.exec(text)?.[2] ?? text;

export function toolUseOf(call: ToolCall): ToolUse {
  const [kind, title, paths] = [call.kind ?? 'other', call.title ?? 'Use a tool', pathsOf(call)];
  const command = [field(call.rawInput, 'command') ?? []].flat().map(String).join(' ') || null;
  const fingerprint = digest(JSON.stringify([kind, title, paths, call.rawInput]));
  const isSluices = isSluiceCall(call);
  return { kind, title, mcp: null, isSluices, paths, command, cwd: null, input: call.rawInput, fingerprint };
}

function pathsOf({ locations, content }: ToolCall): string[] {
  const diffed = (content ?? []).flatMap((part) => (part.type === 'diff' ? [part.path] : []));
  return [...new Set([...(locations ?? []).map(({ path }) => path), ...diffed])];
}

function field(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], value);
}

const isSluiceCall = (call: ToolCall) => RUN_TOOLS.some((tool) => isMcpCall(call, MCP_SERVER_NAME, tool));

/**
 * Whether the call is to this tool of this MCP server. Each agent says so in its own way. A shell command's title is
 * the model's own text, so a title counts only on a call that is not one.
 */
function isMcpCall(call: ToolCall, server: string, tool: string): boolean {
  const meta = (...path: string[]) => field(call._meta, ...path);
  const names = [field(call, 'name'), meta('claudeCode', 'toolName'), meta('toolName')].filter(Boolean);
  if (names.length > 0) return names.every((name) => name === `mcp__${server}__${tool}`);
  if (meta('is_mcp_tool_approval') === true) {
    return field(call.rawInput, 'server') === server && field(call.rawInput, 'tool') === tool;
  }
  if (call.kind !== 'other') return false;
  const gemini = meta('gemini-cli', 'mcp');
  if (gemini) return field(gemini, 'server_name') === server && field(gemini, 'tool_name') === tool;
  return call.title === `${server}_${tool}` || call.title === `${server}: ${tool}`;
}
