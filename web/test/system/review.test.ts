import { TestBoard } from '../../../server/test/support/board.js';
import { commit, GOOD_CHANGE, SHOP } from '../../../server/test/support/repository.js';
import { numbered } from '../../../server/test/support/review.js';
import { PLAN, STORY } from '../../../server/test/support/sample.js';
import { build, DILIGENT, move, needsPerson, scene } from '../../../server/test/support/scenes.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

const diff = () => me.page.getByRole('region', { name: 'Diff' });
const dialog = () => me.page.getByRole('dialog');
const headings = () => diff().getByRole('heading').allTextContents();
const line = (number: number, path: string) => me.button(`Comment on line ${number} of ${path}`);

async function review(board: { key: string }, id: string, client = me.sluice.owner, more = '') {
  await me.admit(client);
  await me.page.goto(`${me.sluice.url}/?view=review&board=${board.key}&card=${id}${more}`);
  await diff().waitFor();
}

test('line comments go back to the agent, only its fix is shown afterwards, and the approved card is Done', async () => {
  // A change to a test that was there before needs a person.
  const first = { ...GOOD_CHANGE, 'test/total.test.js': '', 'test/notes.txt': 'Rounds half up.\n' };
  const fix = { 'src/discount.js': GOOD_CHANGE['src/discount.js'].replace('- percent', '- Math.min(percent, 100)') };
  const steps = [
    { if: 'test -f src/discount.js', steps: build(fix) },
    { if: 'test ! -f src/discount.js', steps: build(first) },
  ];
  const board = await TestBoard.create(me.sluice, { script: [scene('dev', [...steps, move('review')]), ...DILIGENT] });
  const id = await board.card({ story: STORY, plan: { ...PLAN, verify: PLAN.verify.slice(0, 1) } });
  await me.sluice.until(id, needsPerson);
  await review(board, id);
  await expectShown(diff().getByText(/A person must approve.*total.test.js/));
  await expectShown(diff().getByRole('article', { name: 'Finding' }).getByText('Say in the name'));

  await line(1, 'src/discount.js').click();
  await me.page.keyboard.type('Over 100%? 会变成负数。');
  await me.page.keyboard.press('Control+Enter');
  await expectShown(me.button('Send back 1'));
  await me.page.getByLabel('Read src/discount.js').check();
  await me.page.getByLabel('Read test/notes.txt').check();
  await line(3, 'test/discount.test.js').click();
  await me.page.keyboard.type('Still being typed');
  await me.page.reload();
  await expectShown(me.page.getByText('2 of 4 read'));
  expect(await me.page.getByRole('textbox', { name: 'Comment' }).inputValue()).toBe('Still being typed');
  await expectAccessible(me.page);

  await line(2, 'test/discount.test.js').click();
  await me.page.keyboard.insertText('x'.repeat(20_001));
  await me.page.keyboard.press('Escape');
  await me.page.keyboard.press('r');
  await dialog().getByLabel('Note').fill('Nearly there.');
  await expectAccessible(me.page);
  await me.button('Send 3 comments').click();
  await expectShown(dialog().getByText('test/discount.test.js:2 is left out'));
  await me.button('Send 2 comments').click();
  await expectGone(dialog());
  expect(await diff().getByRole('textbox', { name: 'Comment' }).inputValue()).toHaveLength(20_001);
  await me.button('Cancel').click();
  const { runs } = await me.sluice.until(id, (card) => card.runs.length === 4 && card.attention);
  const prompt = (await me.sluice.owner.transcript(runs[2].id)).find(({ kind }) => kind === 'prompt').text;
  expect(prompt).toMatch(
    /Nearly there[^]*src\/discount.js:1, [^]*> export const discount[^]*会变成负数[^]*being typed/,
  );

  await expectShown(me.page.getByText('The branch has moved'));
  await me.page.keyboard.press('a');
  await expectShown(dialog().getByText('you have not seen it'));
  for (let reload = 0; reload < 2; reload++) {
    await me.page.reload();
    await expectShown(me.page.getByText('1 of 4 read'));
  }
  await me.button('All changes').click();
  await me.page.getByRole('menuitemcheckbox', { name: /Since I last looked/ }).click();
  await expectShown(me.page.getByText('0 of 1 read'));
  await expectShown(diff().locator('.bg-added-word').getByText('Math'));
  expect(await headings()).toEqual(['src/discount.js']);
  await expectShown(diff().getByRole('article').filter({ hasText: '会变成负数' }).getByText('outdated'));

  // Stray keys land on Cancel.
  await me.page.keyboard.press('a');
  await expectShown(dialog().getByText('You approve the whole change.'));
  await me.page.keyboard.press('Enter');
  await expectGone(dialog());
  expect((await me.sluice.owner.get(id)).attention.reason).toBe('approval');

  await me.page.setViewportSize({ width: 390, height: 780 });
  await me.button('Approve').click();
  await dialog().waitFor();
  await expectAccessible(me.page);
  await dialog()
    .getByRole('button', { name: /^Approve (?!and)/ })
    .click();
  await expectShown(diff().getByText('Done, on'));
  await me.page.keyboard.press('u');
  const { delivery } = await me.sluice.owner.get(id);
  await expectShown(me.section('Gates').getByText(`Review to Done ${delivery.commit.slice(0, 7)}`));
  expect(await me.section('Gates').innerText()).toMatch(/approval[^]*Dev to Review[^]*report[^]*story/);
});

test('a viewer reads a large change by keyboard, keeps their place while the branch moves, and cannot write', async () => {
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`many/${100 + n}.txt`, numbered(200)]));
  const board = await TestBoard.create(me.sluice, { files: { ...SHOP, 'z 价格.txt': numbered(100) } });
  const { id, worktree } = await board.cardBuilt({ ...many, 'z 价格.txt': numbered(100, { 50: 'a\u202Eb\r' }) });
  await review(board, id, await board.client('viewer'), '&file=many/130.txt');
  async function expectAtTop(path: string) {
    await me.page.waitForURL((url) => url.searchParams.get('file') === path);
    await expectGone(diff().getByText('Loading…').first());
    const [heading, list] = [await me.page.getByLabel(`Read ${path}`).boundingBox(), await diff().boundingBox()];
    expect(heading!.y - list!.y).toBeGreaterThan(0);
    expect(heading!.y - list!.y).toBeLessThan(20);
  }

  await expectAtTop('many/130.txt');
  await me.page.keyboard.press('k');
  await expectAtTop('many/129.txt');
  await me.page.keyboard.press('v');
  await expectAtTop('many/130.txt');
  await me.page.keyboard.press('s');
  await me.page.keyboard.press('j');
  await expectAtTop('many/131.txt');
  expect(await diff().locator('*').count()).toBeLessThan(1500);

  await me.page.goto(me.page.url().replace('many%2F131.txt', encodeURIComponent('z 价格.txt')));
  await expectShown(me.page.getByText('1 of 61 read'));
  await expectShown(diff().getByText('U+202E'));
  await expectShown(diff().getByText('CRLF'));
  await me.button('Show the 20 lines before').click();
  await expectShown(diff().getByText('line 27').first());
  await expectShown(me.button('Show 26 unchanged lines'));

  commit(worktree, { 'z 价格.txt': numbered(100, { 50: 'mended' }) });
  await me.page.evaluate(() => dispatchEvent(new Event('focus')));
  await expectShown(me.page.getByText('The branch has moved'));
  await expectShown(diff().getByText('U+202E'));
  await expectAccessible(me.page);
  await me.button('Show only what changed').click();
  await expectShown(diff().getByText('mended'));
  expect(await me.page.getByRole('button', { name: /^(Approve|Send back|Comment on)/ }).count()).toBe(0);

  await me.page.goto(me.page.url().replace(/since=\w+/, 'since=abcdef1'));
  await expectShown(me.page.getByText(`abcdef1 is no commit of ${id}.`));
});
