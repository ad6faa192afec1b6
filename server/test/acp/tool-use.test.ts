import { OpenCalls } from '../../src/infra/acp/open-calls.js';
import { toolUseOf } from '../../src/infra/acp/tool-use.js';

/** One call, from all that the agent has said of it. */
function useOf(...updates) {
  const calls = new OpenCalls();
  return toolUseOf(updates.map((update) => calls.merge({ toolCallId: 'one', ...update })).at(-1));
}

const note = (text: string) => [{ type: 'content', content: { type: 'text', text } }];
const diff = (path: string, newText: string) => [{ type: 'diff', path, oldText: null, newText }];
const shell = (rawInput: object) => ({ kind: 'execute', title: 'Check it', rawInput });

test.each([
  ['a line', shell({ command: 'make lint' }), 'make lint', null],
  ['words', shell({ command: ['grep', "it's", 'a b'], cwd: '/w' }), `grep 'it'\\''s' 'a b'`, '/w'],
  ['a script for a shell', shell({ command: ['/bin/bash', '-lc', 'a && b'] }), 'a && b', null],
  ['a program that is only named like a shell', shell({ command: ['./sh', '-c', 'ls'] }), './sh -c ls', null],
  ["OpenCode's, in another folder", shell({ command: 'ls', cwd: '/w', workdir: '/etc' }), 'ls', '/etc'],
  ["Gemini's title", { kind: 'execute', title: 'make', content: note('[in lib] (build it)') }, 'make', 'lib'],
  ['one whose arguments have not come yet', shell({}), null, null],
])('a command is read from %s', (_, call, command, cwd) => {
  expect(useOf(call)).toMatchObject({ kind: 'execute', command, cwd, paths: [], mcp: null });
});

const PATCH = '*** Begin Patch\n*** Update File: a.js\n*** Move to: b.js\n+*** Add File: text\n*** Delete File: c.js\n';

test.each([
  ['locations and diffs', { locations: [{ path: 'a.js' }], content: diff('b.js', '') }, ['a.js', 'b.js']],
  ['arguments', { rawInput: { filePath: 'a.js', notebook_path: 'b.ipynb', content: 'c.js' } }, ['a.js', 'b.ipynb']],
  ['a patch', { rawInput: { patchText: PATCH } }, ['a.js', 'b.js', 'c.js']],
  ['a patch among words', { rawInput: { command: ['apply_patch', PATCH] } }, ['a.js', 'b.js', 'c.js']],
  ['a map of changes', { rawInput: { changes: { 'a.js': { move_path: 'b.js' } } } }, ['a.js', 'b.js']],
])("an edit's paths are read from %s", (_, call, paths) => {
  expect(useOf({ kind: 'edit', ...call })).toMatchObject({ paths, command: null });
});

const CODEX_CALL = { kind: 'execute', _meta: { is_mcp_tool_call: true } };
const geminiMeta = (server_name: string) => ({ 'gemini-cli': { mcp: { server_name, tool_name: 'move_card' } } });

test.each([
  ['Claude', [{ kind: 'other', name: 'mcp__sluice__move_card' }]],
  ['Codex', [{ ...CODEX_CALL, rawInput: { server: 'sluice', tool: 'move_card', arguments: {} } }, { kind: 'execute' }]],
  ['Gemini', [{ kind: 'other', title: 'move_card(to: dev)' }, { _meta: geminiMeta('sluice') }]],
  ['OpenCode', [{ kind: 'other', title: 'sluice_move_card' }, { title: 'Moved' }]],
  ['Qwen', [{ kind: 'other', title: '{}', _meta: { toolName: 'mcp__sluice__move_card' } }]],
])("%s's call to a tool of Sluice is known", (_, updates) => {
  const mcp = { server: 'sluice', tool: 'move_card' };
  expect(useOf(...updates)).toMatchObject({ kind: 'other', mcp, isSluices: true, command: null });
});

test.each([
  ['a command named like the tool', [{ kind: 'execute', title: 'sluice_move_card' }]],
  ["a command with Codex's arguments", [shell({ command: 'ls', server: 'sluice', tool: 'move_card' })]],
  ['another tool with our title', [{ kind: 'other', name: 'Task', title: 'sluice: move_card' }]],
  ['a call that is retitled as ours', [{ kind: 'other', title: 'skill' }, { title: 'sluice_move_card' }]],
  ["a Gemini tool's title", [{ toolCallId: 'lookup__7', kind: 'other', title: 'sluice_move_card' }]],
  ["another server's tool", [{ kind: 'other', title: 'sluice_move_card', _meta: geminiMeta('jira') }]],
  ['a server whose name starts the same', [{ kind: 'other', name: 'mcp__sluice__x__move_card' }]],
  ['two names that disagree', [{ name: 'mcp__sluice__move_card', _meta: { toolName: 'run_shell_command' } }]],
])('%s does not pass for one', (_, updates) => {
  expect(useOf(...updates).isSluices).toBe(false);
});

test("another server's arguments are neither a command nor paths", () => {
  const use = useOf({ ...CODEX_CALL, rawInput: { server: 'db', tool: 'run', arguments: { command: 'x', path: 'y' } } });
  expect(use).toMatchObject({ mcp: { server: 'db', tool: 'run' }, command: null, paths: [], input: { command: 'x' } });
});

describe('a fingerprint', () => {
  test('differs for two edits of one file that do not say what they change', () => {
    const edit = (toolCallId) => toolUseOf({ toolCallId, kind: 'edit', title: 'Edit', locations: [{ path: '/a' }] });

    expect(edit('1').fingerprint).not.toBe(edit('2').fingerprint);
  });

  const edit = (text: string) => [
    { kind: 'edit', title: 'Editing', content: diff('a.js', text) },
    { status: 'completed', content: note('Done.') },
  ];

  test.each([
    ["an edit's content, after the output has replaced it", edit('one'), edit('two')],
    ['an argument', [{ kind: 'read', rawInput: { offset: 1 } }], [{ kind: 'read', rawInput: { offset: 2 } }]],
    ['the folder of a command', [shell({ command: 'ls', cwd: 'a' })], [shell({ command: 'ls', cwd: 'b' })]],
    ['a title, where there are no arguments', [{ title: 'find(a)' }], [{ title: 'find(b)' }]],
  ])('differs with %s', (_, one, other) => {
    expect(useOf(...one).fingerprint).not.toBe(useOf(...other).fingerprint);
  });

  test('does not differ with the id, the wording or the output of a command', () => {
    const run = (text: string) => ({ ...shell({ command: 'make', description: text }), toolCallId: text, title: text });
    const [one, other] = ['a', 'b'].map((text) => useOf({ ...run(text), content: note(text) }).fingerprint);
    expect(one).toBe(other);
  });
});

test('of calls that never end, only the newest are remembered', () => {
  const calls = new OpenCalls();
  for (let id = 0; id < 1000; id++) calls.merge({ toolCallId: `${id}`, title: 'Open' });
  expect(['999', '0'].map((toolCallId) => calls.merge({ toolCallId }).title)).toEqual(['Open', undefined]);

  for (const toolCallId of 'abc') calls.merge({ toolCallId, title: 'Large', rawInput: 'x'.repeat(12_000_000) });
  expect(calls.merge({ toolCallId: 'a' }).title).toBeUndefined();
});
