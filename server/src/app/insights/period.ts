import { invalid, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';

const DAY_MS = 86_400_000;

/** Days are UTC's, counted from 1970, so that every server and every reader draws the same lines between them. */
export const dayOf = (time: number) => Math.floor(time / DAY_MS);

export const dateOf = (day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10);

const SHAPES = new Map(
  Object.entries({
    '7d': { points: 7, step: 1 },
    '30d': { points: 30, step: 1 },
    '13w': { points: 13, step: 7 },
    '52w': { points: 52, step: 7 },
  }),
);

export const RANGES = [...SHAPES.keys()];

/** From the start of one day to the end of another, in points of `step` days. */
export interface Period {
  range: string;
  from: number;
  to: number;
  points: number;
  step: number;
}

export function readPeriod(asked: { range?: string | null; until?: string | null }, now: number): Period | Refusal {
  const range = asked.range?.trim().toLowerCase() ?? '30d';
  const shape = SHAPES.get(range);
  if (!shape) return invalid(`There is no range "${clip(range, 40)}". Choose one of: ${RANGES.join(', ')}.`);
  const to = readDay(asked.until ?? dateOf(dayOf(now)));
  return to instanceof Refusal ? to : { range, ...shape, from: to - shape.points * shape.step + 1, to };
}

export function readDay(text: string): number | Refusal {
  const date = text.trim();
  const day = /^[2-9]\d{3}-\d\d-\d\d$/.test(date) ? dayOf(Date.parse(date)) : NaN;
  // Date.parse takes the 30th of February for a day in March.
  if (!Number.isNaN(day) && dateOf(day) === date) return day;
  return invalid(`"${clip(text, 40)}" is not a day. Write it as 2027-01-31.`);
}
