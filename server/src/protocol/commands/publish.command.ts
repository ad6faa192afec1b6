import type { Card } from '../card.js';
import type { GatesStatus, Trouble } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { choreOf } from '../publishing.js';
import { clip, clockTime } from '../text.js';
import { accept, type Command, type Situation } from './command.js';
import { forOrder, setback, waitOn } from './delivery.command.js';
import { cancelOrder } from './order.command.js';

// What the publisher tells the door. No interface offers these commands.

/** A status that is wrongly green is never given up on, so here it is the pause that has a cap. */
const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** The chores that need no call to the forge. */
export const tendOrder: Command<undefined> = {
  decide({ card, board, now }) {
    const chore = choreOf(card, board, now);
    if (chore?.do === 'finish') return accept({ type: 'publishing_ended' });
    if (chore?.do === 'cancel' && card.request) return accept({ type: 'request_woken' });
    if (chore?.do === 'cancel') return accept(...cancelOrder(card, 'The board no longer delivers by pull request.'));
    if (chore?.do !== 'await_summary') return accept();
    const message = `Waiting for ${card.run?.holder.name} to write the description, until ${clockTime(chore.until)} at most.`;
    return accept(...waitOn(card, { on: 'summary', message, needsPerson: false, until: chore.until }));
  },
};

/** The request exists, even if its order has been cancelled meanwhile, so it is recorded whatever the card's state. */
export const recordPublication = (request: {
  number: number;
  url: string;
  commit: string;
  described: string;
}): Command<undefined> => ({
  decide({ card, now }) {
    const known = card.pullRequest;
    const isNew = known?.number !== request.number;
    const woken = card.request?.publishing ? [{ type: 'request_woken' } as const] : [];
    if (isNew || known.state === 'closed' || (known.state === 'open' && known.head !== request.commit)) {
      return accept({ type: 'published', ...request, isNew, at: now }, ...woken);
    }
    return accept({ type: 'request_described', described: request.described }, ...goOn(card), ...woken);
  },
});

export const recordStatus = (status: GatesStatus): Command<undefined> => ({
  decide: ({ card }) => accept({ type: 'status_shown', status }, ...(status.state === 'unknown' ? [] : goOn(card))),
});

/** Ends a wait of the publisher's own. The merge queue's stand. */
function goOn(card: Card): CardEvent[] {
  const on = card.delivery?.wait?.on;
  return on === 'retry' || on === 'summary' ? waitOn(card, null) : [];
}

export interface Fault {
  cause: string;
  /** For a rate limit, when it ends. */
  limitedUntil?: number | null;
  /** No further try could help until a person has done something. */
  needsPerson?: boolean;
}

/** An order's try has failed. A rate limit is nobody's failure, and uses up no try. */
export const reportFault = (orderId: number, { cause, limitedUntil, needsPerson }: Fault) =>
  forOrder(orderId, (situation, order) => {
    const { card } = situation;
    const message = clip(cause, 2000);
    if (limitedUntil) return waitOn(card, { on: 'retry', message, needsPerson: false, until: limitedUntil });
    return needsPerson ? waitOn(card, { on: 'person', message, needsPerson }) : setback(situation, order, cause);
  });

export const reportTrouble = (about: Trouble['with'], fault: Fault): Command<undefined> => ({
  decide: (situation) => accept(troubleWith(situation, about, fault)),
});

function troubleWith({ card, now }: Situation, about: Trouble['with'], { cause, limitedUntil }: Fault): CardEvent {
  const earlier = card.pullRequest?.trouble;
  const tries = earlier?.with === about ? earlier.tries : 0;
  const until = limitedUntil ?? now + Math.min(FIRST_PAUSE_MS * 2 ** tries, LONGEST_PAUSE_MS);
  return { type: 'upkeep_failed', trouble: { with: about, tries: tries + 1, until }, cause: clip(cause, 2000) };
}
