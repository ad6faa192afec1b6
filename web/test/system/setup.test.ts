import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { omit } from 'es-toolkit';
import which from 'which';
import { TestBoard } from '../../../server/test/support/board.js';
import { GraphqlClient } from '../../../server/test/support/clients.js';
import { Latch } from '../../../server/test/support/latch.js';
import { calling, refusing, Replies } from '../../../server/test/support/own-agent.js';
import { createRepository, git, SHOP } from '../../../server/test/support/repository.js';
import { SAMPLE } from '../../../server/test/support/sample.js';
import { DILIGENT, READY, scene } from '../../../server/test/support/scenes.js';
import { ROOT, scratchFolder, writeFiles } from '../../../server/test/support/scratch.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const scratch = scratchFolder();
function folder(path: string) {
  mkdirSync(join(scratch, path), { recursive: true });
  return join(scratch, path);
}

// The doctor starts any agent on the PATH, so this one holds none. At first it holds no sandbox either.
const provide = (name: string) => symlinkSync(which.sync(name), join(folder('bin'), name));
['node', 'npm', 'git', 'sh', 'bash', 'env', 'du'].forEach(provide);
const me = new Visitor({ env: { PATH: folder('bin'), INIT_CWD: folder('code/sluice') } });
afterAll(() => rmSync(scratch, { recursive: true }));

const field = (name: string) => me.page.getByLabel(name, { exact: true });
const link = (name: string) => me.page.getByRole('link', { name, exact: true });
const expectText = (text: string | RegExp) => expectShown(me.page.getByText(text).first());
const openPage = (name: string) =>
  me.page.getByRole('navigation', { name: 'Settings' }).getByText(name, { exact: true }).click();

async function createBoard(repo: string) {
  await field('Or a path or URL').fill(repo);
  await me.button('Create board').click();
}

/** Tests a wrong key and then a right one, and saves that. */
async function chooseModel() {
  const model = new Replies();
  await model.start();
  await me.button('Choose model').click();
  await field('Endpoint').fill(model.url);
  await field('Model').fill('m1');
  await field('Key').fill('wrong');
  model.give(refusing(401, 'No such key.'));
  await me.button('Test').click();
  await expectText(/No such key.*Check the key/);
  await expectAccessible(me.page);
  await field('Key').fill('right');
  model.give(calling(['plan', { steps: [{ content: 'Say hello' }] }]));
  await me.button('Test').click();
  await expectText('It answers, and calls tools.');
  await me.button('Save').click();
  await expectShown(me.page.getByRole('radio', { name: /^Sluice's own agent.*m1/, checked: true }));
  await model.stop();
}

test('from an empty install, a first card goes from an idea to Done', async () => {
  const [latch, ran] = [await Latch.create(), join(scratch, 'ran')];
  const scripts = { test: `echo > ${ran} && ${latch.command} && node test/all.js` };
  const files = { ...omit(SHOP, ['fitness/tests.md']), 'package.json': JSON.stringify({ type: 'module', scripts }) };
  createRepository(folder('code/shop'), files);
  createRepository(folder('code/notes'), { 'docs/notes.txt': '' });
  git(folder('empty'), 'init');
  writeFiles(scratch, { 'script.yaml': JSON.stringify(DILIGENT) });
  const agent = [process.execPath, join(ROOT, 'server/dist/agent/scripted/main.js'), join(scratch, 'script.yaml')];
  await me.sluice.cli('agent', 'add', 'diligent', '--', ...agent);
  await me.signIn();

  await expectText('Install bubblewrap');
  await me.page.getByRole('radio', { name: /^shop/ }).check();
  await expectText('SHOP-1');
  expect(await me.button('Create board').isDisabled()).toBe(true);
  await expectAccessible(me.page);
  await me.page.getByRole('checkbox', { name: /Run on the host/ }).check();
  const flaws = {
    bin: 'is not a git repository',
    empty: 'has no commits yet',
    'code/shop/src': 'is inside the repository',
  };
  for (const [path, flaw] of Object.entries(flaws)) {
    await createBoard(folder(path));
    await expectText(flaw);
  }
  await createBoard(folder('code/shop'));

  await expectText(/^npm (run )?test/);
  expect(existsSync(ran)).toBe(false);
  await me.button('Try them now').click();
  await latch.reached();
  await me.page.reload();
  await expectText('You need not wait');
  await me.button('Use these checks').click();

  await expectShown(me.page.getByRole('radio', { name: /^diligent/, checked: true }));
  await expectShown(me.button('Install Gemini CLI'));
  await me.button('Check that it starts').click();
  await expectText('starts on the host');
  await expectAccessible(me.page);
  latch.open();
  await me.page.goBack();
  await expectText('They passed on a clean checkout');
  await expectAccessible(me.page);
  await me.page.goForward();
  await me.button('Continue').click();

  await field('Title').fill(SAMPLE.title);
  await me.page.reload();
  await expectText('a reported cost of $75');
  await expectAccessible(me.page);
  await me.button('Create card and start').click();
  await expectShown(me.panel.getByText(SAMPLE.title).first());
  await me.card('Done', 'SHOP-1').waitFor({ timeout: 90_000 });
});

test('a board with no checks and no agent leads to the pages that mend that', async () => {
  const repo = createRepository(folder('other/shop'), { 'docs/notes.txt': '' });
  await me.admit();
  await me.page.goto(`${me.sluice.url}/?view=new-board`);
  await expectShown(me.button('Look again'));
  provide('bwrap');
  await me.button('Look again').click();
  await expectGone(me.button('Look again'));
  await field('Key').fill('shop');
  await createBoard(repo);
  await expectText('The board SHOP already exists');
  await field('Key').clear();
  await me.button('Create board').click();

  await link('Skip for now').click();
  await chooseModel();
  await me.page.getByRole('radio', { name: /None for now/ }).check();
  await me.button('Continue').click();
  await field('Title').fill('整理笔记');
  await me.button('Create card').click();
  await link('Choose an agent').click();
  expect(await field('Commands run').inputValue()).toBe('sandbox');
  await me.page.goBack();

  await link('Set up checks').click();
  await field('Test command').fill('echo "no: $((1 + 1))" && false');
  await me.button('Try them now').click();
  await expectText('no: 2');
  await expectAccessible(me.page);
  await field('Test command').fill('test -f docs/notes.txt');
  await expectGone(me.page.getByText('They failed'));
  await me.button('Use these checks').click();
  await expectShown(me.page.getByRole('region', { name: 'In force' }).getByText('test -f docs/notes.txt'));
});

test("an admin goes through the settings without undoing another's, and a viewer only reads", async () => {
  const turn = [
    { spend: { tokens: 12_345 } },
    { run: 'git status', ask: true },
    { run: 'git push', ask: true },
    { say: 'Which discount?' },
  ];
  const board = await TestBoard.create(me.sluice, {
    script: [scene('dev', turn)],
    // The shared one needs programs that this PATH lacks.
    ownProcess: true,
    settings: { permissions: { allow: ['run git status'] } },
  });
  const id = await board.card(READY);
  await me.sluice.until(id, (card) => card.attention);
  await me.open(board);
  await link('Settings').click();
  async function saveAfterAnother(...change: string[]) {
    expect(await me.sluice.cli('board', 'set', board.key, ...change)).toMatchObject({ code: 0 });
    await me.button('Save').click();
    await expectText(/^Saved$/);
    await expectAccessible(me.page);
  }

  await field('Runs at once').fill('7');
  await expectShown(me.page.getByRole('region', { name: 'Worktrees' }).getByText(id));
  await saveAfterAnother('model=theirs');
  // A live run's usage is stored with its lease, and nobody is told.
  while (!(await me.sluice.owner.get(id, 'usage { tokens }')).usage.tokens);
  await openPage('Budgets');
  await expectText('12.3K tokens · cost unknown');
  await field('A day: Dollars').fill('40');
  await saveAfterAnother('budgets.day.tokens=500000');
  await openPage('Permissions');
  await field('Deny').fill('run npm publish\n');
  await saveAfterAnother('permissions.ask=[run make]');
  await field('Command').fill('npm publish');
  await me.button('Ask').click();
  await expectText(/^Denied$/);
  expect(await me.sluice.owner.request(`{ board(key: "${board.key}") { maxRuns settings } }`)).toEqual({
    maxRuns: 7,
    settings: {
      model: 'theirs',
      budgets: { day: { usd: 40, tokens: 500_000 } },
      permissions: { allow: ['run git status'], ask: ['run make'], deny: ['run npm publish'] },
    },
  });

  await openPage('Audit log');
  const entries = me.page.getByRole('main').getByRole('listitem');
  await entries.first().getByText('git push').click();
  await expectAccessible(me.page);
  await field('Decision').selectOption('Allowed');
  await expectShown(entries.first().getByText('git status'));
  await me.sluice.sql(
    `INSERT INTO "AuditEntry" ("boardKey", "cardId", at, data)
    SELECT "boardKey", "cardId", at, data FROM "AuditEntry", generate_series(1, 51) WHERE "cardId" = $1`,
    [id],
  );
  await me.page.reload();
  await me.button('Older').click();
  await expectShown(me.button('Newest'));
  expect(await entries.allTextContents()).toEqual(Array(2).fill(expect.stringContaining('git status')));
  await field('Card').fill('99');
  await field('Card').press('Enter');
  await expectText('Nothing matches');

  await openPage('Secrets');
  await me.button('Add secret').click();
  await field('Name').fill('NPM_TOKEN');
  await field('Value').fill('not-to-be-seen');
  await expectAccessible(me.page);
  await me.button('Save secret').click();
  await me.button('Remove NPM_TOKEN').click();
  expect(await me.page.content()).not.toContain('not-to-be-seen');
  await me.button('Remove').click();
  await expectText('No secrets yet');

  await openPage('Agents');
  await me.button('Add agent').click();
  await field('Id').fill('mute');
  await field('Command').fill('env');
  await me.button('Add').click();
  await me.button('Run the doctor').click();
  await expectText('Check that its command speaks ACP');
  await expectAccessible(me.page);
  await me.button('Remove mute').click();
  await me.button('Remove').click();
  await expectGone(me.button('Remove mute'));

  await me.open(
    board,
    undefined,
    new GraphqlClient(me.sluice.url, await me.sluice.token('viewer', { board: board.key })),
  );
  await link('Settings').click();
  for (const [page, fact] of Object.entries({
    General: id,
    Checks: 'node test/all.js',
    Budgets: '500,000',
    Permissions: 'run make',
  })) {
    await openPage(page);
    await expectText(fact);
    expect(await me.page.getByRole('main').locator('button, input, select, textarea').count()).toBe(0);
  }
});

test('the sample starts with one click, and a second makes no more of it', async () => {
  await me.signIn();
  for (let press = 0; press < 2; press++) {
    await me.page.goto(`${me.sluice.url}/?view=new-board`);
    await me.button('Run the sample').click();
    await expectText('Free shipping over $50');
  }
  await me.sluice.until('DEMO-1', (card) => card.story);
  expect((await me.sluice.cli('card', 'list', 'DEMO', '--json')).json).toHaveLength(3);
});
