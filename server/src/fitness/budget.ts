import type { FromSchema } from 'json-schema-to-ts';
import type { Problem } from '../protocol/documents/problem.js';
import { TEXT } from '../protocol/documents/schema.js';
import { invalid, Refusal } from '../protocol/refusal.js';
import { clip } from '../protocol/text.js';
import { readPattern, toRegExp } from './patterns/python-regex.js';
import { search } from './patterns/search.js';

const LIMITS = { type: ['number', 'string', 'array'], items: { type: ['number', 'string'] }, minItems: 1 } as const;

/** Not Entrix's, so an unknown key here can only be a slip. */
export const BUDGET = {
  type: 'object',
  required: ['capture'],
  additionalProperties: false,
  properties: {
    capture: TEXT,
    match: { enum: ['first', 'last'] },
    decimal: { enum: ['.', ','] },
    at_least: LIMITS,
    at_most: LIMITS,
    tolerance: { type: ['number', 'string'], minimum: 0 },
  },
} as const;

type BudgetEntry = FromSchema<typeof BUDGET>;

/** A number in a command's output, and the limits that it is held to. */
export type Budget = ReturnType<typeof toBudget>;

const limitsIn = (entry: BudgetEntry['at_least']) => [entry ?? []].flat();
const isBase = (limit: number | string) => String(limit).trim().toLowerCase() === 'base';
const toLimit = (limit: number | string) => (isBase(limit) ? ('base' as const) : Number(limit));

export const toBudget = ({ capture, match, decimal, at_least, at_most, tolerance = 0 }: BudgetEntry) => ({
  capture,
  match: match ?? 'last',
  decimal: decimal ?? '.',
  atLeast: limitsIn(at_least).map(toLimit),
  atMost: limitsIn(at_most).map(toLimit),
  tolerance: { amount: Number.parseFloat(String(tolerance)), isPercent: typeof tolerance === 'string' },
});

export function checkBudget(budget: BudgetEntry): Problem[] {
  const { capture, at_least, at_most, tolerance } = budget;
  const problems: Problem[] = [];
  const add = (key: string, message: string) => problems.push({ path: [key], message });

  const pattern = readPattern(capture);
  if (pattern instanceof Refusal) add('capture', pattern.message);
  else if (groupsIn(pattern) !== 1) add('capture', 'needs exactly one group, around the number. Write others as (?:…)');

  for (const key of ['at_least', 'at_most'] as const) {
    const isSound = limitsIn(budget[key]).every((limit) => Number.isFinite(limit) || isBase(limit));
    if (!isSound) add(key, 'must be a number, "base", or a list of these');
  }
  const limits = [...limitsIn(at_least), ...limitsIn(at_most)];
  if (limits.length === 0) problems.push({ path: [], message: 'needs at_least or at_most' });

  if (typeof tolerance === 'string' && !/^\d+(\.\d+)? ?%$/.test(tolerance)) {
    add('tolerance', 'must be a number, or a share of the base such as 2%');
  }
  if (tolerance !== undefined && !limits.some(isBase)) add('tolerance', 'applies only to a limit of "base"');
  return problems;
}

const groupsIn = ({ source, flags }: RegExp) => (new RegExp(`|${source}`, flags).exec('')?.length ?? 1) - 1;

export const comparesWithBase = ({ budget }: { budget: Budget | null }) =>
  budget !== null && [...budget.atLeast, ...budget.atMost].includes('base');

export async function captureValue({ capture, match, decimal }: Budget, text: string): Promise<number | Refusal> {
  const found = await search(toRegExp(capture), text, match);
  if (found instanceof Refusal) return found;
  if (!found) return invalid(`the output does not match ${capture}`);
  const written = clip(found[1]?.trim() ?? '', 60);
  const value = parseNumber(written, decimal);
  return value ?? invalid(`${JSON.stringify(written)} is not a number whose decimal mark is "${decimal}"`);
}

/** Separators count only between groups of three, so that "85,5" is never taken for 855. */
function parseNumber(written: string, decimal: Budget['decimal']): number | null {
  const separator = `[${decimal === '.' ? ',' : '.'}_'’ \u00A0\u202F]`;
  const whole = String.raw`[1-9]\d{0,2}(?:${separator}\d{3})+|\d*`;
  const parts = new RegExp(String.raw`^([-+]?(?:${whole}))(?:[${decimal}](\d*))?(e[-+]?\d+)?\s?%?$`, 'i').exec(written);
  if (!parts) return null;
  const [, digits = '', fraction = '', exponent = ''] = parts;
  const value = Number(`${digits.replace(/[^-\d]/g, '')}.${fraction}${exponent}`);
  return Number.isFinite(value) ? value : null;
}

/** The same budget, without its comparisons with the base. */
export const fixedPartOf = (budget: Budget): Budget => ({
  ...budget,
  atLeast: budget.atLeast.filter((limit) => limit !== 'base'),
  atMost: budget.atMost.filter((limit) => limit !== 'base'),
});

/** How `value` misses the budget, or null if it is within it. */
export function missOf({ atLeast, atMost, tolerance }: Budget, value: number, base?: number): string | null {
  const sides = [
    { limits: atLeast, sign: -1, beyond: 'below', bound: 'minimum' },
    { limits: atMost, sign: 1, beyond: 'above', bound: 'maximum' },
  ];
  for (const { limits, sign, beyond, bound } of sides) {
    for (const limit of limits) {
      if (limit !== 'base') {
        if (sign * (value - limit) > 0) return `${value} is ${beyond} the ${bound} of ${limit}`;
        continue;
      }
      if (base === undefined) return `${value} cannot be compared with the base, which was not measured`;
      const slack = tolerance.isPercent ? Math.abs(base * tolerance.amount) / 100 : tolerance.amount;
      // In binary, 80.4 - 0.1 is a hair above 80.3.
      const edge = slack === 0 ? base : Number((base + sign * slack).toPrecision(15));
      const margin = slack === 0 ? '' : ` by more than ${tolerance.amount}${tolerance.isPercent ? '%' : ''}`;
      if (sign * (value - edge) > 0) return `${value} is ${beyond} the base's ${base}${margin}`;
    }
  }
  return null;
}
