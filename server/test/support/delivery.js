import { must } from './board.js';
import { GOOD_CHANGE } from './repository.js';

const DELIVERY = `id lane version activity attention { reason message } delivery { state commit } provenCommit goals
  order { goal by wait } landing { commit tree onto method by unproven } pullRequest { number url state head }
  history { text }`;

/** A card that has gone through every gate. `commit` is its proven commit. */
export async function cardInDone(board, files = GOOD_CHANGE, plan) {
  const card = await board.cardReviewed({ files, plan });
  await must(board.reviewer.move(card.id, 'done'));
  return card;
}

/** `goal` is `land` or `publish`. */
export const deliver = (client, cardId, goal = 'land', commit) =>
  client.request(
    `mutation ($cardId: String!, $commit: String) {
      ${goal}Card(cardId: $cardId, commit: $commit) { ... on Card { ${DELIVERY} } ... on Refusal { code message } } }`,
    { cardId, commit },
  );

/** The card, with all about its delivery, once it meets the condition. */
export async function deliveryOnce(client, cardId, condition) {
  const operation = `query ($cardId: String!, $version: Int!) { awaitCard(cardId: $cardId, version: $version) { ${DELIVERY} } }`;
  for (let version = 0; ;) {
    const card = await must(client.request(operation, { cardId, version }));
    if (condition(card)) return card;
    if (card.version === version) throw new Error(`Nothing more happens to the card: ${JSON.stringify(card, null, 2)}`);
    ({ version } = card);
  }
}

export const hasLanded = (card) => card.delivery?.state === 'landed';

export const land = async (board, cardId) => {
  await must(deliver(board.person, cardId));
  return deliveryOnce(board.person, cardId, hasLanded);
};
