// A small board and a large one, each with a year of history and of everything else that grows with age.
import { must, TestBoard } from '../server/test/support/board.js';
import { busyYear } from '../server/test/support/busy-year.js';
import { counted } from '../server/test/support/dashboard.js';
import { land } from '../server/test/support/delivery.js';
import { featureInDone } from '../server/test/support/landing.js';
import { storePast } from '../server/test/support/past.js';
import { PLAN, STORY } from '../server/test/support/sample.js';
import { storeTraces } from './traces.js';

export const SIZES = { small: 50, large: 50_000 };

const AT_ONCE = 1000;

/** A new manual board, which `swell` has given this many cards. */
export async function sizedBoard(sluice, size, options) {
  return swell(await TestBoard.create(sluice, options), size);
}

/**
 * Adds a year of cards to a manual board, and returns it. Most have landed. They are copies of three real cards, whose
 * ids are then `board.samples.{open, blocked, landed}`, so only those have commits of their own.
 */
export async function swell(board, size) {
  const { sluice, key } = board;
  board.samples = await samplesOn(board);
  const cards = [];
  const store = async () => liken(board, await storePast(sluice, board, cards.splice(0)));
  let number = 0;
  for (const card of busyYear(size)) if (cards.push(enliven(card, number++)) === AT_ONCE) await store();
  await store();

  await storeTraces(board);
  await sluice.sql('ANALYZE');
  // Otherwise the server would count them for the dashboard while something else is being timed.
  await must(
    sluice.owner.request('mutation ($key: String!) { recountDashboard(boardId: $key) { __typename } }', { key }),
  );
  await counted(board);
  await sluice.sql('VACUUM ANALYZE');
  return board;
}

async function samplesOn(board) {
  const [open, blocked] = [await board.card({ story: STORY, plan: PLAN }), await board.card({ story: STORY })];
  await must(board.person.move(blocked, 'blocked', { reason: 'The provider has not answered.' }));
  const { id: landed } = await featureInDone(board, 'sample');
  await land(board, landed);
  const receipt = 'query ($landed: String!) { receipt(cardId: $landed) { __typename } }';
  await must(board.person.request(receipt, { landed }));
  return { open, blocked, landed };
}

/** Every card has a comment. Of those that were given up, a third stay in the backlog and a third are blocked. */
function enliven(card, number) {
  if (card.archived && number % 3 > 0) {
    card.archived = false;
    card.events.pop();
    if (number % 3 === 2) card.to('blocked');
  }
  return card.at(card.events.at(-1).at).tell({ type: 'commented', text: 'The shop asked about this again today.' });
}

/** Gives each card the state of the sample that is most like it, and a label. One in five depends on the card before it. */
async function liken({ sluice, samples }, ids) {
  await sluice.sql(
    `WITH copy AS (
       SELECT id, "boardKey", number, (SELECT max(at) FROM "Event" WHERE "cardId" = "Card".id) AS at,
         CASE WHEN EXISTS (SELECT FROM "Event" WHERE "cardId" = "Card".id AND type = 'landed') THEN $4
           WHEN lane = 'blocked' THEN $3 ELSE $2 END AS sample,
         CASE WHEN number % 5 = 0 THEN "boardKey" || '-' || number - 1 END AS needs
       FROM "Card" WHERE id = ANY($1)
     ), links AS (
       INSERT INTO "CardLink" ("cardId", "onId") SELECT id, needs FROM copy WHERE needs IS NOT NULL
     ), deliveries AS (
       INSERT INTO "Delivery" ("cardId", "boardKey", state, since) SELECT id, "boardKey", 'landed', at FROM copy WHERE sample = $4
     ), receipts AS (
       INSERT INTO "Receipt" SELECT id, envelope, "publicKey" FROM copy JOIN "Receipt" ON "cardId" = sample
     ), revisions AS (
       INSERT INTO "Revision" ("cardId", number, by, at, changed, sections)
       SELECT id, one.number, by, copy.at, changed, sections FROM copy JOIN "Revision" one ON "cardId" = sample
     )
     UPDATE "Card" card SET sections = sample.sections, labels = ARRAY['area-' || copy.number % 12],
       progress = coalesce(('{"dependsOn":["' || needs || '"],' || substr(sample.progress::text, 2))::json, sample.progress),
       "waitsFor" = CASE WHEN NOT card.archived THEN sample."waitsFor" END,
       "needsPersonSince" = CASE WHEN sample."needsPersonSince" IS NOT NULL THEN copy.at END
     FROM copy JOIN "Card" sample ON sample.id = copy.sample WHERE card.id = copy.id`,
    [ids, samples.open, samples.blocked, samples.landed],
  );
}
