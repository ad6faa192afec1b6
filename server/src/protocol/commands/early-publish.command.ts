import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import { changeIn, type Needs } from '../facts.js';
import { gatesBetween } from '../gates/gates.js';
import { conflict } from '../refusal.js';
import { forwardRoute } from '../route.js';
import { clip, namesCommit, short } from '../text.js';
import { needsToAdvance } from './advance.command.js';
import { accept, type Command } from './command.js';
import { MAX_SETBACKS, pauseAfter } from './delivery.command.js';
import { decideMove } from './move.command.js';
import { denyGoal, orderDelivery } from './order.command.js';
import type { Fault } from './publish.command.js';
import { cancelRequest, endRun, needs } from './staffing.js';
import { forTeammates } from './teammates.js';

// Publishing before the last lane, for a move that has the `published` gate. The stored move is the order, so whatever
// cancels that cancels this. The card has no delivery yet: nothing can land, and `sluice/gates` stays pending.

function routeThatPublishes(card: Card, { workflow }: BoardRules) {
  const route = forwardRoute(workflow, card);
  return route && gatesBetween(route.from, route.to).includes('published') ? route : undefined;
}

const needsToPublish = (card: Card, board: BoardRules): Needs =>
  routeThatPublishes(card, board) ? needsToAdvance(card, board) : {};

/** A person's word that the card may be published: now if its next move waits for that, or else from the last lane. */
export const publishCard = (seen?: string | null) =>
  forTeammates('publish', needsToPublish, (situation) => {
    const { card, board, facts } = situation;
    const route = routeThatPublishes(card, board);
    if (!route) {
      const { events, answer } = orderDelivery('publish', seen).decide(situation);
      return answer ?? accept(...events);
    }
    const commit = changeIn(facts)?.commit;
    const refusal = denyGoal(board, 'publish');
    if (refusal || !commit) return refusal ?? conflict(`${card.id} has no commit to publish.`);
    const isAsking = card.attention?.reason === 'publish';
    const meant = seen ?? (isAsking ? card.attention?.commit : undefined) ?? commit;
    if (meant !== commit && !namesCommit(meant, commit)) {
      return conflict(`${card.id} is at ${short(commit)}, not at "${short(meant)}". Name that commit to publish it.`);
    }
    const allowed = { type: 'publishing_allowed', commit } as const;
    // A run that is still at work asks for the move itself.
    if (card.run?.agent) return accept(allowed);
    const { events } = decideMove({ ...situation, card: { ...card, mayPublish: commit } }, { to: route.to.id });
    return accept(allowed, ...events);
  });

/** A rate limit is nobody's failure, and uses up no try. No interface offers this command. */
export const reportEarlyFault = (requestId: number, fault: Fault): Command<undefined> => ({
  decide({ card, now }) {
    const { request } = card;
    if (request?.id !== requestId || !request.publishing) return accept();
    const [cause, { tries }] = [clip(fault.cause, 2000), request.publishing];
    if (!fault.limitedUntil && (fault.needsPerson || tries >= MAX_SETBACKS)) {
      const message = fault.needsPerson
        ? cause
        : `${cause}\nSluice has tried ${tries + 1} times. Once that is mended, retry the card.`;
      return accept(...cancelRequest(card, 'Publishing failed.'), ...endRun(card, 'paused'), needs('gate', message));
    }
    const until = fault.limitedUntil ?? now + pauseAfter(tries);
    return accept({
      type: 'publishing_put_off',
      publishing: { tries: fault.limitedUntil ? tries : tries + 1, until, cause },
    });
  },
});
