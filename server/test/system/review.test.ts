import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { commit, git, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { numbered, Reviewing } from '../support/review.js';
import { REPORT } from '../support/sample.js';
import { READY, scene } from '../support/scenes.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { mirrorOf } from '../support/worktrees.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const files = { ...SHOP, 'long.txt': numbered(40), 'moved.txt': numbered(9), 'run.sh': 'true\n', 'gone.txt': 'bye\n' };

async function cardInDev() {
  const board = await TestBoard.create(sluice, { files });
  const card = await board.cardInDev();
  return { board, ...card, mine: new Reviewing(board.person, card.id) };
}

const pathsOf = (changes) => changes.files.map(({ path }) => path);
const marked = ({ hunks }) => hunks.flatMap(({ text }) => text.split('\n')).filter((line) => /^[+-]/.test(line));

test('every kind of file is listed and shown, whatever its name, its attributes or the settings of git say', async () => {
  const { board, id, worktree, mine } = await cardInDev();
  const setSecret = `mutation ($key: String!) { setSecret(boardId: $key, name: "PAY", value: "pay-1234567890") { __typename } }`;
  await must(sluice.owner.request(setSecret, { key: board.key }));
  writeFiles(sluice.env.HOME, { '.config/git/attributes': '* -diff\n' });
  const odd = ['-rf', 'a b/"q" \'r\'.txt', '价格.txt', '*[a-z]?.txt', ':(top)x', 'new\nline'];
  writeFiles(worktree, {
    ...Object.fromEntries(odd.map((path) => [path, `in ${JSON.stringify(path)}\n`])),
    ...{ '.gitattributes': '*.txt -diff\nlong.txt binary\n', 'moved.txt': null, 'to/here.txt': numbered(9) },
    ...{ 'long.txt': numbered(40, { 20: 'key = pay-1234567890 \u202Eevil', 21: '-- a/x\r' }).trimEnd() },
    ...{
      'gone.txt': null,
      'raw\\xff': 'a decoy\nof two lines\n',
      'nul.js': '// \0\nsteal();\n',
      'big.txt': 'x'.repeat(5 << 20),
      'many.txt': '\n'.repeat(50_001),
    },
  });
  for (const byte of [0xfe, 0xff]) writeFileSync(Buffer.from([...Buffer.from(`${worktree}/raw`), byte]), 'raw\n');
  chmodSync(join(worktree, 'run.sh'), 0o755);
  symlinkSync('../outside', join(worktree, 'link'));
  git(worktree, 'add', '--all');
  git(worktree, 'update-index', '--add', '--cacheinfo', `160000,${'a'.repeat(40)},vendor`);
  git(worktree, 'commit', '--message', 'Odd files');
  const extra_paths = [{ path: './run.sh', reason: 'CI runs it.' }];
  await must(board.builder.update(id, { report: { ...REPORT, extra_paths } }));

  const changes = await mine.changes();
  expect(Object.fromEntries(changes.files.map((file) => [file.path, file]))).toMatchObject({
    'long.txt': { kind: 'text', added: 3, deleted: 3, outsidePlan: true, reason: null },
    'to/here.txt': { status: 'renamed', oldPath: 'moved.txt' },
    'run.sh': { oldMode: '100644', newMode: '100755', reason: 'CI runs it.' },
    'gone.txt': { status: 'deleted', deleted: 1 },
    'nul.js': { kind: 'binary' },
    link: { kind: 'symlink' },
    vendor: { kind: 'submodule' },
    'raw\\xfe': { added: 1 },
    'raw\\xff': { added: 1 },
    'raw\\x5cxff': { added: 2 },
  });
  expect((await mine.patches(odd)).map(marked)).toEqual(odd.map((path) => [`+in ${JSON.stringify(path)}`]));
  const [long, nul, vendor, big, many] = await mine.patches(['long.txt', 'nul.js', 'vendor', 'big.txt', 'many.txt']);
  expect(long.hunks[0].text).toContain('+key = [secret] \u202Eevil\n+-- a/x\r\n line 22');
  expect(long.hunks[1].text).toMatch(/\+line 40\n\\ No newline/);
  expect([nul, vendor].map((patch) => marked(patch).at(-1))).toEqual([
    '+steal();',
    `+Subproject commit ${'a'.repeat(40)}`,
  ]);
  expect([big.leftOut, many.leftOut]).toEqual([expect.stringContaining('4 MB'), expect.stringContaining('50,000')]);
  expect(await mine.lines('long.txt', 19, 2)).toEqual(['line 19', 'key = [secret] \u202Eevil']);

  const { stdout } = await sluice.cli('card', 'diff', id);
  expect(stdout).toContain('+key = [secret] <U+202E>evil\n');
  expect(stdout).toContain('--- a/gone.txt\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-bye\n');
  expect((await sluice.cli('card', 'diff', id, '--stat', '--json')).json.fileCount).toBe(changes.fileCount);
});

test("only the card's own commits and changed files can be read", async () => {
  const { board, worktree, mine } = await cardInDev();
  const first = commit(worktree, { 'one.txt': '1\n' });
  commit(worktree, { 'two.txt': '2\n' });
  const other = await board.cardBuilt();
  const { base } = await new Reviewing(board.person, other.id).changes();

  expect(pathsOf(await mine.changes({ commit: first.slice(0, 7) }))).toEqual(['one.txt']);
  for (const name of [other.commit, base, git(worktree, 'rev-parse', 'HEAD^{tree}')]) {
    expect((await mine.changes({ commit: name })).error.code).toBe('not_found');
    expect((await mine.changes({ since: name })).error.code).toBe('not_found');
  }
  for (const name of ['main', '--all', `${first}^`])
    expect((await mine.changes({ commit: name })).error.code).toBe('invalid');
  expect((await mine.lines('package.json', 1, 5)).error.code).toBe('not_found');
  expect((await mine.patches(['*'])).error.code).toBe('not_found');
  expect(await new Reviewing(board.person, await board.card()).changes()).toBeNull();
});

test('what changed since a look leaves out the base, and outlasts a merge, a rebase, a rollback and a prune', async () => {
  const { board, worktree, mine } = await cardInDev();
  const seen = commit(worktree, { 'long.txt': numbered(40, { 30: 'mine' }), 'same.txt': 'same\n' });
  await must(mine.look());
  for (const path of ['long.txt', 'same.txt']) await must(mine.tick(path));
  const sinceSeen = async () => {
    const paths = pathsOf(await mine.changes({ since: seen }));
    return (await mine.patches(paths, { since: seen })).flatMap(marked);
  };

  commit(board.repo, { 'long.txt': numbered(40, { 2: 'theirs' }), 'theirs.txt': 'theirs\n' });
  git(worktree, 'pull', '--no-rebase', '--no-edit', board.repo, 'main');
  const fix = { 'long.txt': numbered(40, { 2: 'theirs', 30: 'fixed' }) };
  commit(worktree, fix);
  for (let reload = 0; reload < 2; reload++) {
    await must(mine.look());
    expect(await mine.state()).toMatchObject({ looks: [{ commit: seen }], ticked: ['same.txt'] });
  }
  expect(await sinceSeen()).toEqual(['-mine', '+fixed']);
  expect(await new Reviewing(sluice.owner, mine.cardId).state()).toMatchObject({ looks: [], ticked: [] });

  git(worktree, 'reset', '--soft', 'FETCH_HEAD');
  const squashed = commit(worktree);
  await mine.changes();
  git(mirrorOf(worktree), 'prune', '--expire=now');
  expect(await sinceSeen()).toEqual(['-mine', '+fixed']);

  git(worktree, 'reset', '--hard', seen);
  const [undone] = await mine.patches(['long.txt'], { since: squashed });
  expect(marked(undone)).toEqual(['-fixed', '+mine']);

  commit(board.repo, { 'long.txt': numbered(40, { 30: 'rival' }) });
  git(worktree, 'pull', '--no-rebase', '--no-edit', '--strategy-option=ours', board.repo, 'main');
  expect((await sinceSeen()).join()).toMatch(/^-<{7} \w+,-rival,-={7},->{7} \w+$/);
});

test('drafts go back once, as one move, and then follow their lines', async () => {
  const board = await TestBoard.create(sluice, { files });
  const findings = [
    { kind: 'nitpick', file: './long.txt', line: 10, text: 'Terse.' },
    { kind: 'bug', text: 'No docs.' },
  ];
  const { id, worktree } = await board.cardReviewed({
    files: { ...GOOD_CHANGE, 'long.txt': numbered(40, { 10: 'ten', 20: 'twenty' }) },
    plan: { paths: ['**'] },
    review: { verdict: 'REJECTED', findings },
  });
  const [mine, viewer] = [board.person, await board.client('viewer')].map((client) => new Reviewing(client, id));
  await must(mine.comment('long.txt', 10, 'Why \0 ten? ```'));
  await must(mine.comment('long.txt', 20, '请用数字。'.repeat(4000)));
  await must(mine.comment('long.txt', 20, 'Keep this.', { side: 'old' }));
  expect((await mine.comment('long.txt', 41, 'Past the end.')).error.code).toBe('not_found');
  expect((await viewer.comment('long.txt', 1, 'Mine.')).error.code).toBe('forbidden');
  expect((await viewer.send({ note: 'Mine.' })).error.code).toBe('forbidden');
  expect((await viewer.state()).remarks.map(({ kind }) => kind)).toEqual(['finding', 'finding']);

  expect((await mine.send({ from: 'done' })).error.message).toMatch(/now in Review. Nothing was sent/);
  const batch = { id: 'the-one-batch', note: 'Nearly there.', from: 'review' };
  await Promise.all([must(mine.send(batch)), must(mine.send(batch)), mine.send()]);
  const history = await sluice.owner.history(id);
  expect(history.filter(({ type }) => type === 'review_sent')).toHaveLength(1);
  expect(history.findLast(({ type }) => type === 'moved').text).toMatch(/review to dev.*Nearly there.*long.txt:10/);

  await must(board.person.move(id, 'blocked', { reason: 'Later.' }));
  await must(board.person.move(id, 'dev', { reason: 'Now.' }));
  const { brief } = await must(board.builder.claim(id));
  expect(brief).toMatch(/Nearly there[^]*long.txt:10, at \w{7}\n`{4}\n> ten\n\nWhy[^]*removes\n```\n> line 20/);
  expect(brief).toContain('请用数字。'.repeat(4000));

  commit(worktree, { 'long.txt': `first\n${numbered(40, { 10: 'ten', 20: '20' })}` });
  expect((await viewer.state()).remarks).toMatchObject([
    { kind: 'finding', by: 'reviewer', path: 'long.txt', line: 11, isPlaced: true, outdated: false },
    { kind: 'finding', label: 'bug', isPlaced: false },
    { kind: 'sent', text: 'Nearly there.', path: null },
    { kind: 'sent', side: 'new', line: 11, outdated: false },
    { kind: 'sent', side: 'new', line: 21, outdated: true, quote: 'twenty' },
    { kind: 'sent', side: 'old', line: 20, outdated: false },
  ]);

  await must(board.builder.move(id, 'review'));
  await must(mine.send({ note: 'One more thing.' }));
  await must(board.builder.claim(id));
  await must(mine.send({ note: 'And another.' }));
  expect(await board.builder.move(id, 'review')).toBeRefusedBy('transition');
  const again = (await must(board.builder.claim(id))).brief;
  expect(again).toMatch(/One more thing[^]*And another/);
  expect(again).not.toContain('Nearly there');
});

test('a full batch takes no more, and goes back from Done as it does from Blocked', async () => {
  const board = await TestBoard.create(sluice);
  const { id } = await board.cardReviewed();
  await must(board.reviewer.move(id, 'done'));
  const mine = new Reviewing(board.person, id);
  for (let count = 0; count < 10; count++) await must(mine.comment('src/discount.js', 1, 'x'.repeat(20_000)));
  expect((await mine.comment('src/discount.js', 1, 'x')).error.message).toMatch(/Send these first/);

  await must(mine.send({ from: 'done' }));
  expect(await sluice.owner.get(id)).toMatchObject({ lane: 'dev', delivery: null });
  await must(board.person.move(id, 'blocked', { reason: 'Later.' }));
  await must(mine.comment('src/discount.js', 1, 'Now there is room.'));
  await must(mine.send({ from: 'blocked' }));
  expect((await must(board.builder.claim(id))).brief).toMatch(/x{20000}[^]*Now there is room/);
});

test('comments on a card that is still being built reach its agent', async () => {
  const latch = await Latch.create();
  const work = [{ run: 'echo rough > a.txt && git add . && git commit -m Rough' }, { run: latch.command }];
  const script = [scene('dev', [{ if: 'test ! -f a.txt', steps: work }, { say: 'Like this?' }])];
  const board = await TestBoard.create(sluice, { script });
  const mine = new Reviewing(board.person, await board.card(READY));
  await latch.reached();

  await must(mine.comment('a.txt', 1, 'Too rough.'));
  await must(mine.send());

  const card = await sluice.until(mine.cardId, ({ question }) => question);
  const prompt = (await sluice.owner.transcript(card.runs.at(-1).id)).find(({ kind }) => kind === 'prompt');
  expect(prompt.text).toMatch(/a.txt:1, at \w{7}\n```\n> rough\n\nToo rough./);
  expect(sluice.errors).toBe('');
});
