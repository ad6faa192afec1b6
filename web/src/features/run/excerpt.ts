import type { Entry } from './run.operations';

const MOST_ENTRIES = 3000;
const MOST_CHARACTERS = 1_000_000;

/** The unbroken part of a transcript that the tab holds. However long the run, it stays under a fixed size. */
export interface Excerpt {
  entries: Entry[];
  /** The position of its first character. It moves as the start does, so that every other character keeps its own. */
  origin: number;
}

export const NO_EXCERPT: Excerpt = { entries: [], origin: 0 };

export const firstOf = ({ entries }: Excerpt) => entries[0]?.seq ?? 1;
export const lastOf = ({ entries }: Excerpt) => entries.at(-1)?.seq ?? 0;

const sizeOf = ({ text, output }: Entry) => text.length + (output?.length ?? 0);
const lengthOf = (entries: Entry[]) => entries.reduce((sum, { text }) => sum + text.length, 0);

/** A model streams a few words an entry, so one page may not fill a screen. */
export const isScant = ({ entries }: Excerpt) =>
  entries.length < MOST_ENTRIES / 3 && entries.reduce((sum, entry) => sum + sizeOf(entry), 0) < MOST_CHARACTERS / 20;

/** Adds a page at either end, and lets go of the other. A page that does not touch the excerpt takes its place. */
export function withPage(excerpt: Excerpt, page: Entry[]): Excerpt {
  const { entries, origin } = excerpt;
  const [first, last] = [firstOf(excerpt), lastOf(excerpt)];
  const [earlier, later] = [page.filter(({ seq }) => seq < first), page.filter(({ seq }) => seq > last)];
  if (earlier.length + later.length === 0) return excerpt;
  if ((later[0]?.seq ?? 0) > last + 1 || (earlier.at(-1)?.seq ?? first) < first - 1) {
    return { entries: page, origin: origin + lengthOf(entries) };
  }

  const all = [...earlier, ...entries, ...later];
  const start = origin - lengthOf(earlier);
  if (later.length === 0) return { entries: all.slice(0, fitting(all, page.length)), origin: start };
  const dropped = all.length - fitting(all.toReversed(), page.length);
  return { entries: all.slice(dropped), origin: start + lengthOf(all.slice(0, dropped)) };
}

/** How many of the first entries there is room for. */
function fitting(entries: Entry[], atLeast: number): number {
  let size = 0;
  const over = entries.findIndex((entry, index) => {
    size += sizeOf(entry);
    return index >= atLeast && (index >= MOST_ENTRIES || size > MOST_CHARACTERS);
  });
  return over < 0 ? entries.length : over;
}
