import { groupBy, orderBy, range, sumBy, uniq } from 'es-toolkit';
import type { Workflow } from '../../protocol/workflow.js';
import { ALL, COST_KINDS, FINISHED, type MarkKind } from './history.js';
import { dateOf, type Period } from './period.js';

/** The marks of one kind and name, in one point of the period. Point -1 is all that came before it. */
export interface Sum {
  kind: MarkKind;
  name: string;
  point: number;
  count: number;
  total: number;
}

/** Of the cards that were done in one point, or in the whole period if that is null. */
export interface Spread {
  point: number | null;
  median: number;
  p85: number;
}

export const MOST_ROWS = 50;

const countIn = (sums: Sum[]) => sumBy(sums, ({ count }) => count);
const totalOf = (sums: Sum[]) => sumBy(sums, ({ total }) => total);
const round = (number: number) => Number(number.toFixed(6));
const ratio = (part: number, whole: number) => (whole > 0 ? round(part / whole) : null);

/** A name may be any text, `__proto__` included. */
function byName(sums: Sum[]): [string, Sum[]][] {
  const groups = Object.entries(groupBy(sums, ({ name }) => `:${name}`));
  return orderBy(groups, [([key]) => key], ['asc']).map(([key, group]) => [key.slice(1), group]);
}

/** Turns sums into the dashboard's figures. A figure of nothing is null, and never 0. */
export function figuresOf(sums: Sum[], spreads: Spread[], period: Period, workflow: Workflow) {
  const of = (...kinds: MarkKind[]) => sums.filter(({ kind }) => kinds.includes(kind));
  const points = range(period.points);
  const overTime = <T extends object>(some: Sum[], figure: (sums: Sum[], point: number | null) => T) => ({
    ...figure(some, null),
    points: points.map((at) =>
      figure(
        some.filter(({ point }) => point === at),
        at,
      ),
    ),
  });
  const laneName = (id: string) => workflow.lanes.find((lane) => lane.id === id)?.name ?? id;

  const scores = byName(of('score')).map(([name, some]) => ({ name, ...overTime(some, scoreOf) }));
  const costs = byName(of(...COST_KINDS)).map(([agent, some]) => ({ agent, ...costOf(some) }));
  return {
    days: points.map((point) => dateOf(period.from + (point + 1) * period.step - 1)),
    fitness: {
      overall: scores.find(({ name }) => name === ALL) ?? null,
      dimensions: scores.filter(({ name }) => name !== ALL),
    },
    gates: ranking(of('refusal'), points),
    flaky: ranking(of('flake'), points),
    bounces: ranking(of('bounce'), points, (name) => name.split('>').map(laneName).join(' → ')),
    firstPass: overTime(of('done'), firstPassOf),
    cycleTime: overTime(of('done'), (some, at) => {
      const spread = spreads.find(({ point }) => point === at);
      return {
        cards: countIn(some),
        median: spread ? round(spread.median) : null,
        p85: spread ? round(spread.p85) : null,
      };
    }),
    flow: flowOf(of('stay', 'leave'), points, workflow),
    cost: {
      overall: costs.find(({ agent }) => agent === ALL) ?? null,
      agents: orderBy(
        costs.filter(({ agent }) => agent !== ALL),
        ['cards'],
        ['desc'],
      ),
    },
  };
}

export type Figures = ReturnType<typeof figuresOf>;

const scoreOf = (sums: Sum[]) => ({ score: ratio(totalOf(sums), countIn(sums)), commits: countIn(sums) });

function firstPassOf(sums: Sum[]) {
  const [cards, passed] = [countIn(sums), countIn(sums.filter(({ name }) => name === 'first_pass'))];
  return { cards, passed, rate: ratio(passed, cards) };
}

function ranking(sums: Sum[], points: number[], labelOf = (name: string) => name) {
  const rows = byName(sums).map(([name, some]) => ({ name, label: labelOf(name), count: countIn(some) }));
  return {
    total: countIn(sums),
    points: points.map((at) => countIn(sums.filter(({ point }) => point === at))),
    rows: orderBy(rows, ['count'], ['desc']).slice(0, MOST_ROWS),
  };
}

/** A card whose cost is unknown is left out of the average, since it would count there as free. */
function costOf(sums: Sum[]) {
  const cardsOf = (wanted: MarkKind) => countIn(sums.filter(({ kind }) => kind === wanted));
  const [cards, partlyKnown, unknown] = [countIn(sums), cardsOf('part_cost'), cardsOf('unknown_cost')];
  const usd = cards > unknown ? round(totalOf(sums)) : null;
  return { cards, partlyKnown, unknown, usd, usdPerCard: ratio(totalOf(sums), cards - unknown) };
}

/** The names under which cards were in this lane. */
export const staysIn = (lane: string, workflow: Workflow) => (lane === workflow.last.id ? [lane, FINISHED] : [lane]);

/** In the board's order, with the last lane last. A lane that was removed is shown while the period has cards in it. */
function flowOf(sums: Sum[], points: number[], workflow: Workflow) {
  const gone = uniq(sums.map(({ name }) => name)).filter(
    (name) => name !== FINISHED && !workflow.lanes.some(({ id }) => id === name),
  );
  const lanes = [
    ...workflow.lanes.filter((lane) => !workflow.isLast(lane)).map(({ id, name }) => ({ id, name, removed: false })),
    ...gone.sort().map((id) => ({ id, name: id, removed: true })),
    { id: workflow.last.id, name: workflow.last.name, removed: false },
  ];
  return lanes
    .map(({ id, ...lane }) => {
      const own = sums.filter(({ name }) => staysIn(id, workflow).includes(name));
      const cardsAt = (at: number) =>
        sumBy(own, ({ kind, point, count }) => (point > at ? 0 : kind === 'stay' ? count : -count));
      return { lane: id, ...lane, points: points.map(cardsAt) };
    })
    .filter(({ removed, points: cards }) => !removed || cards.some((count) => count > 0));
}
