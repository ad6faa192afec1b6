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

    const state = card.delivery?.state;
    if (wait && state !== 'landed' && !(goal === 'publish' && state === 'published')) process.exitCode = 1;
  };

async function settled(ordered: CardView): Promise<CardView> {
  const operation = `query ($id: String!, $version: Int!) { result: awaitCard(cardId: $id, version: $version) { ${CARD} } }`;
  let [card, told] = [ordered, ''];
  while (card.order && card.attention?.reason !== 'delivery') {
    if (card.activity && card.activity !== told) output.note((told = card.activity));
    card = await query(operation, { id: card.id, version: card.version });
  }
  return card;
}
