import { difference, omit } from 'es-toolkit';
import { denyOutsider, signatureOf, type Signature } from '../actor.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import { waitingFor } from '../gates/dependencies.gate.js';
import { progressOfGoal } from '../gates/sub-cards.gate.js';
import { rewire, successorsOf, type Touched } from '../graph/rewiring.js';
import { retiredBy, type Part, type Split } from '../graph/split.js';
import { conflict, Refusal } from '../refusal.js';
import { accept, type Command, type Decision, type Step } from './command.js';
import { createCard } from './create.command.js';
import { stepBack } from './depend.command.js';
import { orderDelivery } from './order.command.js';
import { archiveCard } from './shelve.command.js';
import { denySplit, needsToSplit, putDown } from './split.command.js';
import { needs, quietly } from './staffing.js';
import { forTeammates } from './teammates.js';

// Making a goal's sub-cards, and landing them. The door saves each list of steps whole, or not at all.

export interface Making extends Touched {
  goal: Card;
  split: Split;
  /** One for each part, in order. */
  unborn: Card[];
  /** Who wants the sub-cards landed as they become ready, if the goal does not say so already. */
  landBy?: Signature;
}

export function stepsOfSplit(making: Making): Step[] {
  const { goal, split, unborn, landBy } = making;
  const made = unborn.map(({ id }) => id);
  return [[goal, becomeGoal(split, made, landBy)], ...stepsOfParts(making)];
}

/** What a split does to every card but the goal. */
export function stepsOfParts(making: Making): Step[] {
  const { goal, split, unborn, retiring, dependants, landBy = goal.landWhenDone } = making;
  const whole = { ...goal, spans: goal.spans ?? split.together };
  const idOf = (name: string) => unborn[split.cards.findIndex(({ key }) => key === name)]?.id ?? name;
  const wiring = rewire(goal, split, making);
  const wiredTo = (name: string) => wiring.get(name)?.map(idOf) ?? [];
  return [
    ...split.cards.flatMap((part, place): Step[] => {
      const card = unborn[place];
      return card ? [[card, bePart(whole, part, wiredTo(part.key), landBy)]] : [];
    }),
    ...retiring.map((card): Step => [card, retire(goal, successorsOf(card, split, retiring).map(idOf))]),
    ...dependants.filter(({ id }) => wiring.has(id)).map((card): Step => [card, dependOn(wiredTo(card.id))]),
  ];
}

const promise = (card: Pick<Card, 'landWhenDone'>, by: Signature | undefined): CardEvent[] =>
  by && !card.landWhenDone ? [{ type: 'landing_promised', by }] : [];

/** A goal stays in its lane, unless it would take a place there or pass for a card with code. */
export const becomeGoal = (split: Split, made: string[], landBy?: Signature): Command => ({
  needs: (card) => needsToSplit(card, split),
  decide(situation) {
    const { card, board, facts, actor } = situation;
    const { workflow } = board;
    const refusal = (actor.role === 'system' ? undefined : denyOutsider(actor)) ?? denySplit(situation, split);
    if (refusal) return { events: [], answer: refusal };

    const lane = workflow.lane(card.lane);
    const stays = lane === workflow.first || !(lane.holding || lane.wipLimit || workflow.buildLaneUpTo(lane));
    const why = 'It was split into sub-cards.';
    const retired = retiredBy(split);
    const kept = difference(card.subCards ?? [], retired);
    const landed = facts.links?.filter(({ id, state }) => kept.includes(id) && state === 'landed') ?? [];
    return accept(
      ...(stays ? putDown(situation, why) : stepBack(situation, workflow.first, why)),
      { type: 'split_made', made, retired, spans: split.together },
      ...promise(card, landBy),
      needs('sub_cards', progressOfGoal(landed.length, kept.length + made.length)),
    );
  },
});

const bePart = (goal: Card, part: Part, dependsOn: string[], landBy?: Signature): Command => ({
  decide(situation) {
    const { priority, labels, repository } = goal;
    const fields = { priority, labels, repository, ...omit(part, ['key', 'depends_on', 'replaces']) };
    // Its story and plan are to fit the changes of the parts before it, so it waits for those from the start.
    const waits = goal.spans && dependsOn.length > 0;
    const born = createCard(fields).decide(waits ? quietly(situation) : situation);
    return andThen(born, [
      { type: 'joined_goal', goal: goal.id, depth: (goal.depth ?? 0) + 1, replaces: part.replaces, isPart: goal.spans },
      ...dependOn(dependsOn).decide(situation).events,
      ...(waits ? [needs('dependencies', waitingFor({ isPart: true }, dependsOn))] : []),
      ...promise({}, landBy),
    ]);
  },
});

/** Archiving keeps the card's branch, and saves what its worktree holds. */
const retire = (goal: Card, successors: string[]): Command => ({
  ...archiveCard,
  decide(situation) {
    const { card } = situation;
    if (card.delivery?.landing) return { events: [], answer: conflict(`${card.id} has landed, so it stays.`) };
    return andThen(archiveCard.decide(situation), [{ type: 'retired', goal: goal.id, successors }]);
  },
});

const dependOn = (ids: string[]): Command => ({
  evenIfArchived: true,
  decide({ card: { dependsOn = [] } }) {
    const [added, removed] = [difference(ids, dependsOn), difference(dependsOn, ids)];
    return added.length + removed.length > 0
      ? accept({ type: 'dependencies_changed', added, removed, pinned: added })
      : accept();
  },
});

export const andThen = (first: Decision<Refusal | undefined>, more: CardEvent[]) =>
  first.answer instanceof Refusal ? first : accept(...first.events, ...more);

/** For a goal and each card under it. Unlike an order, it outlasts a send-back. */
export const landWhenDone = forTeammates('land', undefined, (situation) => {
  const { card, actor } = situation;
  if (card.reachedAt !== undefined) return accept();
  const ordered = card.delivery ? orderDelivery('land').decide(situation).events : [];
  return accept(...promise(card, signatureOf(actor)), ...ordered);
});
