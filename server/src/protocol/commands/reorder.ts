import { objectionTo } from '../authority.js';
import { failed } from '../gates/gate.js';
import { rankIn } from '../rank.js';
import { clip } from '../text.js';
import type { Decision, Situation } from './command.js';
import type { Verdict } from './move.command.js';

/** Gives a card another place in its own lane. No gate is asked, and not even a refusal is history. */
export function reorder({ card, board, facts: { gap }, actor, now }: Situation, after: string): Decision<Verdict> {
  const { lane } = card;
  const moved: Verdict = { outcome: 'moved', lane, unmet: [] };
  const refuse = (message: string, remedy: string): Decision<Verdict> => ({
    events: [],
    answer: { outcome: 'refused', lane, unmet: [{ gate: 'transition', ...failed(message, remedy) }] },
  });

  const objection = objectionTo('move_card', { card, workflow: board.workflow, actor, now });
  if (objection) return refuse(objection.message, objection.remedy);
  if (!gap) return refuse(`${clip(after, 40)} is not in ${board.workflow.lane(lane).name}.`, 'Read the lane again.');
  if ((gap.above ?? '') < card.rank && (gap.below === undefined || card.rank < gap.below))
    return { events: [], answer: moved };

  const rank = rankIn(gap, card.number, now);
  if (!rank) return refuse('There is no place left between those two cards.', 'Move one of them elsewhere first.');
  return { events: [{ type: 'reordered', rank }], answer: moved };
}
