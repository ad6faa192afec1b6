import { isPlainObject, isString, omit, uniq } from 'es-toolkit';
import { field, textField } from '../../protocol/documents/field.js';
import { shellLine } from '../../protocol/shell-word.js';
import { RUN_TOOLS } from '../../protocol/specialist.js';
import { digest } from '../../protocol/text.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { ToolCall } from './open-calls.js';

/** The name under which agents see Sluice's tools. */
export const MCP_SERVER_NAME = 'sluice';

const PATH_ARGUMENT = /^((file|notebook|absolute|dir|old|new|move)_?)?paths?$/i;
const PATCH_ARGUMENTS = ['patchText', 'patch', 'input', 'command'];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const FOLDER_ARGUMENTS = ['workdir', 'directory', 'dir_path', 'cwd'];

/** Puts a call in the same terms, whichever agent made it. */
export function toolUseOf(call: ToolCall): ToolUse {
  const mcp = mcpToolOf(call);
  // Codex gives an MCP call the kind of a shell command, and wraps its arguments.
  const kind = mcp ? 'other' : (call.kind ?? 'other');
  const input = isCodexMcpCall(call) ? field(call.rawInput, 'arguments') : call.rawInput;
  const command = mcp || kind === 'edit' ? null : commandOf(call);
  const cwd = command === null ? null : folderOf(call);
  const paths = pathsOf(call, mcp ? undefined : input).filter((path) => path !== cwd);
  const diffs = diffsOf(call);
  // Edits that name only their file may all differ.
  const isUntold = kind === 'edit' && diffs.length === 0 && Object.keys(input ?? {}).length === 0;
  const asked = isUntold ? call.toolCallId : [kind, mcp, command, cwd, paths, diffs, argumentsOf(call, input, command)];
  return {
    kind,
    title: call.title ?? 'Use a tool',
    mcp,
    isSluices: mcp?.server === MCP_SERVER_NAME && RUN_TOOLS.some((tool) => tool === mcp.tool),
    paths,
    command,
    cwd,
    input,
    fingerprint: digest(JSON.stringify(asked)),
  };
}

const isCodexMcpCall = ({ _meta }: ToolCall) =>
  field(_meta, 'is_mcp_tool_call') === true || field(_meta, 'is_mcp_tool_approval') === true;

const named = (server?: string, tool?: string) => (server && tool ? { server, tool } : null);

/** Each agent says this in its own way. What the agent states wins over a title, which the model may have written. */
function mcpToolOf(call: ToolCall): ToolUse['mcp'] {
  const { _meta: meta, rawInput } = call;
  if (isCodexMcpCall(call)) return named(textField(rawInput, 'server'), textField(rawInput, 'tool'));

  const gemini = field(meta, 'gemini-cli', 'mcp');
  if (gemini) return named(textField(gemini, 'server_name'), textField(gemini, 'tool_name'));

  const names = uniq([call.name, field(meta, 'claudeCode', 'toolName'), field(meta, 'toolName')].filter(isString));
  if (names.length > 0) return named(...(/^mcp__(\S+?)__(\S+)$/.exec(names.join(' '))?.slice(1) ?? []));

  // Gemini starts an id with the tool's name, and makes its titles from the model's arguments.
  if (call.kind !== 'other' || textField(call, 'toolCallId')?.includes('__')) return null;
  const title = call.firstTitle ?? call.title;
  const tool = RUN_TOOLS.find((one) => title === `${MCP_SERVER_NAME}_${one}` || title === `${MCP_SERVER_NAME}: ${one}`);
  return named(MCP_SERVER_NAME, tool);
}

function commandOf({ kind, title, rawInput }: ToolCall): string | null {
  // Gemini sends no arguments, and the command is the title.
  if (rawInput === undefined) return kind === 'execute' ? (title ?? null) : null;
  const command = field(rawInput, 'command') ?? field(rawInput, 'cmd');
  if (!Array.isArray(command)) return isString(command) && command !== '' ? command : null;

  const words = command.map(String);
  const [shell = '', flags = '', script = null] = words;
  if (words.length === 3 && /^((\/usr)?\/bin\/)?(ba|z)?sh$/.test(shell) && /^-l?c$/.test(flags)) return script;
  return shellLine(words) || null;
}

function folderOf(call: ToolCall): string | null {
  if (call.rawInput !== undefined) {
    return FOLDER_ARGUMENTS.map((name) => textField(call.rawInput, name)).find(isString) ?? null;
  }
  const note = textField((call.proposal ?? call.content)?.[0], 'content', 'text') ?? '';
  return /^\[(?:current working directory|in) (.+?)\](?: [([]|$)/.exec(note)?.[1] ?? null;
}

function diffsOf({ proposal, content }: ToolCall) {
  const parts = [...(proposal ?? []), ...(content ?? [])];
  return parts.flatMap((part) => (part.type === 'diff' ? [[part.path, part.oldText, part.newText] as const] : []));
}

function pathsOf(call: ToolCall, input: unknown): string[] {
  const given = Object.entries(isPlainObject(input) ? input : {});
  const patches = call.kind === 'execute' ? [] : [input, ...PATCH_ARGUMENTS.map((name) => field(input, name))];
  const changes = field(input, 'changes');
  const paths: unknown[] = [
    ...(call.locations ?? []).map(({ path }) => path),
    ...diffsOf(call).map(([path]) => path),
    ...given.flatMap(([name, value]: [string, unknown]) => (PATH_ARGUMENT.test(name) ? value : [])),
    ...patches.flat().flatMap((patch) => (isString(patch) ? [...patch.matchAll(PATCHED_FILE)].map((m) => m[1]) : [])),
    ...Object.entries(isPlainObject(changes) ? changes : {}).flatMap(([path, to]) => [path, field(to, 'move_path')]),
  ];
  return uniq(paths.filter(isString).filter(Boolean));
}

/** What else tells two calls apart. */
function argumentsOf(call: ToolCall, input: unknown, command: string | null): unknown {
  // A model words its description of one command anew each time.
  if (command !== null) return isPlainObject(input) ? omit(input, ['description']) : null;
  // A title may cut the arguments short, so all that is known of the call stands in for them.
  return input === undefined ? [call.title, call.locations, call.proposal, call.content] : [call.title, input];
}
