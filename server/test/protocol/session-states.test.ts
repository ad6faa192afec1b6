import fc from 'fast-check';
import { Refusal } from '../../src/protocol/refusal.js';
import { hear, newsOf, SILENCE_MS, stateAt, UNHEARD } from '../../src/protocol/sessions/live.js';
import { readReport } from '../../src/protocol/sessions/report.js';
import { cardAt } from '../../src/protocol/sessions/session.js';

const NOW = Date.UTC(2027, 0, 2);
const PUSH = { tool_name: 'Bash', tool_input: { command: 'git push' } };

const report = (event) => {
  const [name, more] = [event].flat();
  return readReport({ session_id: 'one', hook_event_name: name, ...more });
};
const after = (...events) => events.reduce((live, event) => hear(live, report(event), NOW), UNHEARD);
const notice = (notification_type) => ['Notification', { notification_type, message: 'It needs your permission' }];
const at = (ms, name, more) => [name, { ...more, timestamp: new Date(NOW + ms).toISOString() }];

test.each([
  ['idle', ['SessionStart']],
  ['working', ['SessionStart', 'UserPromptSubmit']],
  ['needs_approval', ['UserPromptSubmit', 'PermissionRequest']],
  ['needs_approval', ['UserPromptSubmit', notice('permission_prompt')]],
  ['working', ['PermissionRequest', 'PostToolUse']],
  ['working', ['PermissionRequest', 'PreToolUse']],
  ['working', ['PermissionRequest', 'PostToolBatch']],
  ['closed', ['BeforeAgent', 'SessionEnd', 'Interrupt']],
  ['done', ['UserPromptSubmit', 'Stop']],
  ['closed', ['Stop', 'before_exit']],
  ['closed', ['Stop', 'SessionEnd']],
  ['idle', ['Stop', 'before_exit', notice('idle_prompt')]],
  ['idle', ['PermissionRequest', 'Interrupt']],
  ['done', ['BeforeAgent', 'BeforeTool', notice('ToolPermission'), 'AfterTool', 'AfterAgent']],
  ['needs_approval', ['BeforeAgent', notice('ToolPermission')]],
  ['done', ['Stop', notice('idle_prompt')]],
  ['done', ['Stop', 'SomethingNew']],
  ['working', ['UserPromptSubmit', ['SessionStart', { source: 'compact' }]]],
  ['done', ['Stop', 'PostToolUse']],
  ['working', [at(0, 'Stop'), at(1, 'PostToolUse')]],
  [
    'needs_approval',
    [
      ['PermissionRequest', PUSH],
      ['PreToolUse', PUSH],
    ],
  ],
])('a session is %s after %j', (state, events) => {
  expect(after(...events).state).toBe(state);
});

test('stamped events give the same state and prompt in whatever order they arrive', () => {
  const turn = [
    at(0, 'SessionStart'),
    at(1, 'UserPromptSubmit', { prompt: 'Push it' }),
    at(2, 'PreToolUse', PUSH),
    at(3, 'PermissionRequest', PUSH),
    at(4, 'PostToolUse', PUSH),
    at(5, 'Stop'),
    at(6, 'SessionEnd'),
  ];
  const arrivals = fc
    .integer({ min: 1, max: turn.length })
    .chain((minLength) => fc.shuffledSubarray(turn.slice(0, minLength), { minLength }));
  const anyOrder = fc.property(arrivals, (events) => {
    expect(after(...events)).toEqual(after(...turn.slice(0, events.length)));
  });
  fc.assert(anyOrder, { seed: 20270104 });
});

test('a clock that was set back does not freeze a session', () => {
  const busy = hear(after(at(1e9, 'PermissionRequest')), report(at(0, 'PostToolUse')), NOW + 40_000);
  expect(hear(busy, report(at(1, 'Stop')), NOW + 61_000).state).toBe('done');
});

test('three hours of silence make a busy session idle, and leave a finished one done', () => {
  const later = (event, ms) => stateAt(after(event), NOW + ms);
  expect(later('PermissionRequest', SILENCE_MS)).toBe('needs_approval');
  expect(['PermissionRequest', 'UserPromptSubmit', 'Stop'].map((event) => later(event, SILENCE_MS + 1))).toEqual([
    'idle',
    'idle',
    'done',
  ]);
});

test('the owner is told once of each request, and of the end of a turn', () => {
  const other = { tool_name: 'Write', tool_input: { file_path: 'a.js' } };
  const events = ['UserPromptSubmit', ['PermissionRequest', PUSH], notice('permission_prompt')];
  events.push(['PermissionRequest', other], 'Stop', 'Stop');
  const told = events.map((_, n) => newsOf(after(...events.slice(0, n)), after(...events.slice(0, n + 1)), NOW));
  expect(told).toEqual([null, 'Needs approval: Bash: git push', null, 'Needs approval: Write: a.js', 'Done.', null]);
});

test.each([
  [[], 'one JSON object'],
  [{ hook_event_name: 'Stop' }, 'session_id'],
  [{ hook_event_name: 'Stop', session_id: 'x'.repeat(201) }, 'limit of 200'],
  [{ hook_event_name: 'Stop', session_id: 'one', cwd: 7 }, 'cwd'],
  [{ hook_event_name: 'Stop', session_id: 'one', timestamp: 'soon' }, 'timestamp'],
])('the event %j is refused', (body, cause) => {
  expect(readReport(body).message).toContain(cause);
});

test("Codex's title session is no session, and tools' other names are understood", () => {
  expect(report(['Stop', { cli_type: 'codex', transcript_path: null }])).toBeNull();
  const agents = [undefined, 'Claude-Code', 'gemini_cli', 'Aider'].map(
    (cli_type) => report(['Stop', { cli_type }]).agent,
  );
  expect(agents).toEqual(['claude', 'claude', 'gemini', 'aider']);
});

test('any event is refused or gives text that Postgres can store', () => {
  const value = fc.oneof(fc.string({ unit: fc.constantFrom('\0', '\uD83D', '\u001B', 'a', ' ') }), fc.jsonValue());
  const fields = ['session_id', 'cwd', 'prompt', 'cli_type', 'tool_name', 'tool_input', 'message', 'git_branch'];
  const anyEvent = fc.property(fc.dictionary(fc.constantFrom(...fields), value), (more) => {
    const read = report(['PermissionRequest', more]);
    const texts = read instanceof Refusal ? [] : Object.values(read).filter((one) => typeof one === 'string');
    expect(texts.filter((text) => text.includes('\0') || !text.isWellFormed())).toEqual([]);
  });
  fc.assert(anyEvent, { seed: 20270104, numRuns: 300 });
});

test("a folder is a card's only inside its worktree", () => {
  const folders = [
    '/h/repos/SHOP-a1B2c3/worktrees/SHOP-12',
    '/h/repos/S-web-app-a1B2c3/worktrees/S-1/src',
    '/h/shop/worktrees/SHOP-12',
    '/h/repos/shop/worktrees/SHOP-12',
    '/h/repos/API-server/worktrees/SHOP-12',
  ];
  expect(folders.map(cardAt)).toEqual(['SHOP-12', 'S-1', undefined, undefined, undefined]);
});

test('what Claude Code tells itself is not shown as a prompt', () => {
  const prompts = ['Push it', '<task-notification>\n<task-id>1</task-id>'].map((prompt) => [
    'UserPromptSubmit',
    { prompt },
  ]);

  expect(after(prompts[0], 'Stop', prompts[1])).toMatchObject({ state: 'working', lastPrompt: 'Push it' });
});
