import type { BoardRules } from './board.js';
import type { Card } from './card.js';
import type { CardEvent } from './events.js';
import type { Facts, Needs } from './facts.js';
import { placeOnPath } from './route.js';

// Who counts as having written a change, and so may not review it. Whoever holds the card where code is written does,
// whatever they did. In any other lane the holder has the worktree too, and does if the branch changed meanwhile.

export function authorsOf({ authors, custody }: Pick<Card, 'authors' | 'custody'>, { tip }: Facts): string[] {
  // A tip that has become empty is no change of the holder's: the base has caught up with the branch.
  return custody && tip && tip !== custody.tip ? [...authors, custody.holder] : authors;
}

export const needsToCloseCustody = ({ custody }: Card): Needs => ({ tip: custody !== null });

/** Settles the last holder's account. If the branch cannot be read it stays open, for the next decision that can. */
export function closeCustody(card: Card, facts: Facts): CardEvent[] {
  return card.custody && facts.tip !== undefined ? [{ type: 'custody_closed', authors: authorsOf(card, facts) }] : [];
}

/** A run never reviews in a later lane, so its own commits matter only if this is the lane where it reviews. */
function isWatched(card: Card, { workflow }: BoardRules, holder: 'run' | 'claim'): boolean {
  const lane = placeOnPath(workflow, card);
  return !lane.builds && (holder === 'claim' || lane.writes.includes('review'));
}

export const needsTipToHold = (card: Card, board: BoardRules, holder: 'run' | 'claim') =>
  card.custody !== null || isWatched(card, board, holder);

/** What to record when someone takes the card. Undefined if the branch had to be read, and could not be. */
export function takeCustody(
  { card, board, facts }: { card: Card; board: BoardRules; facts: Facts },
  kind: 'run' | 'claim',
  holder: string,
): CardEvent[] | undefined {
  const { tip } = facts;
  if (tip === undefined && needsTipToHold(card, board, kind)) return undefined;
  const events = closeCustody(card, facts);
  if (placeOnPath(board.workflow, card).builds) events.push({ type: 'author_noted', id: holder });
  if (tip !== undefined && isWatched(card, board, kind))
    events.push({ type: 'custody_taken', custody: { holder, tip } });
  return events;
}
