import { chmodSync } from 'node:fs';
import { resumeCommand } from '../../src/infra/sessions/resume-command.js';
import { idOf, lines, STORES } from '../support/session-stores.js';
import { userWith } from './user.js';

const NOTES = `
providers:
  - id: notes
    name: Notes
    detect: { command: notes, dirs: [~/.none] }
    sessions:
      glob: ~/.notes/**/*.jsonl
      format: JSONL
      fields: { id: meta.id, cwd: meta.dirs, timestamp: at, title: parts.heading }
    resume: { args: [open, '--id={id}'] }
    verified: true
`;

const NOTE = {
  '.notes/2027/1.jsonl': lines(
    { meta: { id: 7, dirs: ['/src/shop'] }, at: 1_600_000_000 },
    { role: 'assistant', content: 'Hello', parts: [{}, { heading: 'Totals' }] },
    { role: 'user', content: 'Mend it' },
  ),
};

test('a tool that is declared is found and resumed, and is unverified whatever it says', async () => {
  const user = userWith(NOTE, { 'bin/notes': '' });
  expect(await user.titles()).toEqual([]);
  user.declare(`\uFEFF${NOTES.replaceAll('\n', '\r\n')}`);

  expect((await user.look()).sessions).toMatchObject([
    { agent: 'notes', id: '7', cwd: '/src/shop', title: 'Totals', firstPrompt: 'Mend it', startedAt: 1.6e12 },
  ]);
  expect(await user.tool('notes')).toMatchObject({ name: 'Notes', isInstalled: false, isVerified: false });
  chmodSync(user.at('bin/notes'), 0o755);
  expect(await user.tool('notes')).toMatchObject({ isInstalled: true });
  expect(resumeCommand('notes', '7', user.data)).toEqual(['notes', 'open', '--id=7']);

  user.declare(NOTES.replace('parts.heading', 'none'));
  expect(await user.titles()).toEqual(['Mend it']);
});

test("a file of kshell's is read as it is, but replaces no built-in tool", async () => {
  const user = userWith(STORES.claude(idOf(1), '/src/shop', 'Built in'), {
    '.tasks/a.json': JSON.stringify({ id: 'a', name: 'Declared' }, null, 2),
  });
  const entry = (id: string) => `
  - id: ${id}
    detect: { command: other }
    sessions: { glob: ~/.tasks/*.json, format: json }
    fields: { id: id, title: summary, titleFallbacks: [name] }
    install: { npm: other }`;
  user.declare(`providers:${entry('claude')}${entry('codebuddy')}`);

  expect((await user.look()).sessions.map(({ agent, title }) => `${agent} ${title}`).sort()).toEqual([
    'claude Built in',
    'codebuddy Declared',
  ]);
  expect((await user.tool('tools.yaml'))?.problem).toMatch(/built-in tool cannot be replaced.*claude/);
  expect(resumeCommand('claude', 'a', user.data)).toEqual(['claude', '--resume', 'a']);
});

test.each([
  ['providers: [', /tools\.yaml:1:\d+: .*not valid YAML/],
  [NOTES.replace('~/.notes', '.notes'), /tools\.yaml:7:7: .*glob must start with/],
  [NOTES.replace('cwd:', 'folder:'), /folder is not allowed here/],
  [NOTES.replace('id: notes', 'id: ../notes'), /tools\.yaml:3:5/],
  ['providers: [{ id: a }, { id: a }]', /id is given twice/],
])('a mistake in the file is named, and the other tools are still read (%#)', async (yaml, problem) => {
  const user = userWith(STORES.claude(idOf(1), '/src/shop', 'Built in'));
  user.declare(yaml);
  expect((await user.tool('tools.yaml'))?.problem).toMatch(problem);
  expect(await user.titles()).toEqual(['Built in']);
});

test.each(['', '# None yet\n', 'providers:\n'])('a file with no tools is no mistake (%#)', async (yaml) => {
  const user = userWith();
  user.declare(yaml);
  expect(await user.tool('tools.yaml')).toBeUndefined();
});

test('Cursor and CodeBuddy are shipped', async () => {
  const user = userWith({ 'my/other/x': '', 'my-shop/web.app/x': '' });
  const cwd = user.at('my-shop/web.app');
  const transcripts = `.cursor/projects/${cwd.slice(1).replace(/\W/g, '-')}/agent-transcripts`;
  const asked = (text: string) =>
    lines({ role: 'user', message: { content: [{ text: `Now\n<user_query>\n${text}\n</user_query>` }] } });
  const typed = (text: string) => ({ type: 'message', role: 'user', content: [{ text }], sessionId: 'c', cwd });
  user.write({
    [`${transcripts}/a.jsonl`]: asked('Flat'),
    [`${transcripts}/b/b.jsonl`]: asked('Nested'),
    [`${transcripts}/b/subagents/x.jsonl`]: asked('Search'),
    '.codebuddy/projects/shop/c.jsonl': lines(typed('<command-name>/model</command-name>'), typed('Mend it')),
  });

  const { sessions } = await user.look();
  expect(sessions.sort((a, b) => a.id.localeCompare(b.id))).toMatchObject([
    { agent: 'cursor', id: 'a', cwd, title: 'Flat' },
    { agent: 'cursor', id: 'b', cwd, title: 'Nested' },
    { agent: 'codebuddy', id: 'c', cwd, title: 'Mend it' },
  ]);
  expect(await user.tool('cursor')).toMatchObject({ isInstalled: true, isVerified: false });
});

test.each(['--yolo', '-p', '', 'a b', '$(id)', '../a', 'a\n'])('the id %j is never passed to a tool', (id) => {
  const { data } = userWith();
  expect(resumeCommand('codex', 'a', data)).toEqual(['codex', 'resume', 'a']);
  expect(resumeCommand('codex', id, data)).toBeUndefined();
});
