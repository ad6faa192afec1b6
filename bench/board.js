// Times a large board: the query that the web app loads it with, and then the web app itself, in Chromium.
import { setTimeout as sleep } from 'node:timers/promises';
import { must } from '../server/test/support/board.js';
import { STORY } from '../server/test/support/sample.js';
import { timeToShow, watchFor, weigh, withBrowser } from './browser.js';
import { largeBoard } from './large-board.js';
import { kilobytes, measure, median, report } from './measure.js';

const ROUNDS = 9;
/** Longer than any rest that the page takes before it asks for more. */
const SETTLING_MS = 1200;
const TILE = '[data-tile]';

export const LANES = `query ($key: String!) { board(key: $key) { cursor paused queue labels lanes { id name count wipLimit
  page(first: 25) { nextCursor cards { id title lane rank version priority labels archived paused activity
    assignee { id name } attention { needsPerson } } } } } }`;

let takes = 0;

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
  await withBrowser(sluice, async (newPage) => {
    const address = `${sluice.url}/?board=${board.key}`;

    const visits = [];
    while (visits.length < ROUNDS) visits.push(await visit(await newPage(), `${sluice.url}/healthz`, address));
    const [plain, wire] = [p50(visits, 'script'), p50(visits, 'scriptOnWire')];
    report('reference: Chromium loads /healthz', `p50 ${p50(visits, 'reference').toFixed(0)} ms`);
    report('browser shows a board of 5,000, empty cache', `p50 ${p50(visits, 'shown').toFixed(0)} ms`, '750 ms');
    report('its DOM nodes', `${p50(visits, 'nodes')}, of which ${p50(visits, 'elements')} elements`, '3,000');
    report('its script', `${kilobytes(plain)}, ${kilobytes(wire)} on the wire`, '600 KB');

    const [title, story] = [(title) => ({ title }), (title) => ({ title, story: { ...STORY, title } })];
    for (const [what, filter, fields] of [
      ['title', '', title],
      ['title and story', '', story],
      ['title and story, filtered,', '&label=checkout', story],
      ['title, searched,', '&q=discount', title],
    ]) {
      const page = await newPage();
      const traffic = await countBytes(page);
      await page.goto(address + filter);
      const edits = await edit(page, traffic, board, fields);
      await page.close();
      const figures = `p50 ${p50(edits, 'shown').toFixed(0)} ms, ${kilobytes(p50(edits, 'bytes'), 1)}`;
      report('reference: the answer to the edit', `p50 ${p50(edits, 'answered').toFixed(0)} ms`);
      report(`an edit of ${what} reaches another browser`, figures, '100 ms, 2 KB');
    }
  });
}

async function visit(page, bare, address) {
  await page.goto(bare);
  const reference = await page.evaluate("performance.getEntriesByType('navigation')[0].duration");
  const weighLater = () => sleep(SETTLING_MS).then(() => page.evaluate(weigh));
  return { reference, ...(await timeToShow(page, address, [TILE], weighLater)) };
}

async function edit(page, traffic, board, fields) {
  const id = await page.locator(TILE).first().getAttribute('id');
  const origin = await page.evaluate('performance.timeOrigin');
  await sleep(SETTLING_MS);

  const edits = [];
  while (edits.length < ROUNDS) {
    const title = `Apply a discount code at the checkout, take ${++takes}`;
    await page.evaluate(watchFor, [TILE, title]);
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
