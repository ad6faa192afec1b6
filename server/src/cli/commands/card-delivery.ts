import type { CardView } from '../../app/cards/card.reader.js';
import type { Order } from '../../protocol/delivery.js';
import { mutate, query } from '../client.js';
import { output } from '../output.js';
import { CARD_RESULT, showChanged } from './card-changes.js';
import { CARD } from './card-fields.js';

export type Goal = Order['goal'];

export const deliverCard =
  (goal: Goal) =>
  async (id: string, { commit, wait }: { commit?: string; wait?: true }) => {
    const operation = `mutation ($id: String!, $commit: String) { result: ${goal}Card(cardId: $id, commit: $commit) ${CARD_RESULT} }`;
    const ordered = await mutate<CardView>(operation, { id, commit });
    const card = wait ? await settled(ordered) : ordered;
    showChanged(card);
    // The card's one line may be cut short, or be about something else.
    if (card.order?.wait && card.order.wait !== card.activity) output.note(card.order.wait);

    const state = card.delivery?.state ?? (isPublishedEarly(card, ordered) ? 'published' : undefined);
    const isGoalMet = card.subCards.length > 0 && card.gates.every((gate) => gate.state === 'met');
    if (wait && !isGoalMet && state !== 'landed' && !(goal === 'publish' && state === 'published'))
      process.exitCode = 1;
  };

async function settled(ordered: CardView): Promise<CardView> {
  const operation = `query ($id: String!, $version: Int!) { result: awaitCard(cardId: $id, version: $version) { ${CARD} } }`;
  let [card, told] = [ordered, ''];
  // The attention may be a question from a run in Done, which is shown in place of the delivery's own.
  while (card.order ? !(card.order.wait && card.attention) : awaitsSubCards(card) || isPublishingEarly(card, ordered)) {
    if (card.activity && card.activity !== told) output.note((told = card.activity));
    card = await query(operation, { id: card.id, version: card.version });
  }
  return card;
}

const awaitsSubCards = ({ gates }: CardView) =>
  gates.some(({ gate, state }) => gate === 'sub_cards' && state === 'missing');

/** Before the last lane, it is a stored move that publishes. */
const isPublishedEarly = ({ pullRequest }: CardView, { pendingMove }: CardView) =>
  pullRequest?.state === 'open' && pullRequest.head === pendingMove?.commit;

const isPublishingEarly = (card: CardView, ordered: CardView) =>
  card.pendingMove !== null && !card.attention && !isPublishedEarly(card, ordered);
