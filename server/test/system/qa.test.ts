import { once } from 'node:events';
import { rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import which from 'which';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { browse, CART_CARD, scriptWithQa, TRY_A_DISCOUNT, webShop } from '../support/preview.js';
import { move, needsPerson, scene } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';
import { processesStartedBy } from './started-by.js';

const SECRET = 'a-secret-of-the-shop';
// Not this machine's PATH, where the doctor would find its user's own agents.
const sluice = new Sluice({ PATH: `${dirname(process.execPath)}:/usr/bin:/bin` });
const chromium = (sluice.env.SLUICE_CHROMIUM = join(sluice.folder, 'browser'));
const installChromium = () => symlinkSync(which.sync('chromium'), chromium);

beforeAll(() => {
  installChromium();
  return sluice.up();
});
afterAll(() => sluice.remove());

const runsOf = ({ runs }) => runs.map(({ specialist, state }) => `${specialist} ${state}`);
const isOver = (card) => card.attention || card.lane === 'done';

/** The text of a run's transcript, one entry after another. */
async function transcriptOf(runId) {
  const rows = await sluice.sql('SELECT data FROM "TranscriptEntry" WHERE "runId" = $1 ORDER BY seq', [runId]);
  return JSON.stringify(rows).replaceAll('\\"', '"');
}

async function shopWith(script, files, executor = 'sandbox') {
  const board = await TestBoard.create(sluice, { script, files, executor });
  const operation = `mutation ($key: String!, $value: String!) {
    setSecret(boardId: $key, name: "SHOP_KEY", value: $value) { ... on Refusal { code message } } }`;
  await must(sluice.owner.request(operation, { key: board.key, value: SECRET }));
  return board;
}

test('in the sandbox, QA drives the preview and nothing else, and the reviewer hears what it saw', async () => {
  const visits = [];
  const elsewhere = createServer(({ url }, response) => response.end(String(visits.push(url)))).unref();
  await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
  const away = `http://127.0.0.1:${elsewhere.address().port}/`;
  const script = scriptWithQa([
    { run: 'echo "My port is $PORT."' },
    browse(...TRY_A_DISCOUNT),
    browse({ do: 'press', on: '#percent', value: '0' }, { do: 'click', on: 'input, button' }),
    browse({ do: 'open', value: away }),
    browse({ do: 'open', value: '/away' }),
    move('done'),
    { say: 'The discount works.' },
  ]);
  const board = await shopWith(script, webShop({}, { 'away.txt': away }));
  const card = await sluice.until(await board.card(CART_CARD), isOver);

  expect(runsOf(card).slice(0, 3)).toEqual(['dev-executor finished', 'qa-frontend finished', 'review-guard finished']);
  const [seen, reviewed] = await Promise.all([1, 2].map((run) => transcriptOf(card.runs[run].id)));
  const port = /My port is (\d+)/.exec(seen)[1];
  for (const words of [
    `Attached as ${card.id}.a1: 10% off gives 18.00`,
    'heading "Your cart"',
    'Console: No coupons for',
    'GET /coupons: 404',
    'Step 2 (click)',
    'The browser goes nowhere else',
    `http://localhost:${port}/away`,
    `GET ${away}: blocked by Sluice`,
    'Only review-guard moves the card on',
  ])
    expect(seen).toContain(words);
  for (const words of ['/ at 1280x800: 10% off gives 18.00', 'GET /coupons: 404', 'The discount works.'])
    expect(reviewed).toContain(words);
  expect(seen + reviewed).not.toContain(SECRET);
  expect(visits).toEqual([]);

  expect((await sluice.cli('card', 'screenshots', card.id, '--json')).json).toMatchObject([
    { caption: '10% off gives 18.00', commit: card.delivery.commit, by: 'qa-frontend', stale: null },
  ]);
  const image = await fetch(`${sluice.url}/api/artifacts/${card.id}.a1`, { headers: sluice.owner.headers });
  expect(Buffer.from(await image.arrayBuffer()).readUInt32BE(16)).toBe(1280);
  expect(processesStartedBy(sluice).filter((line) => /chromium|driver\.js|serve\.js/.test(line))).toEqual([]);
});

test('without Chromium a person is told, and after a retry a preview that fails is told with its output', async () => {
  const failOnce = `mkdir ${sluice.shared}/crashed && echo "No database for $SHOP_KEY" && exit 3; echo Compiling; sleep 99`;
  const script = scriptWithQa([browse(), browse(), move('blocked', 'The preview does not start.')]);
  const board = await shopWith(script, webShop({ preview: failOnce, preview_timeout_seconds: 2 }), 'host');
  rmSync(chromium);
  const { id, attention, runs } = await sluice.until(await board.card(CART_CARD), needsPerson);
  expect(attention).toEqual({ reason: 'run_failed', message: expect.stringContaining('Install Chromium') });
  expect(runsOf({ runs })).toEqual(['dev-executor finished', 'qa-frontend machine_fault']);

  const { findings } = (await sluice.cli('doctor', '--json')).json;
  expect(findings.find(({ check }) => check === 'chromium')).toMatchObject({
    state: 'failed',
    message: expect.stringContaining(board.key),
  });

  installChromium();
  await must(board.person.steer('retry', id));
  const card = await sluice.until(id, ({ lane }) => lane === 'blocked');
  expect(card.runs[2].specialist).toBe('qa-frontend');
  await sluice.until(id, needsPerson);
  const seen = await transcriptOf(card.runs[2].id);
  expect(seen).toMatch(/No database for [^]*Exit code 3[^]*did not listen on \$PORT [^]*Compiling/);
  expect(seen).not.toContain(SECRET);
  expect(processesStartedBy(sluice).filter((line) => /chromium|driver\.js|sleep 99/.test(line))).toEqual([]);
});

test('a question frees its slot and survives a restart, and a message interrupts another card’s run', async () => {
  const latch = await Latch.create();
  const ask = { call: 'ask_person', with: { question: 'Round up or down?', choices: ['Up', 'Down'] } };
  const write = (to) => ({ call: 'message_card', with: { to, text: 'I am renaming total().' } });
  const board = await TestBoard.create(sluice, { script: [], maxRuns: 2 });
  await board.addScriptedAgent([
    { title: 'Listens', ...scene('backlog', [{ run: latch.command }], [write(`${board.key}-2`), ask]) },
    { title: 'Talks', ...scene('dev', [write(`${board.key.toLowerCase()}-1`), ask], [move('blocked', 'Over.')]) },
  ]);
  const listens = await board.card({ title: 'Listens' });
  await latch.reached();
  const talks = await board.card({ ...CART_CARD, title: 'Talks' });
  await Promise.all([listens, talks].map((id) => sluice.until(id, ({ question }) => question)));
  expect(await sluice.sql('SELECT id FROM "Run" WHERE "holdsSlot" AND "boardKey" = $1', [board.key])).toEqual([]);

  await sluice.stop();
  await sluice.up();
  const { question, history } = await sluice.owner.get(talks);
  expect(question.text).toBe('Round up or down?');
  expect(history.map(({ text }) => text)).toContain(
    `dev-executor wrote to the agent of ${listens}: I am renaming total().`,
  );
  expect(await transcriptOf(`${listens}.1`)).toMatch(
    /no person's orders[^]*renaming total[^]*may not use message_card/,
  );

  await must(sluice.owner.answer(talks, 'Down'));
  await sluice.until(talks, (card) => card.question && card.runs.at(-1).state === 'running');
  await must(sluice.owner.answer(talks, 'Still down'));
  await sluice.until(talks, ({ lane, attention }) => lane === 'blocked' && attention);
  expect(await transcriptOf(`${talks}.2`)).toMatch(
    /was cut short[^]*A person answers your question: Down[^]*Still down/,
  );
  expect((await sluice.owner.get(listens)).attention.reason).toBe('question');
  expect(sluice.errors).toBe('');
});
