// Times a large board: the query that the web app loads it with, and then the web app itself, in Chromium.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import which from 'which';
import { must } from '../server/test/support/board.js';
import { STORY } from '../server/test/support/sample.js';
import { largeBoard } from './large-board.js';
import { measure, median, report } from './measure.js';

const ROUNDS = 9;
/** Longer than any rest that the page takes before it asks for more. */
const SETTLING_MS = 1200;
const SCREEN = { width: 1920, height: 1080 };

export const LANES = `query ($key: String!) { board(key: $key) { cursor paused queue labels lanes { id name count wipLimit
  page(first: 25) { nextCursor cards { id title lane rank version priority labels archived paused activity
    assignee { id name } attention { needsPerson } } } } } }`;

const kilobytes = (bytes, digits = 0) => `${(bytes / 1000).toFixed(digits)} KB`;
const p50 = (rounds, figure) => median(rounds.map((round) => round[figure]));

export async function benchBoardQuery(sluice) {
  const me = () => must(sluice.owner.request('{ me { id } }'));
  report('reference: the query `me`', await measure(1, me, { seconds: 2 }));
  for (const size of [5_000, 50_000]) {
    const { key } = await largeBoard(sluice, size);
    const load = () => must(sluice.owner.request(LANES, { key }));
    const bytes = Buffer.byteLength(JSON.stringify(await load()));
    const figures = await measure(1, load, { seconds: 2 });
    report(`board query, ${size} cards, ${kilobytes(bytes)}`, figures, 'p50 45 ms, 100 KB');
  }
}

export async function benchBrowser(sluice) {
  const board = await largeBoard(sluice, 5_000);
  const browser = await chromium.launch({ executablePath: await which('chromium') });
  try {
    const first = await browser.newPage();
    const { url } = await sluice.owner.request('mutation { createSignInLink { ... on SignInLink { url } } }');
    await first.goto(url);
    const storageState = await first.context().storageState();
    await first.close();
    const newPage = () => browser.newPage({ storageState, viewport: SCREEN });
    const address = `${sluice.url}/?board=${board.key}`;

    const visits = [];
    while (visits.length < ROUNDS) visits.push(await visit(await newPage(), `${sluice.url}/healthz`, address));
    const [plain, wire] = [p50(visits, 'script'), p50(visits, 'scriptOnWire')];
    report('reference: Chromium loads /healthz', `p50 ${p50(visits, 'reference').toFixed(0)} ms`);
    report('browser shows a board of 5,000, empty cache', `p50 ${p50(visits, 'shown').toFixed(0)} ms`, '750 ms');
    report('its DOM nodes', `${p50(visits, 'nodes')}, of which ${p50(visits, 'elements')} elements`, '3,000');
    report('its script', `${kilobytes(plain)}, ${kilobytes(wire)} on the wire`, '600 KB');

    const page = await newPage();
    const traffic = await countBytes(page);
    await page.goto(address);
    for (const [what, fields] of [
      ['title', (title) => ({ title })],
      ['title and story', (title) => ({ title, story: { ...STORY, title } })],
    ]) {
      const edits = await edit(page, traffic, board, fields);
      const figures = `p50 ${p50(edits, 'shown').toFixed(0)} ms, ${kilobytes(p50(edits, 'bytes'), 1)}`;
      report('reference: the answer to the edit', `p50 ${p50(edits, 'answered').toFixed(0)} ms`);
      report(`an edit of ${what} reaches another browser`, figures, '100 ms, 2 KB');
    }
  } finally {
    await browser.close();
  }
}

/** Runs in the page. `shownAt` is when the first frame in which a card's tile holds this text has been drawn. */
function watchFor(text) {
  const { document, MutationObserver, requestAnimationFrame } = globalThis;
  globalThis.shownAt = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (![...document.querySelectorAll('[data-tile]')].some((tile) => tile.textContent.includes(text))) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  });
}

/** Runs in the page. */
function weigh() {
  const { document } = globalThis;
  const scripts = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'));
  const sum = (sizes) => sizes.reduce((a, b) => a + b, 0);
  const inline = sum([...document.scripts].map(({ text }) => text.length));
  let nodes = 0;
  for (const walker = document.createTreeWalker(document); walker.nextNode();) nodes++;
  return {
    nodes,
    elements: document.querySelectorAll('*').length,
    script: inline + sum(scripts.map(({ decodedBodySize }) => decodedBodySize)),
    scriptOnWire: inline + sum(scripts.map(({ transferSize }) => transferSize)),
  };
}

async function visit(page, bare, address) {
  await page.goto(bare);
  const reference = await page.evaluate("performance.getEntriesByType('navigation')[0].duration");
  await page.addInitScript(watchFor, '');
  await page.goto(address);
  const shown = await page.evaluate('shownAt');
  await sleep(SETTLING_MS);
  const weights = await page.evaluate(weigh);
  await page.close();
  return { reference, shown, ...weights };
}

async function edit(page, traffic, board, fields) {
  const id = await page.locator('[data-tile]').first().getAttribute('id');
  const origin = await page.evaluate('performance.timeOrigin');
  await sleep(SETTLING_MS);

  const edits = [];
  while (edits.length < ROUNDS) {
    const title = `Apply a discount code at the checkout, take ${edits.length}`;
    await page.evaluate(watchFor, title);
    traffic.bytes = 0;
    const began = Date.now();
    await must(board.person.update(id, fields(title)));
    const answered = Date.now() - began;
    const shown = origin + (await page.evaluate('shownAt')) - began;
    await sleep(SETTLING_MS);
    edits.push({ answered, shown, bytes: traffic.bytes });
  }
  return edits;
}

/** Both ways: the socket's messages, and HTTP's headers and bodies. */
async function countBytes(page) {
  const traffic = { bytes: 0 };
  const add = (text = '') => (traffic.bytes += Buffer.byteLength(text));
  const network = await page.context().newCDPSession(page);
  network.on('Network.webSocketFrameSent', ({ response }) => add(response.payloadData));
  network.on('Network.webSocketFrameReceived', ({ response }) => add(response.payloadData));
  network.on('Network.requestWillBeSent', ({ request }) => add(request.postData));
  network.on('Network.requestWillBeSentExtraInfo', ({ headers }) => {
    for (const [name, value] of Object.entries(headers)) add(`${name}: ${value}\r\n`);
  });
  network.on('Network.loadingFinished', ({ encodedDataLength }) => (traffic.bytes += encodedDataLength));
  await network.send('Network.enable');
  return traffic;
}
