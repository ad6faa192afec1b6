import { isTeammate } from '../actor.js';
import { needsToCloseCustody } from '../authorship.js';
import type { Card } from '../card.js';
import { whyFinal } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { gatesInALine } from '../gates/gates.js';
import { summaryOf, type Batch } from '../line-comments.js';
import { conflict, forbidden } from '../refusal.js';
import { placeOnPath } from '../route.js';
import type { Workflow } from '../workflow.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { decideMove } from './move.command.js';
import { endWork, staff } from './staffing.js';

/** The lane where code is written, unless the card has been sent further back than that. */
export const laneToMend = (workflow: Workflow, card: Card) =>
  workflow.buildLaneUpTo(placeOnPath(workflow, card), card.skipped);

/** Records a person's comments, and hands the card to whoever writes its code, whose brief then holds them. */
export const sendBack = (batch: Batch, from?: string | null): Command => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const { card, board, actor, askedIn } = situation;
    if (!isTeammate(actor)) return refuse('review', forbidden('Only an admin or a member can send comments back.'));
    const final = whyFinal(card);
    if (final) return refused(final);
    if ((from ?? askedIn) !== card.lane) {
      return refused(`Another move came first, and the card is now in ${board.workflow.lane(card.lane).name}.`);
    }

    const sent: CardEvent = { type: 'review_sent', batch };
    const to = laneToMend(board.workflow, card);
    if (!to) return accept(sent);
    if (to.id === card.lane) return accept(sent, ...beginAgain(situation));
    const { events, answer } = decideMove(situation, { to: to.id, reason: summaryOf(batch) });
    return answer.outcome === 'moved' ? accept(sent, ...events) : refused(gatesInALine(answer.unmet));
  },
});

const refused = (why: string) => ({ events: [], answer: conflict(`${why} Nothing was sent.`) });

/**
 * A holder that was only sent a message could move the card on before reading it. So it loses the card, and whoever
 * takes the card next is briefed: a run, in the same session, or the claimant when it claims again.
 */
export function beginAgain(situation: Situation): CardEvent[] {
  const { card, board, actor } = situation;
  return [
    ...endWork(situation, `${actor.name} sent comments.`),
    { type: 'retried' },
    ...staff(card, board, board.workflow.lane(card.lane)),
  ];
}
