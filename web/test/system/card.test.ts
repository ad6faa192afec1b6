import { must, TestBoard } from '../../../server/test/support/board.js';
import { STORY } from '../../../server/test/support/sample.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

let board: TestBoard;
beforeAll(async () => {
  board = await TestBoard.create(me.sluice);
});

const yaml = () => me.panel.getByRole('textbox', { name: 'Card as YAML' });
const problems = () => me.panel.getByRole('list', { name: 'Problems' });

async function retype(line: string, text: string) {
  await yaml().getByText(line).first().click();
  for (const key of ['End', 'Shift+Home']) await me.page.keyboard.press(key);
  await me.page.keyboard.insertText(text);
}

test("the editor shows errors in place, keeps its draft, and saves beside someone else's change", async () => {
  const { id } = await board.cardInDev();
  await me.open(board, id);
  await expectShown(me.section('Gates'));
  await me.page.keyboard.press('e');
  await expectShown(me.panel.getByText('The story is frozen from Dev on.'));

  await retype('priority: medium', 'priority: soon');
  await expectShown(problems().getByRole('button', { name: /^3:1 priority must be one of: urgent/ }));
  expect((await yaml().locator('.cm-lintRange-error').allInnerTexts()).join('')).toBe('priority: soon');
  await expectAccessible(me.page);
  await me.button('Save').click();
  await expectShown(me.panel.getByRole('alert').getByText('Not saved'));

  await me.page.reload();
  await retype('priority: soon', 'priority: high');
  await expectGone(problems());
  await must(board.person.update(id, { title: 'Their title' }));
  await must(me.sluice.owner.steer('stop', id));
  await me.page.keyboard.press('Control+Enter');

  await expectShown(me.button('Priority: High'));
  expect(await board.person.get(id)).toMatchObject({ title: 'Their title', priority: 'high' });
});

test('when two people change the same value, each way of editing shows both and overwrites neither', async () => {
  const id = await board.card({ title: 'Discounts', story: STORY });
  const side = (name: string) => me.panel.getByRole('figure', { name });
  await me.open(board, id);
  await me.button('Edit').click();
  await retype('user_value:', 'user_value: 顾客先看到折后价');
  await must(board.person.update(id, { labels: ['tax'], story: { ...STORY, user_value: 'Fewer refunds' } }));

  await expectShown(side('Theirs').getByText('Fewer refunds'));
  await expectShown(side('Mine').getByText('顾客先看到折后价'));
  await expectAccessible(me.page);
  await me.button('Save').click();
  await expectShown(me.panel.getByText('Choose a side first'));
  await me.button('Keep mine').click();
  await me.button('Save').click();
  await expectGone(yaml());
  expect(await board.person.get(id)).toMatchObject({ labels: ['tax'], story: { user_value: '顾客先看到折后价' } });

  await me.button('Discounts').click();
  await me.panel.getByLabel('Title').fill('My title');
  await must(board.person.update(id, { title: 'Their title' }));
  await me.page.keyboard.press('Enter');
  await expectShown(side('Theirs').getByText('Their title'));
  expect((await board.person.get(id)).title).toBe('Their title');
  await me.button('Keep mine').click();
  await expectShown(me.panel.getByRole('heading', { name: 'My title' }));
});

test("on a phone, the panel's top row keeps the card's id on one line", async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card();
  await me.page.setViewportSize({ width: 360, height: 780 });
  await me.open(board, id);
  await expectShown(me.panel.getByRole('link', { name: 'Workbench' }));

  expect((await me.panel.getByText(id, { exact: true }).first().boundingBox())!.height).toBeLessThan(20);
});

test('properties are edited in place, and a card is paused, archived and restored', async () => {
  const id = await board.card({ labels: ['old'] });
  async function pick(menu: string, item: string) {
    await me.panel.getByRole('button', { name: menu }).click();
    await me.page.getByRole('menu').getByText(item, { exact: true }).click();
  }
  await me.open(board, id);

  await pick('Priority', 'Urgent');
  await expectShown(me.button('Priority: Urgent'));
  await pick('Assignee', 'member');
  await expectShown(me.button('Assignee: member'));
  await me.button('Remove the label old').click();
  await expectGone(me.button('Remove the label old'));
  await me.button('Add a label').click();
  await me.page.keyboard.type('结账\n');
  await expectShown(me.button('Remove the label 结账'));

  await pick('More actions', 'Pause');
  await me.panel.getByRole('button', { name: 'Resume' }).click();
  await expectGone(me.panel.getByText('Paused.'));
  await pick('More actions', 'Archive');
  await expectShown(me.panel.getByText('Archived.'));
  await me.panel.getByRole('button', { name: 'Restore' }).click();
  await expectShown(me.button('Priority: Urgent'));
});

test("a mention is picked by keyboard, but never by an input method's Enter, and older comments can be reached", async () => {
  const [id, reviewer] = [await board.card(), await board.client('member', '评审员')];
  for (let count = 1; count <= 21; count++) await must(reviewer.update(id, { comment: `Note ${count}.` }));
  await me.open(board, id);
  await me.tab('Comments');
  const box = me.panel.getByRole('textbox', { name: 'Comment' });
  await box.pressSequentially('**Please** @');
  await expectAccessible(me.page);

  const inputMethod = await me.page.context().newCDPSession(me.page);
  await inputMethod.send('Input.imeSetComposition', { text: '评', selectionStart: 1, selectionEnd: 1 });
  await expectShown(me.page.getByRole('option', { name: '评审员', selected: true }));
  await inputMethod.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await inputMethod.send('Input.insertText', { text: '评' });
  expect(await box.inputValue()).toBe('**Please** @评');
  await me.page.keyboard.press('Enter');
  await me.page.keyboard.type('look');
  await me.page.keyboard.press('Control+Enter');

  const newest = me.section('Comments').getByRole('article').first();
  await expectShown(newest.getByText('Please @评审员 look'));
  expect(await newest.getByRole('mark').innerText()).toBe('@评审员');
  expect(await reviewer.request('{ inbox { mentions { cardId } } }')).toEqual({ mentions: [{ cardId: id }] });
  await expectGone(me.panel.getByText('Note 1.'));
  await me.button('Show earlier').click();
  await expectShown(me.section('Comments').getByText('Note 1.'));
  expect(me.page.url()).toContain('tab=comments');
});

test('hostile Markdown and HTML stay text, load nothing and hang nothing, wherever they are written', async () => {
  const bait = `${me.sluice.url}/bait`;
  const hostile = [
    '<script>window.ran = true</script>',
    `<img src="${bait}" onerror="window.ran = true">`,
    `![pixel](${bait}) [press me](javascript:window.ran=true)`,
  ].join('\n\n');
  const heavy = [
    '>'.repeat(30_000),
    '*a **a '.repeat(50_000),
    `${'|a'.repeat(9000)}\n${'|-'.repeat(9000)}`,
    '!['.repeat(400_000),
  ];
  // A fence ends a piece, so that the hostile text is parsed and not shown plain with its heavy neighbour.
  const apart = '\n```\ncode\n```\n';
  const script = [
    { lane: 'backlog', turns: [[{ say: [...heavy, hostile].join(apart) }, { run: 'echo last', ask: true }]] },
  ];
  const scripted = await TestBoard.create(me.sluice, { script });
  const story = { user_value: hostile, out_of_scope: Array(50_000).fill('*a*') };
  const id = await scripted.card({ title: '<img src=bait>', description: [hostile, ...heavy].join(apart), story });
  await must(scripted.person.update(id, { comment: hostile }));
  const fetched: string[] = [];
  me.page.on('request', (request) => fetched.push(request.url()));
  await me.open(scripted, id);

  const places = {
    Story: [me.section('Description'), me.section('Story')],
    Comments: [me.section('Comments')],
    Runs: [me.panel.getByRole('log')],
  };
  for (const [tab, sections] of Object.entries(places)) {
    await me.tab(tab);
    for (const place of sections) {
      await expectShown(place.getByText('<script>window.ran = true</script>'));
      await expectShown(place.getByText('[image: pixel]'));
      expect(await place.locator('img, script, a').count()).toBe(0);
    }
    expect(await me.panel.locator('*').count()).toBeLessThan(5000);
  }
  expect(await me.page.evaluate(() => 'ran' in window)).toBe(false);
  expect(fetched.filter((url) => url.includes('bait') || !url.startsWith(me.sluice.url))).toEqual([]);
});

test('an unfinished story with keys of its own reads as prose', async () => {
  const story = { acceptance_criteria: [{ text: 'No id yet' }], open_points: { tax_rule: ['Ask finance'] } };
  await me.open(board, await board.card({ story }));

  await me.button('More details').click();

  const text = await me.section('Story').innerText();
  expect(text).toMatch(/No id yet.*Open points.*Tax rule.*Ask finance/s);
  expect(text).not.toMatch(/[{}"]/);
});
