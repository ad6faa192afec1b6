import { SYSTEM } from '../actor.js';
import type { NewCard } from '../card-input.js';
import type { Card } from '../card.js';
import { splitAcross } from '../graph/span.js';
import type { Command, Step } from './command.js';
import { createCard } from './create.command.js';
import { namedIn } from './depend.command.js';
import { andThen, becomeGoal, stepsOfParts } from './goal.command.js';
import { quietly } from './staffing.js';

/** Makes a card that spans these repositories, and its part in each. `unborn` has a card for each part. */
export function stepsOfSpan(input: NewCard, names: string[], whole: Card, unborn: Card[]): Step[] {
  const split = splitAcross(input, names, namedIn(input.story, whole.boardKey));
  const asGoal = becomeGoal(
    split,
    unborn.map(({ id }) => id),
  );
  const birth: Command = {
    needs: asGoal.needs,
    decide(situation) {
      const created = createCard(input).decide(quietly(situation));
      if (created.answer) return created;
      const card = { ...whole, lane: situation.board.workflow.first.id };
      const born = asGoal.decide({ ...situation, card, actor: SYSTEM });
      return born.answer ? born : andThen(created, born.events);
    },
  };
  const goal = { ...whole, priority: input.priority ?? whole.priority, labels: input.labels ?? [] };
  return [[whole, birth], ...stepsOfParts({ goal, split, unborn, retiring: [], dependants: [] })];
}
