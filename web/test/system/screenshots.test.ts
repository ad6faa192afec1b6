import { must, TestBoard } from '../../../server/test/support/board.js';
import { browse, CART_CARD, scriptWithQa, TRY_A_DISCOUNT, webShop } from '../../../server/test/support/preview.js';
import { commit } from '../../../server/test/support/repository.js';
import { scene } from '../../../server/test/support/scenes.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

test('QA’s screenshots are a gallery, which can be enlarged and walked, until a new commit makes them stale', async () => {
  const onPhone = [
    { do: 'viewport', value: '390x844' },
    { do: 'screenshot', value: 'On a <b>phone</b>' },
  ];
  // The reviewer does nothing, so the card stays in Review.
  const script = scriptWithQa([browse(...TRY_A_DISCOUNT, ...onPhone)]).toSpliced(2, 0, scene('review'));
  const board = await TestBoard.create(me.sluice, { script, files: webShop() });
  const id = await board.card(CART_CARD);
  await me.sluice.until(id, ({ attention }) => attention);
  await me.open(board, id);

  const gallery = me.section('Screenshots');
  await expectShown(gallery.getByText('/ at 390x844'));
  await expectGone(gallery.getByText('Stale'));
  await expectAccessible(me.page);
  await gallery.getByRole('button', { name: '10% off gives 18.00' }).press('Enter');
  const dialog = me.page.getByRole('dialog');
  await expectShown(dialog.getByText('GET /coupons: 404'));
  await expectAccessible(me.page);
  await me.page.keyboard.press('ArrowRight');
  const image = dialog.getByRole('img', { name: 'On a <b>phone</b>' });
  expect(await image.evaluate((one: HTMLImageElement) => one.decode().then(() => one.naturalWidth))).toBe(390);
  await me.page.keyboard.press('Escape');
  await expectGone(dialog);
  await expectShown(gallery);

  commit((await must(board.person.claim(id))).worktree, { 'src/cart.css': '' });
  await me.page.reload();
  await expectShown(gallery.getByText('Stale').nth(1));
});

test('a question’s choice is answered at one click, from the inbox', async () => {
  const ask = { call: 'ask_person', with: { question: 'Round which way?', choices: ['Up', 'To the nearest cent'] } };
  const board = await TestBoard.create(me.sluice, { script: [scene('backlog', [ask])] });
  const id = await board.card();
  await me.admit();
  await me.page.goto(`${me.sluice.url}/?view=inbox`);
  await me.page.getByText('Round which way?').click();
  await expectShown(me.button('Up'));
  await expectAccessible(me.page);
  await me.button('To the nearest cent').click();

  await expectGone(me.button('Up'));
  expect(await me.sluice.owner.history(id)).toContainEqual(
    expect.objectContaining({ text: 'owner commented: To "Round which way?": To the nearest cent' }),
  );
});
