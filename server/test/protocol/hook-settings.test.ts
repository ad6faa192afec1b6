import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { essentialsOf, terminalOf } from '../../src/cli/hooks/event.js';
import { hasHooks, withHooks, withoutHooks } from '../../src/cli/hooks/settings.js';
import { CLAUDE, GEMINI } from '../../src/cli/hooks/tools.js';
import { codexFailure, geminiCancel } from '../../src/cli/hooks/unsaid.js';

const COMMAND = `/bin/sh '/home/o'\\''neil "x"/hooks/sluice-hook.sh' claude`;
const OURS = { hooks: [{ type: 'command', command: COMMAND, timeout: 3 }] };
const THEIRS = { matcher: 'Bash', hooks: [{ type: 'command', command: 'say done' }] };
const ONE_EVENT = { ...CLAUDE, events: { Stop: null } };

function valueOf(text) {
  const errors = [];
  const value = parse(text.replace(/^\uFEFF/, ''), errors);
  expect(errors).toEqual([]);
  return value;
}

test.each([
  null,
  '',
  '\uFEFF\r\n',
  '{}',
  '{}\n',
  '{\n}',
  '{ /* none yet */ }',
  '{\n  // none yet\n}\n',
  '{"hooks":{}}',
  '{"hooks": { "Stop": [ ], "Interrupt": [\n] }, "model": "opus"}',
  '{\n  "model": "opus" // the big one\n}',
  '{"hooks": {"Stop": []}, "hooks": {\n\t"disabled": ["lint"]\n}}',
])('%j gets the hooks, and comes back as it was', (original) => {
  const { text, blanks } = withHooks(original, CLAUDE, COMMAND);

  expect(Object.keys(valueOf(text).hooks)).toEqual(expect.arrayContaining(Object.keys(CLAUDE.events)));
  expect(hasHooks(text, CLAUDE, COMMAND)).toBe(true);
  expect(withoutHooks(text, blanks)).toBe(original);
});

test('settings in any layout keep their values and their hooks, and come back byte for byte', () => {
  const hooks = fc.dictionary(fc.constantFrom('Stop', 'PreToolUse', 'SessionEnd'), fc.subarray([THEIRS, THEIRS]));
  const settings = fc.record({ env: fc.jsonValue({ maxDepth: 1 }), hooks, model: fc.string() }, { requiredKeys: [] });
  const gaps = fc.infiniteStream(fc.constantFrom('\n', '\n', '\r\n', '\n\n', ' // a, b\n', ' /* ] */\n', ' '));
  fc.assert(
    fc.property(
      settings,
      fc.constantFrom(0, 2, 4, '\t'),
      gaps,
      fc.constantFrom('', '\uFEFF'),
      (value, indent, gap, mark) => {
        const original = mark + JSON.stringify(value, null, indent).replaceAll('\n', () => gap.next().value);
        const { text, blanks } = withHooks(original, CLAUDE, COMMAND);

        const [before, after] = [valueOf(original), valueOf(text)];
        expect({ ...after, hooks: null }).toEqual({ ...before, hooks: null });
        expect(after.hooks.Stop).toEqual([...(before.hooks?.Stop ?? []), OURS]);
        expect(after.hooks.PreToolUse).toEqual(before.hooks?.PreToolUse);
        expect(withoutHooks(text, blanks)).toBe(original);
      },
    ),
    { seed: 9, numRuns: 40 },
  );
});

test('what is added is laid out as the file is, and a comment stays on its line', () => {
  const tabbed = (value) =>
    JSON.stringify(value, null, '\t')
      .replaceAll('\n', '\r\n')
      .replace(/"opus",?/, '$& // big');

  expect(withHooks(tabbed({ model: 'opus' }), ONE_EVENT, COMMAND).text).toBe(
    tabbed({ model: 'opus', hooks: { Stop: [OURS] } }),
  );
});

test('what a person has added since stays, also beside a hook of ours', () => {
  const { blanks } = withHooks(null, CLAUDE, COMMAND);
  const mixed = { hooks: [...OURS.hooks, ...THEIRS.hooks] };
  const edited = { hooks: { Stop: [OURS, THEIRS], SessionEnd: [OURS], Interrupt: [mixed] }, model: 'opus' };

  expect(withoutHooks(JSON.stringify(edited, null, 2), blanks)).toBe(
    JSON.stringify({ hooks: { Stop: [THEIRS], Interrupt: [{ hooks: THEIRS.hooks }] }, model: 'opus' }, null, 2),
  );
  const noted = withoutHooks(`{"hooks": {"Stop": [ // mine\n${JSON.stringify(OURS)}]}}`);
  expect(noted).toBe('{"hooks": {"Stop": [ // mine\n]}}');
});

test('hooks from another data folder or version are not the present ones', () => {
  expect(hasHooks(withHooks('{}', CLAUDE, '/old/sluice-hook.sh').text, CLAUDE, COMMAND)).toBe(false);
  expect(hasHooks(withHooks('{}', GEMINI, COMMAND).text, CLAUDE, COMMAND)).toBe(false);
});

test.each([
  ['{\n  "model": "opus",\n}', 'line 3 is not JSON'],
  ['[]', 'the file must be an object'],
  ['{"hooks": []}', 'hooks must be an object'],
  ['{"hooks": {"Stop": {}}}', 'hooks.Stop must be an array'],
])('%j is refused', (text, message) => {
  expect(() => withHooks(text, CLAUDE, COMMAND)).toThrow(message);
});

test("only a prompt and a request's subject leave the machine, cut short", () => {
  const tool_input = { file_path: '/src/.env', content: 'KEY=1' };
  const said = { session_id: 'one', tool_name: 'Write', tool_input, tool_response: 'KEY=1', prompt: 'p'.repeat(9000) };
  const sent = (hook_event_name, more) => essentialsOf({ ...said, hook_event_name, ...more });

  expect(sent('PostToolUse')).toEqual({ hook_event_name: 'PostToolUse', session_id: 'one' });
  expect(sent('AfterAgent')).toEqual({ hook_event_name: 'AfterAgent', session_id: 'one' });
  expect(sent('BeforeAgent').prompt).toHaveLength(8000);
  expect(sent('PermissionRequest')).toMatchObject({ tool_name: 'Write', tool_input: '/src/.env' });
  expect(sent('PermissionRequest', { tool_input: { questions: [{ question: 'Why?' }] } }).tool_input).toBe('Why?');
  expect(sent('Notification', { tool_input: undefined, details: { command: 'ls' } }).tool_input).toBe('ls');
  expect(sent('Stop', { transcript_path: null })).toHaveProperty('transcript_path', null);
});

test('two terminals never have one id', () => {
  const pane = { TERM_PROGRAM: 'tmux', TMUX: '/tmp/tmux-1/default,7,0', TMUX_PANE: '%1' };
  const tab = { TERM_PROGRAM: 'iTerm.app', TERM_SESSION_ID: 'w0t0p0' };
  const places = [pane, { ...pane, TMUX_PANE: '%2' }, tab, { ...tab, STY: '9.a', WINDOW: '1' }];

  expect(new Set(places.map(terminalOf)).size).toBe(4);
  expect(terminalOf({ ...pane, TERM_PROGRAM: 'vscode' })).toBeUndefined();
});

describe('what no hook says is read from the transcript', () => {
  const timestamp = '2027-01-02T05:00:01.000Z';
  const prompt = { timestamp, type: 'user', content: [{ text: 'Push it' }] };
  const words = { timestamp, type: 'gemini', content: 'Pushing.' };
  const call = { ...words, toolCalls: [{}] };
  const result = { timestamp, type: 'user', content: [{ functionResponse: {} }] };
  const cancel = { timestamp, type: 'info', content: 'Request cancelled.' };

  test.each([
    ['open', [prompt, words, call, result, { $set: {} }]],
    ['over', [prompt, call, result, words]],
    ['Interrupt', [prompt, call, cancel, call, result]],
    ['open', [prompt, cancel, prompt]],
    ['open', [{ ...cancel, timestamp: '2027-01-02T04:00:00.000Z' }]],
  ])('Gemini: %s (%#)', (verdict, rows) => {
    expect(rows.reduce(geminiCancel('2027-01-02T05:00:00.000Z'), 'open')).toBe(verdict);
  });

  test.each([
    ['StopFailure', { type: 'task_complete', turn_id: 'b', error: { message: '400' } }],
    ['over', { type: 'task_complete', turn_id: 'b' }],
    ['over', { type: 'turn_aborted', turn_id: 'b' }],
    ['open', { type: 'task_complete', turn_id: 'a', error: { message: '400' } }],
  ])('Codex: %s after %j', (verdict, payload) => {
    expect(codexFailure('b')('open', { payload })).toBe(verdict);
  });
});
