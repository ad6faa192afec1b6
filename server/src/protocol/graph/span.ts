import { difference, uniq } from 'es-toolkit';
import type { BoardRules } from '../board.js';
import type { NewCard } from '../card-input.js';
import type { Card } from '../card.js';
import type { Wait } from '../delivery.js';
import { conflict, invalid, Refusal } from '../refusal.js';
import { repositoryNamed } from '../repository.js';
import { clip, list } from '../text.js';
import { countsAsLanded, isIn, type Linked } from './linked.js';
import { retiredBy, type Split } from './split.js';

// A card that spans repositories is a goal with one part in each. A part builds on the proof of those before it, not on
// their landing, and none lands until all are proven.

/** One part for each repository, in order. The first waits for `after`. */
export function splitAcross({ title, description }: NewCard, names: string[], after: string[]): Split {
  const cards = names.map((name, place) => ({
    key: name,
    title: `${clip(title.trim(), 450)} (${name})`,
    description,
    repository: name,
    depends_on: place === 0 ? after : names.slice(place - 1, place),
    replaces: [],
  }));
  return { cards, drop: [], together: true };
}

/** The repositories that a new card names, each once. */
export function repositoriesOf(board: BoardRules, { repository, repositories, plan }: NewCard): string[] | Refusal {
  if (repositories && repository !== undefined) return invalid('Give `repository` or `repositories`, not both.');
  const typed = repositories ?? (repository === undefined ? [] : [repository]);
  const names = uniq(typed.map((name) => name.trim().toLowerCase()));
  if (names.length > 1 && plan) return invalid('A card that spans repositories takes no plan. Each part has its own.');
  return names.map((name) => repositoryNamed(board, name)).find((one) => one instanceof Refusal) ?? names;
}

/** Two parts in one repository could not build on each other, since neither lands before both are proven. */
export function denySharing(goal: Card, split: Split, board: BoardRules, links: Linked[] = []): Refusal | undefined {
  if (!goal.spans && !split.together) return undefined;
  if (!goal.spans && goal.subCards) return conflict(`The sub-cards of ${goal.id} land one by one, and that stays so.`);
  const kept = difference(goal.subCards ?? [], retiredBy(split));
  const names = [
    ...links.filter((link) => kept.includes(link.id) && !isIn(link)).map(({ repository }) => repository),
    ...split.cards.map(({ repository = goal.repository ?? board.repositoryNames[0] }) =>
      repository?.trim().toLowerCase(),
    ),
  ];
  const shared = names.find((name, place) => names.indexOf(name) < place);
  return shared === undefined
    ? undefined
    : invalid(`Parts that land together each need a repository of their own, and two would be in ${shared}.`);
}

/** Whether a card that depends on this one can be built. */
export const isReadyFor = ({ isPart, parent }: Card, link: Linked) =>
  isIn(link) || (isPart === true && link.provenPartOf === parent);

export function progressOfSpan(parts: Linked[]): string {
  const where = (some: Linked[]) => list(uniq(some.map(({ repository, id }) => repository ?? id)), 30);
  const landed = parts.filter(isIn);
  const rest = difference(parts, landed);
  if (rest.length === 0) return `Landed in ${where(parts)}.`;
  if (landed.length > 0) return `Partly landed: in ${where(landed)}, and not yet in ${where(rest)}.`;
  const unproven = parts.filter(({ provenPartOf }) => !provenPartOf);
  return unproven.length > 0
    ? `Not yet proven in ${where(unproven)}.`
    : `Proven in ${where(parts)}, and ready to land.`;
}

/** Why it is not this part's turn to land. */
export function turnToLand(
  { parent, dependsOn = [] }: Card,
  parts: Card[],
  { workflow }: BoardRules,
): Omit<Wait, 'reason'> | undefined {
  const open = parts.filter((part) => !countsAsLanded(part, workflow));
  const ids = (some: Card[]) => list(some.map(({ id }) => id));
  const unproven = open.filter(({ delivery, archived }) => archived || !delivery);
  if (unproven.length > 0) {
    const message = `The parts of ${parent} land together, and ${ids(unproven)} must be proven first.`;
    return { on: 'parts', message, needsPerson: false };
  }
  const earlier = open.filter(({ id }) => dependsOn.includes(id));
  if (earlier.length === 0) return undefined;
  const needsPerson = earlier.some(({ delivery }) => delivery?.order?.goal !== 'land');
  const message = `${ids(earlier)} lands first.${needsPerson ? ` Land ${parent}, which lands each part in turn.` : ''}`;
  return { on: 'parts', message, needsPerson };
}
