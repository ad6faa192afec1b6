import { Webhook } from 'standardwebhooks';
import { TestBoard } from '../../../server/test/support/board.js';
import { answering, Receiver } from '../../../server/test/support/receiver.js';
import { expectAccessible, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

test('an admin adds a webhook, tests it, reads why a message failed, and sends it again', async () => {
  const { page, sluice } = visitor;
  const [board, receiver] = [await TestBoard.create(sluice), await Receiver.start()];
  await visitor.admit();
  await page.goto(`${sluice.url}/?view=settings&board=${board.key}&page=webhooks`);
  await expectShown(page.getByText('No webhooks yet.'));

  await visitor.button('Add webhook').click();
  await page.getByLabel('URL', { exact: true }).fill(receiver.url);
  await page.getByLabel('Name', { exact: true }).fill('发布');
  await page.getByLabel('Events', { exact: true }).selectOption('Choose…');
  await page.getByLabel('card.created').check();
  await visitor.button('Save webhook').click();
  await expectShown(page.getByRole('alert').getByText('127.0.0.1 is a loopback address.'));
  await expectAccessible(page);
  await page.getByLabel('Allow private addresses').check();
  await visitor.button('Save webhook').click();
  const secret = await page.getByText(/^whsec_/).innerText();
  await visitor.button('Done').click();

  await visitor.button('Test 发布').click();
  await expectShown(page.getByText('The test was taken.'));
  const { body, headers } = await receiver.request(1);
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'webhook.test' });

  receiver.answer = answering(410, '<b>No such hook</b>');
  await board.card();
  const gone = await receiver.request(2);
  await visitor.button('Refresh').click();
  await page.getByRole('button', { name: /card\.created.*410 Gone/ }).click();
  await expectShown(page.getByText('<b>No such hook</b>'));
  await expectAccessible(page);

  receiver.answer = answering(200);
  await visitor.button('Redeliver').click();
  await expectShown(page.getByText('It answered 200.'));
  expect((await receiver.request(3)).id).toBe(gone.id);
  await expectShown(page.getByText('Off', { exact: true }));

  await visitor.button('More for 发布').click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await visitor.button('Remove').click();
  await expectShown(page.getByText('No webhooks yet.'));
});
