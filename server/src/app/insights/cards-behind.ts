import { Prisma, type Database } from '../../infra/database/database.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { clip, counted } from '../../protocol/text.js';
import { IN_WORDS } from '../../protocol/usage.js';
import { staysIn } from './figures.js';
import { ALL, COST_KINDS, FINISHED, storedName, type MarkKind } from './history.js';
import { dateOf, readDay } from './period.js';
import type { Scope } from './scope.js';
import { durationInWords, FIGURES, timesInWords, type Figure } from './words.js';

const { sql, raw, empty } = Prisma;

const PAGE = 50;

/** A figure, or one of its rows, or one point of that. */
export interface Selection {
  figure: string;
  name?: string | null;
  /** The last day of the point. */
  on?: string | null;
  after?: string | null;
}

export interface CardsBehind {
  total: number;
  next: string | null;
  cards: { id: string; title: string; lane: string; archived: boolean; value: number | null; note: string }[];
}

interface Found {
  value: number;
  kind: MarkKind;
}

interface Listing {
  kinds: readonly MarkKind[];
  /** Of one card's marks. */
  value: string;
  /** The name that stands for the whole figure. Without one, every name counts. */
  whole?: string;
  lowestFirst?: true;
  note: (found: Found) => string;
}

const listingOf = (kind: MarkKind, what: string): Listing => ({
  kinds: [kind],
  value: 'count(*)',
  note: ({ value }) => `${what} ${timesInWords(value)}`,
});

const LISTINGS: Record<Figure, Listing> = {
  fitness: {
    kinds: ['score'],
    value: 'min(value)',
    whole: ALL,
    lowestFirst: true,
    note: ({ value }) => `Lowest score ${Number(value.toFixed(1))}`,
  },
  budgets: {
    kinds: ['overrun'],
    value: 'count(*)',
    note: ({ value }) => `${counted(value, 'file')} over budget`,
  },
  gates: listingOf('refusal', 'Refused'),
  flaky: listingOf('flake', 'Flaky'),
  bounces: listingOf('bounce', 'Sent back'),
  first_pass: {
    kinds: ['done'],
    value: "max((name = 'reworked')::int)",
    note: ({ value }) => (value ? 'Reworked' : 'First pass'),
  },
  cycle_time: { kinds: ['done'], value: 'max(value)', note: ({ value }) => durationInWords(value) },
  flow: { kinds: ['stay'], value: 'max(day)', note: ({ value }) => `There since ${dateOf(value)}` },
  cost: {
    kinds: COST_KINDS,
    value: 'sum(value)',
    whole: ALL,
    note: ({ kind, value }) =>
      kind === 'unknown_cost' ? 'Cost unknown' : `${kind === 'part_cost' ? 'At least ' : ''}${IN_WORDS.usd(value)}`,
  },
};

/** One page of the cards whose marks make up a figure. Those that weigh most on it come first. */
export async function cardsBehind(db: Database, scope: Scope, selection: Selection): Promise<CardsBehind | Refusal> {
  const figure = FIGURES.find((one) => one === selection.figure.trim().toLowerCase().replace('-', '_'));
  if (!figure)
    return invalid(`There is no figure "${clip(selection.figure, 40)}". Choose one of: ${FIGURES.join(', ')}.`);
  const which = conditionOf(figure, scope, selection);
  if (which instanceof Refusal) return which;
  const after = readCursor(selection.after);
  if (after instanceof Refusal) return after;

  const { kinds, value, lowestFirst, note } = LISTINGS[figure];
  const sign = lowestFirst ? -1 : 1;
  const rows = await db.$queryRaw<(Found & { number: number; total: number })[]>`
    WITH found AS (
      SELECT number, (${raw(value)})::float8 AS value, ${kinds.length > 1 ? raw('min(kind)') : sql`${kinds[0]}::text`} AS kind
      FROM "Mark" WHERE ${scope.marks} AND kind IN (${Prisma.join([...kinds])}) AND ${which} GROUP BY number
    )
    SELECT *, (SELECT count(*)::int FROM found) AS total FROM found
    ${after ? sql`WHERE (value * ${sign}, number) < (${after.value * sign}::float8, ${after.number}::int)` : empty}
    ORDER BY value * ${sign} DESC, number DESC LIMIT ${PAGE + 1}`;

  const page = rows.slice(0, PAGE);
  const cards = await db.card.findMany({
    where: { boardKey: scope.board.key, number: { in: page.map(({ number }) => number) } },
    select: { id: true, number: true, title: true, lane: true, archived: true },
  });
  const last = rows.length > PAGE ? page.at(-1) : undefined;
  return {
    total: rows[0]?.total ?? 0,
    next: last ? `${last.value}:${last.number}` : null,
    cards: page.flatMap((found) =>
      cards
        .filter(({ number }) => number === found.number)
        .map((card) => ({ ...card, value: found.kind === 'unknown_cost' ? null : found.value, note: note(found) })),
    ),
  };
}

function conditionOf(figure: Figure, { board, period }: Scope, selection: Selection): Prisma.Sql | Refusal {
  const to = typeof selection.on === 'string' ? readDay(selection.on) : period.to;
  if (to instanceof Refusal) return to;
  const name = typeof selection.name === 'string' ? storedName(selection.name) : LISTINGS[figure].whole;
  if (figure === 'flow') {
    const lane = name === undefined ? undefined : (board.workflow.find(name)?.id ?? name);
    const lanes =
      lane === undefined ? sql`name <> ${FINISHED}` : sql`name IN (${Prisma.join(staysIn(lane, board.workflow))})`;
    return sql`${lanes} AND day <= ${to} AND value > ${to}::int`;
  }
  const from = typeof selection.on === 'string' ? to - period.step + 1 : period.from;
  return sql`day BETWEEN ${from} AND ${to} ${name === undefined ? empty : sql`AND name = ${name}`}`;
}

function readCursor(text: string | null | undefined): { value: number; number: number } | Refusal | undefined {
  if (typeof text !== 'string') return undefined;
  const [, value, number] = /^(.+):(\d{1,9})$/.exec(text) ?? [];
  if (!Number.isFinite(Number(value))) return invalid('`after` must be the `next` of an earlier page.');
  return { value: Number(value), number: Number(number) };
}
