import { denyOutsider } from '../actor.js';
import { denyFinal } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { accept, refuse, type Command } from './command.js';

/**
 * A person is about to change the card's worktree, by the editor or in a terminal. They count as having written the
 * change from now on, whatever they then do. `deed` is for the history, and follows their name: "opened a shell".
 */
export const touchWorktree = (deed?: string): Command => ({
  decide({ card, actor }) {
    const refusal = denyOutsider(actor) ?? denyFinal(card);
    if (refusal) return refuse('change to the worktree', refusal);
    const events: CardEvent[] = card.authors.includes(actor.id) ? [] : [{ type: 'author_noted', id: actor.id }];
    if (deed) events.push({ type: 'worktree_touched', deed });
    return accept(...events);
  },
});
