import type { Specialist } from './specialist.js';
import { IN_WORDS, type Usage } from './usage.js';
import type { Budget } from './settings/budget.js';
import type { Settings } from './settings/settings.js';

type Scope = 'run' | 'card' | 'day';
export type Budgets = Record<Scope, Budget>;
export type Spent = Record<Scope, Usage>;

/** Far above what an ordinary card takes, and far below what a runaway night would. */
const DEFAULTS: Budgets = {
  run: { minutes: 60, tokens: 50_000_000, usd: 25 },
  card: { minutes: 240, tokens: 200_000_000, usd: 75 },
  day: { tokens: 1_000_000_000, usd: 300 },
};

export function budgetsFor({ budgets, specialists }: Settings, specialist: Specialist | null): Budgets {
  const own = specialist && specialists?.[specialist.id]?.budget;
  return {
    run: { ...DEFAULTS.run, ...specialist?.budget, ...budgets?.run, ...own },
    card: { ...DEFAULTS.card, ...budgets?.card },
    day: { ...DEFAULTS.day, ...budgets?.day },
  };
}

export interface Overspend {
  scope: Scope;
  measure: keyof Budget;
  message: string;
}

const SPENDERS = { card: 'The card', run: 'The run', day: 'Today the board' } as const;

/** The first budget that is used up. Those that only a person can reset come before the day's. */
export function overspend(budgets: Budgets, spent: Spent): Overspend | undefined {
  for (const scope of ['card', 'run', 'day'] as const) {
    const { seconds, tokens, usd } = spent[scope];
    const used = { minutes: seconds / 60, tokens, usd };
    for (const measure of ['usd', 'tokens', 'minutes'] as const) {
      const [amount, limit, inWords] = [used[measure], budgets[scope][measure], IN_WORDS[measure]];
      if (amount === null || limit === undefined || amount < limit) continue;
      const message = `${SPENDERS[scope]} has used ${inWords(amount)}, and its budget is ${inWords(limit)}.`;
      return { scope, measure, message };
    }
  }
  return undefined;
}
