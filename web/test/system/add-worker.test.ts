import { expectAccessible, expectShown, Visitor } from '../support/visitor.js';

const me = new Visitor();

test('the workers page says how to add one, and copies the command', async () => {
  await me.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await me.admit();
  await me.page.goto(`${me.sluice.url}/?view=settings&page=workers`);
  const ways = me.page.getByRole('region', { name: 'Add a worker' });
  await expectShown(ways.getByText('This Sluice works alone.'));

  await ways.getByRole('listitem', { name: 'Over SSH' }).getByRole('button', { name: 'Copy' }).click();

  await expectShown(me.button('Copied'));
  expect(await me.page.evaluate('navigator.clipboard.readText()')).toBe('sluice worker ssh');
  await expectAccessible(me.page);
});
