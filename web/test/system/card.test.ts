import { must, TestBoard } from '../../../server/test/support/board.js';
import { expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

async function openCardPlaying(...turns: object[][]) {
  const board = await TestBoard.create(me.sluice, { script: [{ lane: 'backlog', turns }] });
  const id = await board.card();
  await me.open(board, id);
  return { id, transcript: me.panel.getByRole('log') };
}

test('a transcript grows as permissions are answered on the card', async () => {
  const { id, transcript } = await openCardPlaying([
    { say: 'I will look **first**.' },
    { run: 'sort src/total.js', ask: true },
    { run: 'echo unwanted', ask: true },
    { say: 'That is all I needed.' },
    { run: 'echo last', ask: true },
  ]);
  const request = me.section('The agent asks permission');
  await expectShown(me.card('Backlog', id).getByText('Asks permission'));
  await expectShown(transcript.getByText('I will look first.'));

  await expectShown(request.getByText('sort src/total.js'));
  await me.button('Allow').click();
  await expectShown(request.getByText('echo unwanted'));
  await me.button('Deny').click();

  await expectShown(transcript.getByText('That is all I needed.'));
  expect(await transcript.getByRole('button', { name: 'Prompt' }).getAttribute('aria-expanded')).toBe('false');
  await transcript.getByRole('button', { name: '2 commands · 1 failed' }).click();
  await transcript.getByRole('button', { name: 'sort src/total.js' }).click();
  await expectShown(transcript.getByText('export const total'));
});

test("an agent's question takes a written answer", async () => {
  const { transcript } = await openCardPlaying(
    [{ say: 'Which currency?' }],
    [{ say: 'Euros it is.' }, { run: 'echo last', ask: true }],
  );

  await expectShown(me.section('The agent asks').getByText('Which currency?'));
  await me.page.getByLabel('Answer').fill('Euros');
  await me.button('Send answer').click();

  await expectShown(transcript.getByText('Euros it is.'));
  await expectShown(me.section('Comments').getByText(/\?": Euros/));
});

test('a run can be stopped, and the card set going again', async () => {
  await openCardPlaying([{ run: 'echo last', ask: true }]);
  await expectShown(me.button('Allow'));

  await me.button('Stop').click();
  await expectGone(me.button('Allow'));
  await me.section('Stopped').getByRole('button', { name: 'Retry' }).click();

  await expectShown(me.button('Allow'));
  expect(await me.section('Runs').getByRole('listitem').count()).toBe(2);
});

test('a long transcript loads its earlier pages on request', async () => {
  const steps = Array.from({ length: 110 }, (_, step) => [{ say: `Step ${step}.` }, { write: 'a', text: '' }]);
  const script = [{ lane: 'backlog', turns: [[...steps.flat(), { run: 'echo last', ask: true }]] }];
  const board = await TestBoard.create(me.sluice, { script });
  const id = await board.card();
  await me.sluice.until(id, (card) => card.question);
  await me.open(board, id);
  const transcript = me.panel.getByRole('log');
  await expectShown(transcript.getByText('Step 109.'));
  await expectGone(transcript.getByText('Step 0.'));

  await transcript.getByRole('button', { name: 'Show earlier' }).click();

  await expectShown(transcript.getByText('Step 0.'));
});

test('hostile Markdown and HTML stay text, wherever they are written', async () => {
  const bait = `${me.sluice.url}/bait`;
  const hostile = [
    '<script>window.ran = true</script>',
    `<img src="${bait}" onerror="window.ran = true">`,
    `![pixel](${bait})`,
    '[press me](javascript:window.ran=true)',
  ].join('\n\n');
  const script = [{ lane: 'backlog', turns: [[{ say: hostile }, { run: 'echo last', ask: true }]] }];
  const board = await TestBoard.create(me.sluice, { script });
  const id = await board.card({ title: '<img src=bait>', description: hostile, story: { user_value: hostile } });
  const fetched: string[] = [];
  me.page.on('request', (request) => fetched.push(request.url()));
  await me.open(board, id);
  await expectShown(me.button('Allow'));
  await me.page.getByRole('textbox', { name: 'Comment' }).fill(hostile);
  await me.button('Comment').click();

  const comment = me.section('Comments').getByRole('article');
  for (const place of [me.section('Description'), me.section('Story'), comment, me.panel.getByRole('log')]) {
    await expectShown(place.getByText('<script>window.ran = true</script>'));
    await expectShown(place.getByText('[image: pixel]'));
  }
  expect(await me.panel.locator('img, script, a').count()).toBe(0);
  expect(await me.page.evaluate(() => 'ran' in window)).toBe(false);
  expect(fetched.filter((url) => url.includes('bait') || !url.startsWith(me.sluice.url))).toEqual([]);
});

test("another client's comment appears on the open card", async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card();
  await me.open(board, id);
  await expectShown(me.section('Comments'));

  await must(board.person.update(id, { comment: 'Finance agrees.' }));

  await expectShown(me.section('Comments').getByText('Finance agrees.'));
});

test('an unfinished story with keys of its own reads as prose', async () => {
  const board = await TestBoard.create(me.sluice);
  const story = { acceptance_criteria: [{ text: 'No id yet' }], open_points: { tax_rule: ['Ask finance'] } };
  await me.open(board, await board.card({ story }));

  await me.button('More details').click();

  const text = await me.section('Story').innerText();
  expect(text).toMatch(/No id yet.*Open points.*Tax rule.*Ask finance/s);
  expect(text).not.toMatch(/[{}"]/);
});
