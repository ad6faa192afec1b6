import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { readingOf } from '../../src/infra/sessions/reading.js';
import { uploadSchema } from '../../src/protocol/sessions/upload.js';
import { digest } from '../../src/protocol/text.js';
import { writeFiles } from '../support/scratch.js';
import { claudeRow, idOf, lines, STARTED, STORES } from '../support/session-stores.js';
import { userWith } from './user.js';

const [ID, SHOP] = [idOf(1), '/src/my-shop'];
const claudeFile = (id: string) => `.claude/projects/-src-my-shop/${id}.jsonl`;
const claudeSession = (...rows: object[]) => ({ [claudeFile(ID)]: lines(...rows) });
const said = (content: unknown, more = {}) => claudeRow(ID, SHOP, content, more);

describe.each(Object.keys(STORES))('%s', (agent) => {
  const files: Record<string, string> = STORES[agent](ID, SHOP, 'Add\ndiscounts');
  const [path, text] = Object.entries(files).at(-1)!;

  test.each([
    ['as it is written', text],
    ['with a byte order mark, CRLF and blank lines', `\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`],
    ['while its last line is being written', `${text}{"type":"user","mess`],
    ['with zeros for its end', `${text.trimEnd()}\0\0\0`],
  ])('is read %s', async (_, variant) => {
    const user = userWith(files, { [path]: variant });
    expect((await user.look()).sessions).toEqual([
      {
        ...{ agent, id: ID, cwd: SHOP, title: 'Add discounts', firstPrompt: 'Add\ndiscounts' },
        branch: agent === 'gemini' ? null : 'work',
        startedAt: Math.min(Date.parse(STARTED), Math.round(statSync(user.at(path)).mtimeMs)),
        updatedAt: Math.round(statSync(user.at(path)).mtimeMs),
      },
    ]);
  });

  test('skips and counts a file that is truncated, empty or unknown, each time', async () => {
    const bad = [text.slice(0, text.indexOf('discounts')), '', '{"hello":"user"}\n[]\nnull\n', '\x89PNG\r\n'];
    const user = userWith(files, ...bad.map((content, n) => ({ [path.replace('.jsonl', `${n}.jsonl`)]: content })));
    for (let look = 0; look < 2; look++) expect(await user.tool(agent)).toMatchObject({ sessions: 1, skipped: 4 });
  });

  test("leaves out, and does not count, what ran in a card's worktree or the data folder", async () => {
    const user = userWith(STORES[agent](ID, '/other/repos/SHOP-a1B2c3/worktrees/SHOP-1', 'Work on the card'));
    user.write(STORES[agent](idOf(2), join(user.data, 'probe'), 'Say hello'));
    expect(await user.tool(agent)).toMatchObject({ sessions: 0, skipped: 0 });
  });
});

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR', 'elsewhere/.claude'],
  ['codex', 'CODEX_HOME', 'elsewhere/.codex'],
  ['gemini', 'GEMINI_CLI_HOME', 'elsewhere'],
  ['qwen', 'QWEN_HOME', 'elsewhere/.qwen'],
])("%s's store is where %s says", async (agent, name, folder) => {
  const user = userWith(STORES[agent](ID, SHOP, 'At home'));
  writeFiles(user.at('elsewhere'), STORES[agent](ID, SHOP, 'Elsewhere'));
  expect(await user.titles({ [name]: user.at(folder) })).toEqual(['Elsewhere']);
  expect(await user.titles({ [name]: '' })).toEqual(['At home']);
});

describe('the title', () => {
  const command = said('<command-name>/review</command-name>\n<command-args>12</command-args>');
  const image = { type: 'image', source: { data: 'A'.repeat(300_000) } };

  test.each([
    ['is no echo of a command', [said('Caveat', { isMeta: true }), command, said('Mend it')], ['Mend it']],
    ['is no reminder', [said('<system-reminder>Be brief</system-reminder>\nMend it')], ['Mend it']],
    ["may be the person's own markup or path", [said('<div>/etc</div> is wrong')], ['<div>/etc</div> is wrong']],
    ['is found behind a pasted image', [said([image, { type: 'text', text: 'Mend this' }])], ['Mend this']],
    ["is the tool's own", [said('Mend it'), { type: 'ai-title', aiTitle: 'Totals' }], ['Totals']],
    ["is the person's before the model's", [said('Mend it'), { customTitle: 'Mine' }, { aiTitle: 'Totals' }], ['Mine']],
    ['is the command, if that was all and was answered', [command, { type: 'assistant' }], ['/review 12']],
    ['is absent if nothing was asked', [command], []],
    ['cannot drive a terminal', [said('\u001B[2JMend\u0007 it')], ['Mend it']],
    ['is not sought past the head', [said('Mend it'), image, { customTitle: 'Late' }], ['Mend it']],
  ])('%s', async (_, rows, titles) => {
    expect(await userWith(claudeSession(...rows)).titles()).toEqual(titles);
  });

  test("follows Codex's index, though the session's file has not changed", async () => {
    const user = userWith(STORES.codex(ID, SHOP, 'Mend it'));
    expect(await user.titles()).toEqual(['Mend it']);
    user.write({ '.codex/session_index.jsonl': lines({ id: ID, thread_name: 'Old' }, { id: ID, thread_name: 'New' }) });
    expect(await user.titles()).toEqual(['New']);
  });

  test.each([
    ['gemini', { $set: { summary: 'Totals' } }],
    ['qwen', { type: 'system', subtype: 'custom_title', systemPayload: { customTitle: 'Totals' } }],
  ])("is %s's own", async (agent, row) => {
    const files: Record<string, string> = STORES[agent](ID, SHOP, 'Mend it');
    const [path, text] = Object.entries(files).at(-1)!;
    expect(await userWith(files, { [path]: text + lines(row) }).titles()).toEqual(['Totals']);
  });
});

test("a sub-agent's file is neither listed nor counted", async () => {
  const { sessions, tools } = await userWith(claudeSession(said('Search', { isSidechain: true })), {
    [`.claude/projects/-src-my-shop/${ID}/subagents/agent-1.jsonl`]: lines(said('Search')),
    '.codex/sessions/1.jsonl': lines({ type: 'session_meta', payload: { id: ID, source: { subagent: 'review' } } }),
    '.gemini/tmp/shop/chats/session-1.jsonl': lines({ sessionId: ID, kind: 'subagent' }),
  }).look();
  expect(sessions).toEqual([]);
  expect(tools.filter(({ skipped }) => skipped > 0)).toEqual([]);
});

test("an older Gemini's session is one value, in a folder that is named by a hash", async () => {
  const messages = ['/model', 'Mend it'].map((content) => ({ type: 'user', content }));
  const user = userWith({
    '.gemini/projects.json': JSON.stringify({ projects: { [SHOP]: 'my-shop' } }),
    [`.gemini/tmp/${digest(SHOP)}/chats/session-1.json`]: JSON.stringify({ sessionId: ID, messages }, null, 2),
  });
  expect((await user.look()).sessions).toMatchObject([{ id: ID, cwd: SHOP, title: 'Mend it' }]);
});

test('of two files of one session the newer counts, and the newest session is first', async () => {
  const user = userWith(...['/a', '/b'].map((cwd) => STORES.claude(ID, cwd, cwd + '.')), STORES.qwen(ID, '/c', 'C'));
  utimesSync(user.at(`.claude/projects/-a/${ID}.jsonl`), 2000, 2000);
  utimesSync(user.at(`.claude/projects/-b/${ID}.jsonl`), 1000, 1000);
  expect((await user.look()).sessions.map(({ cwd }) => cwd)).toEqual(['/c', '/a']);
});

test('a FIFO, a cycle of links and a store that cannot be read stop nothing else', async () => {
  const user = userWith(STORES.claude(ID, SHOP, 'One'), STORES.codex(ID, SHOP, 'Two'), { '.qwen/x': '' });
  const fifos = [claudeFile(idOf(2)), '.codex/session_index.jsonl', '.local/share/opencode/opencode.db'];
  mkdirSync(user.at('.local/share/opencode'), { recursive: true });
  execFileSync('mkfifo', fifos.map(user.at));
  symlinkSync('..', user.at('.codex/sessions/2027/up'));
  symlinkSync('self', user.at('.claude/projects/self'));
  symlinkSync('projects', user.at('.qwen/projects'));

  expect(await user.titles()).toEqual(['One', 'Two']);
  expect(await user.tool('claude')).toMatchObject({ skipped: 2, problem: null });
  expect((await user.tool('qwen'))?.problem).toMatch(/ELOOP.*\.qwen\/projects/);
});

describe('the cache', () => {
  const cacheOf = ({ data }: { data: string }) => join(data, 'sessions/cache/claude.jsonl');

  test('stands in for a file, good or bad, until its time or its size changes', async () => {
    const user = userWith();
    const good = (id: string, prompt: string) => lines(claudeRow(id, SHOP, prompt));
    const titlesWith = (prompt: string, second: string, time: number) => {
      user.write({ [claudeFile(ID)]: good(ID, prompt), [claudeFile(idOf(2))]: second });
      for (const id of [ID, idOf(2)]) utimesSync(user.at(claudeFile(id)), time, time);
      return user.titles();
    };
    const other = good(idOf(2), 'Other');
    expect(await titlesWith('One', ' '.repeat(other.length), 1000)).toEqual(['One']);
    expect(await titlesWith('Two', other, 1000)).toEqual(['One']);
    expect(await titlesWith('Two', other, 1001)).toEqual(['Other', 'Two']);
    expect(await titlesWith('Three', other, 1001)).toEqual(['Other', 'Three']);
  });

  test('is private, whole after many writers, and keeps nothing of a session that was deleted', async () => {
    const user = userWith(STORES.claude(ID, SHOP, 'A secret'));
    expect(await Promise.all([1, 2, 3].map(() => user.titles()))).toEqual(Array(3).fill(['A secret']));
    expect(readdirSync(join(cacheOf(user), '..'))).toEqual(['_declarations.jsonl', 'claude.jsonl']);
    expect([cacheOf(user), user.data].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
    expect(readFileSync(cacheOf(user), 'utf8')).toContain('A secret');

    user.write({ [claudeFile(ID)]: null });
    await user.look();
    expect(readFileSync(cacheOf(user), 'utf8')).not.toContain('A secret');
  });

  test('is done without if it is damaged, or cannot be written', async () => {
    const user = userWith(STORES.claude(ID, SHOP, 'One'));
    await user.look();
    const [heading, batch] = readFileSync(cacheOf(user), 'utf8').split('\n');
    for (const damaged of [batch.slice(0, 40), '[null, 1]']) {
      writeFiles(user.data, { 'sessions/cache/claude.jsonl': `${heading}\n${damaged}\n` });
      expect(await user.titles()).toEqual(['One']);
    }
    renameSync(join(user.data, 'sessions'), join(user.data, 'old'));
    writeFiles(user.data, { sessions: '' });
    expect(await user.titles()).toEqual(['One']);
  });
});

test('whatever a store says, what is listed is something that a server takes', () => {
  const unit = fc.constantFrom('a', ' ', '\0', '\n', '\u001B', '😀', '\ud83d');
  const text = fc.oneof(fc.constant('id'), fc.string({ unit }), fc.string({ unit, minLength: 190, maxLength: 400 }));
  const times = { startedAt: fc.jsonValue({ maxDepth: 1 }), updatedAt: fc.double() };
  const claims = fc.record({ id: text, cwd: text, title: text, firstPrompt: text, branch: text, ...times });
  fc.assert(
    fc.property(claims, (claimed) => {
      const session = readingOf('claude', claimed);
      if (typeof session === 'string') return;
      expect(uploadSchema.problems({ machine: 'laptop', sessions: [session] })).toEqual([]);
      expect(session.title.length <= 200 && session.title.isWellFormed()).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
