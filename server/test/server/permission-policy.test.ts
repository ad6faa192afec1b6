import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describeCall, needsNoPermission } from '../../src/app/permissions/permission.policy.js';
import { toolUseOf } from '../../src/infra/acp/updates.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const folder = scratchFolder();
const worktree = join(folder, 'tree');
writeFiles(folder, { 'tree/src/a.js': '', 'tree/.git': '', 'tree-2/a.js': '', 'outside/deep/b.js': '' });
symlinkSync(join(folder, 'outside/deep'), join(worktree, 'link'));
symlinkSync(join(folder, 'outside/not-yet'), join(worktree, 'dangling'));
afterAll(() => rmSync(folder, { recursive: true }));

const edit = (...paths) => ({ kind: 'edit', locations: paths.map((path) => ({ path })) });

test.each([
  ['an edit', edit(`${worktree}/src/a.js`)],
  ['a new file in a new folder, by a relative path', edit('lib/new/b.js')],
  ["Claude's call to a tool of Sluice", { kind: 'other', name: 'mcp__sluice__move_card' }],
  [
    "Codex's",
    { kind: 'execute', rawInput: { server: 'sluice', tool: 'move_card' }, _meta: { is_mcp_tool_approval: true } },
  ],
  ["Gemini's", { kind: 'other', _meta: { 'gemini-cli': { mcp: { server_name: 'sluice', tool_name: 'get_card' } } } }],
  ["OpenCode's", { kind: 'other', title: 'sluice_update_card' }],
  ["Qwen's", { kind: 'other', title: '{}', _meta: { toolName: 'mcp__sluice__check_gates' } }],
])('nobody is asked about %s', (_, call) => {
  expect(needsNoPermission(toolUseOf(call), worktree)).toBe(true);
});

test.each([
  ['an edit that names no file', edit()],
  ['an edit of one file inside and one outside', edit('src/a.js', `${folder}/outside/c.js`)],
  ['a diff outside with a location inside', { ...edit('src/a.js'), content: [{ type: 'diff', path: '/etc/hosts' }] }],
  ['a folder whose name only starts the same', edit(`${worktree}-2/a.js`)],
  ['a path through a link', edit('link/b.js')],
  ['a path that climbs out through a link', edit('link/../c.js')],
  ['a link that leads nowhere yet', edit('dangling')],
  ['a path through a file', edit('src/a.js/b.js')],
  ["the worktree's link to git", edit('.git')],
  ["an agent's own settings", edit('.claude/settings.local.json')],
  ['a shell command in the worktree', { ...edit('src/a.js'), kind: 'execute' }],
  ['a shell command named like a tool', { kind: 'execute', title: 'sluice_move_card' }],
  ['another tool titled like ours', { kind: 'other', name: 'Task', title: 'sluice: move_card' }],
  ["another server's tool", { kind: 'other', name: 'mcp__sluice__x__move_card' }],
])('a person is asked about %s', (_, call) => {
  expect(needsNoPermission(toolUseOf(call), worktree)).toBe(false);
});

test('the person sees the real command, whatever the title says', () => {
  expect(describeCall(toolUseOf({ title: 'Run the tests', rawInput: { command: ['rm', '-r', 'src'] } }))).toBe(
    'Run the tests\nrm -r src',
  );
});
