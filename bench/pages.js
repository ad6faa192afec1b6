// Times every screen of the web app in Chromium, on a small board and on a large one with a year of history.
import { account, codeOf, invite } from '../server/test/support/accounts.js';
import { must, TestBoard } from '../server/test/support/board.js';
import { scene } from '../server/test/support/scenes.js';
import { writeManySessions } from '../server/test/support/session-stores.js';
import { Sluice } from '../server/test/support/sluice.js';
import { timeToShow, weigh, withBrowser } from './browser.js';
import { kilobytes, median, report } from './measure.js';
import { requireAll, screensOf } from './screens.js';
import { sizedBoard, SIZES } from './sized-boards.js';

const CARDS_A_SESSION = 25;

const RESET = `mutation ($person: String!) { createPasswordReset(person: $person) {
  ... on PasswordReset { url } ... on Refusal { code message } } }`;

/** What the screens show. The run is on a board of its own, since the other is manual. */
async function furnish(sluice, size) {
  const board = await sizedBoard(sluice, size);
  const { key, samples } = board;
  const { id: inReview } = await board.cardInReview();
  await must(board.person.steer('archive', await board.card()));
  writeManySessions(sluice.env.HOME, size / CARDS_A_SESSION);

  const automatic = await TestBoard.create(sluice, { script: [scene('backlog', [{ stream: 'word ', times: 1000 }])] });
  const withRun = await automatic.card();
  await sluice.until(withRun, (card) => card.attention);

  const { id: person } = await account(sluice, 'Reader', { [key]: 'member' });
  const codes = {
    join: codeOf(await must(invite(sluice.owner, 'new@example.invalid', 'member', key))),
    reset: codeOf(await must(sluice.owner.request(RESET, { person }))),
  };
  return { key, landed: samples.landed, inReview, withRun, codes };
}

async function weighWhenQuiet(page) {
  await page.waitForLoadState('networkidle');
  const [trouble] = await page.getByText(/did not load|Could not load|There is no such page/).allTextContents();
  if (trouble) throw new Error(`${page.url()} says: ${trouble}`);
  return page.evaluate(weigh);
}

async function visit(newPage, url, [, { code, ...place }, content], then) {
  const page = await newPage(code === undefined ? {} : { storageState: undefined });
  return timeToShow(page, `${url}/?${new URLSearchParams(place)}${code ? `#${code}` : ''}`, content, then);
}

async function timeScreens(sluice, size) {
  const screens = screensOf(await furnish(sluice, size));
  requireAll(screens);
  await withBrowser(sluice, async (newPage) => {
    for (const screen of screens) {
      const open = (then) => visit(newPage, sluice.url, screen, then);
      const visits = [await open(), await open(), await open(weighWhenQuiet)];
      const { requests, data, script, nodes } = visits.at(-1);
      const time = `p50 ${median(visits.map(({ shown }) => shown)).toFixed(0)} ms`;
      const weights = `${requests} requests of ${kilobytes(data)}, script ${kilobytes(script)}, ${nodes} nodes`;
      report(`${screen[0]}, ${size.toLocaleString('en')} cards`, `${time}, ${weights}`);
    }
  });
}

/** Each size has a server of its own, since the inbox and the sessions belong to no one board. */
export async function benchPages() {
  for (const size of Object.values(SIZES)) {
    const sluice = await Sluice.start();
    try {
      await timeScreens(sluice, size);
    } finally {
      await sluice.remove();
    }
  }
}
