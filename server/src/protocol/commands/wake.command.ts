import { attentionOf, type Card } from '../card.js';
import { short } from '../text.js';
import { accept, type Command } from './command.js';
import { needs, staff } from './staffing.js';

// What happens to a card when something outside it, which it waits for, has happened or has not.

/** How long a move waits for CI before a person is told. It goes on waiting after that. */
export const CI_PATIENCE_MS = 60 * 60_000;

/** There is news of this commit. The card's version rises, so that no decision that was made without it is saved. */
export const wakeRequest = (commit: string): Command<undefined> => ({
  decide: ({ card }) => (card.request?.commit === commit ? accept({ type: 'request_woken' }) : accept()),
});

export const isCiOverdue = ({ request, attention }: Pick<Card, 'request' | 'attention'>, now: number) =>
  request?.awaitsCi === true && !attention && now - request.at >= CI_PATIENCE_MS;

export const reportSilentCi: Command<undefined> = {
  decide({ card, now }) {
    if (!card.request || !isCiOverdue(card, now)) return accept();
    const message = `CI has not reported on ${short(card.request.commit)} for an hour. Has the commit been pushed?`;
    return accept(needs('ci', message));
  },
};

/** The base, or its checks, have changed. `merged` is false if the base could not be merged into the card's branch. */
export const followBase = (merged: boolean): Command<undefined> => ({
  decide({ card, board }) {
    if (attentionOf(card)?.reason !== 'base') return accept();
    const next = merged ? [{ type: 'fell_due' } as const] : staff(card, board, board.workflow.lane(card.lane));
    return accept({ type: 'base_changed' }, ...next);
  },
});

/** Sluice has started the card's branch from this base, or has begun to merge it in. */
export const takeBase = (commit: string): Command<undefined> => ({
  decide: ({ card }) => (card.floor === commit ? accept() : accept({ type: 'base_taken', commit })),
});
