import { objectionTo } from '../authority.js';
import type { Situation } from '../commands/command.js';
import { whyFinal } from '../delivery.js';
import { isGoal } from '../graph/links.js';
import { routesOf, routeTo } from '../route.js';
import { clip, list } from '../text.js';
import { playsEarly } from '../turns.js';
import { failed, met, type Finding } from './gate.js';

export interface Move {
  to: string;
  reason?: string | null;
  /** The index in the new lane. Without one, the card goes last. */
  position?: number | null;
  /** Instead of `position`: the id of the card to stand behind, or empty for the top. It also orders the card's own lane. */
  after?: string | null;
  /** The lane that the caller saw the card in. If it has left since, a rival move has won. */
  from?: string | null;
}

/** Whether the workflow allows this move, by this actor. */
export function transition(
  { card, board: { workflow }, actor, now }: Omit<Situation, 'facts' | 'askedIn'>,
  move: Move,
): Finding {
  const final = whyFinal(card);
  if (final) return failed(final, 'Further work needs a new card.');

  const here = workflow.lane(card.lane);
  const open = isGoal(card)
    ? `A goal goes only to ${workflow.last.name}, once its sub-cards have landed.`
    : `From ${here.name} it can go to: ${list(
        routesOf(workflow, card).map(({ to }) => to.id),
        30,
      )}.`;

  const target = workflow.find(move.to);
  if (!target) return failed(`There is no lane "${clip(move.to, 60)}".`, open);
  if (move.from && workflow.find(move.from) !== here) {
    return failed(`Another move came first, and the card is now in ${here.name}.`, 'Read the card again.');
  }
  const route = routeTo(workflow, card, move.to);
  if (!route) return failed(`A card cannot go from ${here.name} to ${target.name}.`, open);

  const objection = objectionTo('move_card', { card, workflow, actor, now });
  if (objection) return failed(objection.message, objection.remedy);
  if (route.direction === 'forward' && actor.role === 'run' && playsEarly(card, here)) {
    return failed(
      `Only ${here.specialist?.id} moves the card on.`,
      'End your turn, and the next specialist takes over.',
    );
  }
  if (route.direction === 'forward' && actor.role === 'run' && card.run?.question?.kind === 'question') {
    return failed('You have yet to hear the answer to your question.', 'End your turn: it will be your next prompt.');
  }
  if (route.direction !== 'forward' && !move.reason?.trim()) {
    return failed(`A move to ${target.name} needs a reason.`, 'Give one. Whoever works on the card next reads it.');
  }
  return met(`The workflow allows ${here.name} to ${target.name}.`);
}
