import { sumBy, uniq } from 'es-toolkit';
import type { RunEnding } from '../../protocol/card.js';
import { ALL, mark, type CostKind, type History, type Mark, type PastRun } from './history.js';

/** Those that claim a card with a token. No agent's id holds a space. */
const OUTSIDE = 'outside agents';

const BEFORE_ANY_WORK: string[] = ['failed_to_start', 'not_signed_in'] satisfies RunEnding[];

/** An agent may report any number, and one that overflowed the sums would keep the board from being counted. */
const MOST_USD = 1e9;

const mayHaveCost = ({ state, tokens, usd }: PastRun) =>
  tokens !== null || usd !== null || !BEFORE_ANY_WORK.includes(state);

/** What each agent spent on a card that has landed, in all its runs, and what they spent together. */
export function costMarks({ events, runs, isGoal }: History): Mark[] {
  const landing = events.find(({ type }) => type === 'landed');
  if (!landing || isGoal) return [];
  const claims = events.filter((event) => event.type === 'claimed' && event.run.holder.role === 'agent');
  const bills = [...runs.filter(mayHaveCost), ...claims.map(() => ({ agent: OUTSIDE, usd: null }))];
  if (bills.length === 0) return [];

  return [ALL, ...uniq(bills.map(({ agent }) => agent))].map((name) => {
    const costs = bills.filter(({ agent }) => name === ALL || agent === name).map(({ usd }) => usd);
    const known = sumBy(costs, (usd) => usd ?? 0);
    return mark(kindOf(costs), name, landing.at, Math.min(known, MOST_USD));
  });
}

function kindOf(costs: (number | null)[]): CostKind {
  if (!costs.includes(null)) return 'cost';
  return costs.every((usd) => usd === null) ? 'unknown_cost' : 'part_cost';
}
