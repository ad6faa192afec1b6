import { TestBoard } from '../../../server/test/support/board.js';
import { startGitHub } from '../../../server/test/support/forges/github.js';
import { git } from '../../../server/test/support/repository.js';
import { expectAccessible, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

test('an admin connects a forge, sets up its webhook, sees a failing poll, and disconnects', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const hub = await startGitHub({ from: board.repo });
  const [dialog, address] = [page.getByRole('dialog'), `${sluice.url}/?view=settings&board=${board.key}&page=forge`];
  try {
    git(board.repo, 'remote', 'add', 'origin', hub.cloneUrl);
    await visitor.admit();
    await page.goto(address);
    await visitor.button('Connect a forge').click();
    await dialog.getByLabel('Kind').selectOption('github');
    await dialog.getByLabel('Token', { exact: true }).fill('not-the-token');
    await page.keyboard.press('Enter');
    await expectShown(dialog.getByText('wrong, expired or revoked'));
    expect(await dialog.getByLabel('Repository', { exact: true }).inputValue()).toBe('team/shop');
    await expectAccessible(page);
    await dialog.getByLabel('Token', { exact: true }).fill(hub.token);
    await page.keyboard.press('Enter');
    await expectShown(page.getByRole('link', { name: 'team/shop' }));
    expect(await page.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain(hub.token);

    await visitor.button('Set up by hand').click();
    await visitor.button('Make secret').click();
    const secret = await dialog.getByText(/^whsec_/).textContent();
    await expectAccessible(page);
    await visitor.button('Done').click();
    await visitor.button('Create webhook').click();
    await expectShown(page.getByText('Created on the forge.'));
    expect(hub.hooks).toMatchObject([{ secret }]);

    hub.outage = 502;
    await page.getByLabel('Import label', { exact: true }).fill('待办');
    await page.keyboard.press('Enter');
    await expectShown(page.getByText('GitHub answered 502'));
    await expectAccessible(page);

    const viewer = await visitor.another();
    await viewer.admit(await board.client('viewer'));
    await viewer.page.goto(address);
    await expectShown(viewer.page.getByText('待办'));
    expect(await viewer.page.getByRole('main').getByRole('button').count()).toBe(0);
    await viewer.page.keyboard.press('q');
    await expectShown(viewer.page.getByText('Pull requests and CI may be out of date'));
    await viewer.page.close();

    await visitor.button('Disconnect').click();
    await dialog.getByRole('button', { name: 'Disconnect' }).click();
    await expectShown(page.getByText('No forge is connected.'));
  } finally {
    await hub.stop();
  }
});
