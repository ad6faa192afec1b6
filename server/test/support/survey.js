import { digest } from '../../dist/protocol/text.js';
import { must } from './board.js';

const BOARDS = `{ boards { key base manual maxRuns executor workflow settings lanes { id wipLimit total } people { name } } }`;

const CARD = `id lane title description priority labels archived dependsOn story plan report review summary sections
  provenCommit delivery { state commit } landing { commit tree onto method } comments { text }
  runs { id specialist holder }`;

/**
 * What a server holds, as its API shows it. A fixture keeps this, so it has nothing that a later release may word
 * otherwise or that changes with the date. More may be added: an older fixture is held only to what it has.
 */
export async function survey(sluice) {
  const ask = (query) => must(sluice.owner.request(query));
  const [boards, cards] = [await ask(BOARDS), {}];
  for (const board of boards) {
    const on = `(boardId: "${board.key}")`;
    board.lessons = await ask(`{ lessons${on} { id state text paths by } }`);
    board.secrets = await ask(`{ secrets${on} { name givenTo usable } }`);
    board.webhooks = await ask(`{ webhooks${on} { name format events } }`);
    for (const { id } of await sluice.sql('SELECT id FROM "Card" WHERE "boardKey" = $1 ORDER BY number', [board.key]))
      cards[id] = await surveyCard(sluice, id, ask);
  }
  return { boards, cards, tokens: await ask('{ tokens { name role boardId } }') };
}

async function surveyCard(sluice, id, ask) {
  const card = await must(sluice.owner.get(id, CARD));
  card.history = (await sluice.owner.history(id)).map(({ type, by }) => `${type} by ${by}`);
  card.evidence = await ask(`{ evidence(cardId: "${id}") { kind outcome summary commit by } }`);
  card.checkpoints = await ask(`{ checkpoints(cardId: "${id}") { number commit why uncommitted } }`);
  for (const run of card.runs) {
    const entries = await sluice.owner.transcript(run.id);
    run.transcript = entries.map(({ kind, text }) => [kind, digest(text ?? '').slice(0, 8)].join(' '));
  }
  return card;
}
