import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { deliver } from '../../../server/test/support/delivery.js';
import { feature, featureInDone, planFor, setHook, trailersOn } from '../../../server/test/support/landing.js';
import { connectForge } from '../../../server/test/support/forges/gitea.js';
import { startGitLab } from '../../../server/test/support/forges/gitlab.js';
import { git } from '../../../server/test/support/repository.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const me = new Visitor();

const group = (name: string) => me.page.getByRole('main').getByRole('region', { name, exact: true });
const row = (name: string, cardId: string) => group(name).getByRole('listitem', { name: cardId, exact: true });

test('an admin chooses squash, lands a card from its panel once a hook lets it, and is offered nothing more', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id, commit } = await featureInDone(board, 'gift');
  await me.admit();
  await me.page.goto(`${me.sluice.url}/?view=settings&board=${board.key}&page=delivery`);
  await me.page.getByRole('radio', { name: /^Squash/ }).check();
  await me.button('Save').click();
  await expectShown(me.page.getByText('Saved'));
  await expectShown(group('Receipts').getByText('BEGIN PUBLIC KEY'));
  await expectAccessible(me.page);

  await me.page.goto(`${me.sluice.url}/?board=${board.key}&card=${id}`);
  await expectShown(me.section('Delivery').getByText(`Landing squashes it into main of ${board.repo}`));
  await expectAccessible(me.page);
  setHook(join(board.repo, '.git'), 'pre-receive', 'echo Frozen until Monday >&2; exit 1');
  await me.button('Land on main').click();
  await expectShown(me.section('The delivery has stopped').getByText('Frozen until Monday'));
  await me.button('Cancel landing').click();
  await me.button('Land on main').click();
  await expectShown(me.section('The delivery has stopped'));
  setHook(join(board.repo, '.git'), 'pre-receive', 'exit 0');
  await me.button('Retry').click();

  await expectShown(me.section('Delivery').getByText('Squashed into main'));
  const landed = git(board.repo, 'rev-parse', 'main').slice(0, 7);
  expect(await me.section('Delivery').innerText()).toMatch(new RegExp(`as ${landed}[^]*on ${commit.slice(0, 7)}`));
  await expectShown(me.card('Done', id).getByText(`Landed as ${landed}`));
  await expectShown(me.section('Criteria').getByText('Fails without the change'));
  expect(await me.panel.getByRole('button', { name: /^(Land|Move|Cancel|Waive|Approve)/ }).count()).toBe(0);

  const [saved] = await Promise.all([
    me.page.waitForEvent('download'),
    me.button('Download the signed receipt').click(),
  ]);
  expect(readFileSync(await saved.path(), 'utf8')).toBe((await me.sluice.cli('card', 'receipt', id)).stdout);

  await me.page.getByRole('link', { name: 'Review 2 files' }).click();
  await expectShown(me.page.getByText(`${commit.slice(0, 7)} landed as ${landed}`));
  await expectShown(me.page.getByText('export const gift = 1;'));
  expect(await me.page.getByRole('button', { name: /^(Land|Send back|Approve|Comment on)/ }).count()).toBe(0);
});

test('a card that is approved to land waits for a checkout, lets another pass, and lands when the way is clear', async () => {
  const board = await TestBoard.create(me.sluice);
  const files = { ...feature('wrap'), '.sluice/notes.md': 'x' };
  const [waits, passes] = [
    await board.cardReviewed({ files, plan: planFor('wrap') }),
    await featureInDone(board, 'gift'),
  ];
  await board.reviewer.move(waits.id, 'done');
  const inTheWay = join(board.repo, 'src/wrap.js');
  writeFileSync(inTheWay, '// 还没提交\n');
  await me.admit(board.person);
  await me.page.goto(`${me.sluice.url}/?view=inbox&card=${waits.id}`);

  await me.button('Approve and land').click();
  await expectShown(group('A checkout is in the way').getByText('src/wrap.js'));
  expect(await group('A checkout is in the way').getByRole('button').allInnerTexts()).toEqual(['Cancel landing']);

  await me.page.keyboard.press('q');
  await expectShown(row('Waiting', waits.id).getByText('src/wrap.js'));
  await expectAccessible(me.page);
  for (const key of 'jjs') await me.page.keyboard.press(key);
  await expectShown(me.page.getByRole('dialog', { name: `Land ${passes.id}?` }).getByText(passes.commit.slice(0, 7)));
  await expectAccessible(me.page);
  await me.button('Land on main').click();
  await expectShown(row('Landed lately', passes.id));

  rmSync(inTheWay);
  // Sluice would notice by itself, some seconds later.
  await must(board.person.steer('retry', waits.id));
  await expectShown(row('Landed lately', waits.id));
  await expectGone(group('Waiting'));
  expect(trailersOn(board.repo)).toEqual([passes.id, waits.id]);

  await me.page.goto(`${me.sluice.url}/?board=${board.key}&card=${waits.id}`);
  await expectShown(me.proof('fitness').getByText('For landing'));
  expect(await me.proof('fitness').count()).toBe(2);

  await must(board.person.request(`mutation { archiveCard(cardId: "${passes.id}") { __typename } }`));
  const { stdout } = await me.sluice.cli('board', 'queue', board.key);
  expect(stdout).toMatch(new RegExp(`^${waits.id} +landed .* Landed as \\w{7}\n$`));
});

test('a viewer on a phone follows a delivery, and is shown no control', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id } = await featureInDone(board, 'gift');
  await me.page.setViewportSize({ width: 390, height: 780 });
  await me.open(board, id, await board.client('viewer'));
  await expectShown(me.section('Delivery').getByText('Proven on'));
  expect(await me.section('Delivery').getByRole('button').count()).toBe(0);

  await me.page.keyboard.press('q');
  await expectShown(row('Ready', id));
  expect(await me.page.getByRole('main').getByRole('button').count()).toBe(0);

  await must(me.sluice.owner.request(`mutation { pauseBoard(key: "${board.key}") { __typename } }`));
  await must(deliver(board.person, id));
  await expectShown(row('Waiting', id).getByText('Waiting for the board to be resumed'));
  expect(await me.page.getByRole('main').getByRole('button').count()).toBe(0);
  expect(await me.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await must(board.person.move(id, 'dev', { reason: 'Wrap it in `paper`.' }));
  await me.page.goto(`${me.sluice.url}/?board=${board.key}&card=${id}`);
  expect(await me.section('Why the card is here').innerText()).toMatch(
    /member sent it here from Done\s+Wrap it in paper\.$/,
  );
});

test('an issue is imported from a dialog, read, and started', async () => {
  const [board, forge] = await Promise.all([TestBoard.create(me.sluice), startGitLab()]);
  try {
    await forge.openIssue({ title: 'Gift wrap', body: 'Wrap it.\n\n[//]: # (a note in a definition)' });
    await must(connectForge(me.sluice.owner, board.key, { ...forge.address, token: forge.token, issuesOnly: true }));
    await me.open(board);
    await me.page.keyboard.press('c');
    await me.button('Import issues…').click();
    await me.page.getByRole('textbox', { name: 'Numbers or addresses' }).waitFor();
    await me.page.keyboard.type('1，2\n');
    await expectShown(me.page.getByText('has no issue #2'));
    await expectAccessible(me.page);

    await me.page
      .getByRole('dialog')
      .getByRole('link', { name: `${board.key}-1` })
      .click();
    await expectShown(me.panel.getByText('a note in a definition'));
    expect(await me.panel.getByRole('link', { name: 'Issue #1' }).getAttribute('href')).toBe(
      `${forge.webUrl}/-/issues/1`,
    );
    await expectAccessible(me.page);
    await me.button('Start').click();
    await expectGone(me.section('Waiting to be started'));
  } finally {
    await forge.stop();
  }
});
