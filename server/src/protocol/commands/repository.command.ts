import { closeCustody } from '../authorship.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import { planningOf } from '../planning.js';
import { conflict, Refusal, unavailable } from '../refusal.js';
import { repositoryNamed } from '../repository.js';
import { accept, type Command, type Situation } from './command.js';
import { endRun, restaff } from './staffing.js';

/** Whoever holds the card stands in the worktree that it leaves, so the lane starts again. It needs the card's tip. */
export function changeRepository(situation: Situation, typed: string | undefined): CardEvent[] | Refusal {
  const { card, board, facts, actor } = situation;
  if (typed === undefined) return [];
  const repository = repositoryNamed(board, typed);
  if (repository instanceof Refusal) return repository;
  if (repository === card.repository) return [];
  if (card.isPart)
    return conflict(`${card.id} is the part of ${card.parent} in ${board.repositoryName}, so it stays there.`);
  if (facts.tip === undefined) return unavailable("A fault of the machine: git cannot read the card's branch.");
  if (hasBegun(card) || facts.tip !== '')
    return conflict(`Work on ${card.id} has begun in ${board.repositoryName}, so it stays there. Make a new card.`);

  const names = { from: board.repositoryName, to: typed.trim().toLowerCase() };
  // A plan's paths and commands mean something else there, so no approval of it holds.
  const { revision } = planningOf(card);
  return [
    ...endRun(card, 'superseded', `${actor.name} changed the card's repository.`),
    ...closeCustody(card, facts),
    { type: 'repository_changed', repository, ...names, revision: revision > 0 ? revision + 1 : undefined },
    ...(card.run ? restaff(card, board) : []),
  ];
}

const hasBegun = ({ begun, request, delivery }: Card) => begun || request !== null || delivery !== null;

/** For news of a worktree. It says nothing of a card that has meanwhile gone to another repository or worker. */
export const inRepositoryOf = <Answer>(
  { repository, worker }: Pick<Card, 'repository' | 'worker'>,
  command: Command<Answer>,
): Command<Answer | undefined> => ({
  ...command,
  decide: (situation) =>
    situation.card.repository === repository && situation.card.worker === worker ? command.decide(situation) : accept(),
});

export const denyRemovedRepository = ({ card: { id, repository }, board }: Situation) =>
  repository && !board.repositoryNames.includes(repository)
    ? conflict(`${id} works in ${repository}, which was removed from ${board.key}. An admin can add it again.`)
    : undefined;
