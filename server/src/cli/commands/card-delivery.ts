import type { WholeCardView } from '../../app/cards/card.reader.js';
import type { GraphView } from '../../app/graph/graph.reader.js';
import type { Order } from '../../protocol/delivery.js';
import { isUnmet } from '../../protocol/gates/gate.js';
import { mutate, query } from '../client.js';
import { output } from '../output.js';
import { CARD_RESULT, showChanged } from './card-changes.js';
import { CARD } from './card-fields.js';

export type Goal = Order['goal'];

export const deliverCard =
  (goal: Goal) =>
  async (id: string, { commit, wait }: { commit?: string; wait?: true }) => {
    const operation = `mutation ($id: String!, $commit: String) { result: ${goal}Card(cardId: $id, commit: $commit) ${CARD_RESULT} }`;
    const ordered = await mutate<WholeCardView>(operation, { id, commit });
    if (wait && ordered.subCards.length > 0) return (goal === 'land' ? awaitGoal : awaitPullRequests)(ordered);
    const card = wait ? await settled(ordered) : ordered;
    showChanged(card);
    // The card's one line may be cut short, or be about something else.
    if (card.order?.wait && card.order.wait !== card.activity) output.note(card.order.wait);

    const state = card.delivery?.state ?? (isPublishedEarly(card, ordered) ? 'published' : undefined);
    if (wait && state !== 'landed' && !(goal === 'publish' && state === 'published')) process.exitCode = 1;
  };

const AWAIT_CARD = `query ($id: String!, $version: Int!) { result: awaitCard(cardId: $id, version: $version) { ${CARD} } }`;

async function follow(
  first: WholeCardView,
  goesOn: (card: WholeCardView) => boolean | Promise<boolean>,
): Promise<WholeCardView> {
  let [card, told] = [first, ''];
  while (await goesOn(card)) {
    if (card.activity && card.activity !== told) output.note((told = card.activity));
    card = await query(AWAIT_CARD, { id: card.id, version: card.version });
  }
  return card;
}

// The attention may be a question from a run in Done, which is shown in place of the delivery's own.
const settled = (ordered: WholeCardView) =>
  follow(ordered, (card) => (card.order ? !(card.order.wait && card.attention) : isPublishingEarly(card, ordered)));

/** Until every sub-card has landed, or one cannot without a person. */
async function awaitGoal(ordered: WholeCardView): Promise<void> {
  const card = await follow(ordered, async ({ id, gates: [gate], attention, paused }) => {
    // It is about to make its last move. On a manual board it stays, and says what its gate says.
    const isBehind = !attention || (attention.reason === 'sub_cards' && attention.message !== gate?.message);
    if (gate?.state !== 'missing') return gate?.state === 'met' && isBehind && !paused;
    const operation = `query ($id: String!) { result: cardGraph(cardId: $id) { landsFor nodes { state isOutside } } }`;
    const { landsFor, nodes } = await query<GraphView>(operation, { id });
    return landsFor !== null && nodes.every(({ state, isOutside }) => isOutside || !['asks', 'ready'].includes(state));
  });
  // What the goal says may be a moment behind its gate.
  const unmet = card.gates.find(isUnmet);
  showChanged({ ...card, activity: unmet?.message ?? card.activity });
  if (unmet) process.exitCode = 1;
}

async function awaitPullRequests(goal: WholeCardView): Promise<void> {
  await awaitPublishing(goal.subCards);
  showChanged(goal);
}

async function awaitPublishing(ids: string[]): Promise<void> {
  for (const id of ids) {
    const first = await query<WholeCardView>(AWAIT_CARD, { id, version: 0 });
    const { order, pullRequest, subCards } = first.order?.goal === 'publish' ? await settled(first) : first;
    const isHeld = order?.goal === 'publish';
    if (isHeld) process.exitCode = 1;
    if (isHeld || pullRequest) output.note(`${id}: ${isHeld ? order.wait : pullRequest?.url}`);
    await awaitPublishing(subCards);
  }
}

/** Before the last lane, it is a stored move that publishes. */
const isPublishedEarly = ({ pullRequest }: WholeCardView, { pendingMove }: WholeCardView) =>
  pullRequest?.state === 'open' && pullRequest.head === pendingMove?.commit;

const isPublishingEarly = (card: WholeCardView, ordered: WholeCardView) =>
  card.pendingMove !== null && !card.attention && !isPublishedEarly(card, ordered);
