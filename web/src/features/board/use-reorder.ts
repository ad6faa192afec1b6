import { useRef } from 'react';
import { request } from '../../graphql/request';
import { MOVE_CARD } from '../move/move.operations';
import type { Move } from '../move/use-moves';
import type { LiveBoard } from './live-board';
import type { Voice } from './notices';

/** Gives a card another place in its own lane. It shows at once, and goes back if the server refuses. */
export function useReorder(live: LiveBoard, { announce, tell }: Voice) {
  // Each is sent after the one before, so that a held key ends where the screen says.
  const sending = useRef(Promise.resolve());
  const newest = useRef(new Map<string, Move>());

  async function send(move: Move) {
    const { cardId } = move;
    if (newest.current.get(cardId) !== move) return;
    const { data, problem } = await request(MOVE_CARD, move);
    const result = data?.result;
    const why = result?.__typename === 'Move' ? result.unmet[0]?.message : (result ?? problem)?.message;
    if (why) tell({ text: `${cardId} kept its place. ${why}`, isTrouble: true });
    if (newest.current.get(cardId) !== move) return;
    newest.current.delete(cardId);
    live.cards?.unpin(cardId, why ? 'refused' : 'accepted');
    live.changed();
    live.doubt(cardId);
  }

  return (move: Move) => {
    const { cards } = live;
    const [lane, card] = [cards?.lane(move.to), cards?.get(move.cardId)];
    if (!cards || !lane || card?.lane !== lane.id) return;
    if ((lane.cards[lane.indexOf(card) - 1]?.id ?? '') === move.after) return;

    cards.pin(card.id, move.after ?? '');
    live.changed();
    announce(`${card.id} is ${lane.indexOf(cards.get(card.id) ?? card) + 1} of ${lane.count} in ${lane.name}.`);
    newest.current.set(card.id, move);
    sending.current = sending.current.then(() => send(move));
  };
}
