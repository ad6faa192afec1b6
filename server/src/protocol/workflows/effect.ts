import { groupBy, isEqual, sumBy } from 'es-toolkit';
import type { Settings } from '../settings/settings.js';
import { SUMMARISERS } from '../settings/delivery.js';
import { list } from '../text.js';
import { hasNewGates, hasNewWork, placeAfter, type Change, type Spot } from './change.js';

/** Cards that a change of workflow treats alike. */
export interface Cohort extends Spot {
  archived: boolean;
  hasRun: boolean;
  /** It has a pending move, or says what it waits for. */
  waits: boolean;
  hasOrder: boolean;
  count: number;
}

/** Whether these cards need more than the next change to each would do by the way. The rest are left unwritten. */
export function isAffected(change: Change, cohort: Cohort): boolean {
  const { why, skipped } = placeAfter(change, cohort);
  if (why !== undefined) return true;
  if (!cohort.isFinal && !isEqual(skipped, cohort.skipped)) return true;
  const isBusy = cohort.hasRun || cohort.waits;
  return (
    (hasNewWork(change, cohort.lane) && (isBusy || !cohort.isFinal)) || (isBusy && hasNewGates(change, cohort.lane))
  );
}

export type Effect = ReturnType<typeof effectOf>;

export function effectOf(change: Change, cohorts: Cohort[]) {
  const { was, workflow } = change;
  const placed = cohorts.map((cohort) => ({ cohort, ...placeAfter(change, cohort) }));
  const count = (some: typeof placed) => sumBy(some, ({ cohort }) => cohort.count);
  const order = was.lanes.map(({ id }) => id);

  const moves = placed.flatMap(({ cohort, lane, place, why }) =>
    why === undefined
      ? []
      : { cohort, route: { from: cohort.lane, to: lane.id, returnsTo: lane.holding ? place.id : null, why } },
  );
  const reopened = placed.filter(({ cohort, lane }) => was.last.id === cohort.lane && !workflow.isLast(lane));
  return {
    relocations: Object.values(groupBy(moves, ({ route }) => JSON.stringify(route)))
      .flatMap((alike) =>
        alike.slice(0, 1).map(({ route }) => ({
          ...route,
          cards: sumBy(alike, ({ cohort }) => cohort.count),
          archived: sumBy(alike, ({ cohort }) => (cohort.archived ? cohort.count : 0)),
        })),
      )
      .sort((one, other) => order.indexOf(one.from) - order.indexOf(other.from)),
    runsEnded: count(
      placed.filter(({ cohort, why }) => cohort.hasRun && (why !== undefined || hasNewWork(change, cohort.lane))),
    ),
    reopened: count(reopened),
    deliveriesCancelled: count(reopened.filter(({ cohort }) => cohort.hasOrder)),
  };
}

/** What is kept, and will have no use. */
export function leftoversOf({ was, workflow }: Change, { specialists = {} }: Settings): string[] {
  const sections = [...was.sections.keys()].filter((name) => !workflow.sections.has(name));
  const playing = [...workflow.lanes.flatMap((lane) => lane.specialists.map(({ id }) => id)), SUMMARISERS.pull_request];
  const unplayed = Object.keys(specialists).filter((id) => !playing.includes(id));
  return [
    sections.length > 0 &&
      `These sections are no longer defined, and cards keep what they hold: ${list(sections, 30)}.`,
    unplayed.length > 0 &&
      `These specialists play in no lane, and the board keeps their settings: ${list(unplayed, 30)}.`,
  ].filter((note) => note !== false);
}
