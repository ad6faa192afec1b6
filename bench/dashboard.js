// Times the dashboard of a board with a year of history: counting it, the queries, and the page in Chromium.
import { chromium } from 'playwright-core';
import which from 'which';
import { must, TestBoard } from '../server/test/support/board.js';
import { busyYear, LONG_FILES } from '../server/test/support/busy-year.js';
import { GraphqlClient } from '../server/test/support/clients.js';
import { storePast } from '../server/test/support/past.js';
import { SHOP } from '../server/test/support/repository.js';
import { STORY } from '../server/test/support/sample.js';
import { CARDS_BEHIND, counted, DASHBOARD, HOT_SPOTS } from '../server/test/support/dashboard.js';
import { Sluice } from '../server/test/support/sluice.js';
import { measure, median, report, sources } from './measure.js';

const CARDS = 50_000;
const AT_ONCE = 1000;
const ROUNDS = 9;
const TARGET = '300 ms';

const LISTS = [
  ...['fitness', 'budgets', 'gates', 'flaky', 'first_pass', 'flow', 'cycle_time', 'bounces', 'cost'].map((figure) => ({
    figure,
  })),
  { figure: 'flow', name: 'done' },
];

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const ms = (time) => `${time.toFixed(0)} ms`;

/** On a server of its own, which it restarts. */
export async function benchDashboard() {
  const sluice = await Sluice.start();
  try {
    await timeDashboard(sluice);
  } finally {
    await sluice.remove();
  }
}

async function timeDashboard(sluice) {
  const board = await boardWithAYear(sluice);
  report(`counting the history of ${CARDS} cards`, `${((await timed(() => counted(board))) / 1000).toFixed(0)} s`);
  await sluice.sql('VACUUM ANALYZE');

  // That restarts Postgres too, so only the system's cache of files is warm.
  await sluice.stop();
  await sluice.up();
  const client = new GraphqlClient(sluice.url, board.person.token);
  const ask = (query, more) => must(client.request(query, { key: board.key, range: '52w', ...more }));
  await must(client.request('{ me { id } }'));
  report('the first reading after a restart, 52 weeks', ms(await timed(() => ask(DASHBOARD))), TARGET);
  report('the first reading of hot spots, 1,000 files', ms(await timed(() => ask(HOT_SPOTS))), TARGET);
  for (const list of LISTS) {
    const what = `the first list of cards, 52 weeks: ${Object.values(list).join(' ')}`;
    report(what, ms(await timed(() => ask(CARDS_BEHIND, list))), TARGET);
  }
  for (const range of ['30d', '52w']) {
    const load = () => Promise.all([ask(DASHBOARD, { range }), ask(HOT_SPOTS, { range })]);
    report(`the whole dashboard, ${range}`, await measure(1, load, { seconds: 2, warmUp: 0 }), TARGET);
  }
  for (let n = 0; n < 50; n++) await must(client.create(board.key, { title: 'Timing', story: STORY }));
  report('a reading with 50 cards to count first, 52 weeks', ms(await timed(() => ask(DASHBOARD))), TARGET);
  await inBrowser(sluice, board);
}

async function boardWithAYear(sluice) {
  const budgets = { default_max_lines: 400, include_roots: ['src'], extensions: ['.js'] };
  const long = Object.fromEntries(LONG_FILES.map((path) => [path, '//\n'.repeat(390)]));
  const files = { ...SHOP, ...sources(1000), ...long, 'fitness/file_budgets.json': JSON.stringify(budgets) };
  const board = await TestBoard.create(sluice, { files });
  await board.card({ story: STORY });
  const cards = [];
  for (const card of busyYear(CARDS)) {
    if (cards.push(card) === AT_ONCE) await storePast(sluice, board, cards.splice(0));
  }
  await sluice.sql('ANALYZE');
  return board;
}

async function inBrowser(sluice, { key }) {
  const browser = await chromium.launch({ executablePath: await which('chromium') });
  try {
    const context = await browser.newContext({ viewport: { width: 1920, height: 1080 } });
    const { url } = await sluice.owner.request('mutation { createSignInLink { ... on SignInLink { url } } }');
    await (await context.newPage()).goto(url);
    const rounds = [];
    while (rounds.length < ROUNDS) {
      const page = await browser.newPage({ storageState: await context.storageState() });
      await page.goto(`${sluice.url}/?view=inbox&board=${key}`, { waitUntil: 'networkidle' });
      // A quiet network may come before the app has started, and it would then put its own address back.
      await page.getByRole('heading', { name: 'Inbox' }).waitFor();
      const charts = await page.evaluate(follow, [
        `/?view=dashboard&board=${key}&range=52w`,
        '[aria-label="Budget hot spots"] li',
      ]);
      const list = await page.evaluate(follow, [`/?view=dashboard&board=${key}&range=52w&figure=gates`, 'aside li']);
      rounds.push({ charts, list });
      await page.close();
    }
    report(
      'the open app shows 52 weeks, its code not yet fetched',
      `p50 ${ms(median(rounds.map(({ charts }) => charts)))}`,
      TARGET,
    );
    report('and then a list of cards', `p50 ${ms(median(rounds.map(({ list }) => list)))}`, TARGET);
  } finally {
    await browser.close();
  }
}

/** Runs in the page. Goes to the address as a link would, and returns when a frame that holds the selector is drawn. */
function follow([address, selector]) {
  const { document, history, dispatchEvent, Event, MutationObserver, requestAnimationFrame } = globalThis;
  const began = performance.now();
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    });
    observer.observe(document, { subtree: true, childList: true });
    history.pushState(null, '', address);
    dispatchEvent(new Event('popstate'));
  });
}
