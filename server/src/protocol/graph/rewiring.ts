import { difference, isEqual, uniq } from 'es-toolkit';
import type { Card } from '../card.js';
import { denyCycle, type Edges } from './cycle.js';
import type { Split } from './split.js';

/** The cards that a new plan touches, besides the goal. */
export interface Touched {
  /** Those that it retires, with their own sub-cards that have yet to land. */
  retiring: Card[];
  /** The others that depend on one of those. */
  dependants: Card[];
}

/** What each card depends on once the split is made. A part goes by its key. */
export function rewire(goal: Card, split: Split, { retiring, dependants }: Touched): Map<string, string[]> {
  const keys = split.cards.map(({ key }) => key);
  const wiring = new Map<string, string[]>();
  // The goal hands what it depended on to the parts that come first.
  for (const { key, depends_on: names } of split.cards) {
    wiring.set(key, names.some((name) => keys.includes(name)) ? names : uniq([...(goal.dependsOn ?? []), ...names]));
  }
  for (const card of dependants) {
    const seen = new Set<string>();
    const inPlaceOf = (id: string): string[] => {
      const retired = retiring.find((one) => one.id === id);
      if (!retired) return [id];
      if (seen.has(id)) return [];
      seen.add(id);
      const successors = successorsOf(retired, split, retiring);
      if (successors.length > 0) return successors;
      // The plan speaks only for the goal's own cards. Any other is held, until a person says that it can do without.
      return card.parent === goal.id ? (retired.dependsOn ?? []).flatMap(inPlaceOf) : [id];
    };
    const dependsOn = uniq((card.dependsOn ?? []).flatMap(inPlaceOf));
    if (!isEqual(dependsOn, card.dependsOn)) wiring.set(card.id, dependsOn);
  }
  return wiring;
}

/** The keys of the parts that replace this card, or the goal that it is retired with. */
export function successorsOf(card: Card, split: Split, retiring: Card[]): string[] {
  const parent = retiring.find(({ id }) => id === card.parent);
  if (parent) return successorsOf(parent, split, retiring);
  return split.cards.filter(({ replaces }) => replaces.includes(card.id)).map(({ key }) => key);
}

/** `stored` holds every link that can be reached from the goal and from the cards that `wiring` names. */
export function denyCycleIn(goal: Card, split: Split, touched: Touched, stored: Edges) {
  const wiring = rewire(goal, split, touched);
  const retired = touched.retiring.map(({ id }) => id);
  const subCards = [...difference(goal.subCards ?? [], retired), ...split.cards.map(({ key }) => key)];
  return denyCycle([...wiring.keys()], new Map([...stored, ...wiring, [goal.id, subCards]]));
}
