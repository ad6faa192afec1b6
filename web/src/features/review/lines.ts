import type { Hunk } from './review.operations';

/** Lines are coloured this many at a time, as they come on the screen. */
const PASSAGE_LINES = 60;

export type Side = 'old' | 'new';

export interface Line {
  mark: ' ' | '+' | '-';
  /** Its number on each side where it stands. */
  old?: number;
  new?: number;
  text: string;
  endsInReturn: boolean;
  lacksNewline: boolean;
  /** The line that replaces it, or that it replaces. */
  twin?: Line;
  /** It and its neighbours on the same side. */
  passage: Line[];
}

/** A row of the split layout. An unchanged line is both halves. */
export type Pair = [old: Line | undefined, new: Line | undefined];

export interface Stretch {
  lines: Line[];
  pairs: Pair[];
}

const known = new WeakMap<Hunk, Stretch>();

export function stretchOf(hunk: Hunk): Stretch {
  let stretch = known.get(hunk);
  if (!stretch) {
    const lines = linesOf(hunk);
    known.set(hunk, (stretch = { lines, pairs: pairUp(lines) }));
  }
  return stretch;
}

function linesOf({ oldStart, newStart, text: body }: Hunk): Line[] {
  const lines: Line[] = [];
  const next = { old: oldStart, new: newStart };
  const passages: Record<Side, Line[]> = { old: [], new: [] };
  for (const raw of body.split('\n')) {
    const mark = raw.charAt(0);
    if (mark !== ' ' && mark !== '+' && mark !== '-') {
      const last = lines.at(-1);
      if (last) last.lacksNewline = true;
      continue;
    }
    const side = mark === '-' ? 'old' : 'new';
    if (passages[side].length === PASSAGE_LINES) passages[side] = [];
    const endsInReturn = raw.endsWith('\r');
    const line: Line = {
      mark,
      old: mark === '+' ? undefined : next.old++,
      new: mark === '-' ? undefined : next.new++,
      text: raw.slice(1, endsInReturn ? -1 : undefined),
      endsInReturn,
      lacksNewline: false,
      passage: passages[side],
    };
    line.passage.push(line);
    lines.push(line);
  }
  return lines;
}

/** Sets each added line beside the removed one that has the same place in its run. */
function pairUp(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unmatched = 0;
  for (const line of lines) {
    const waiting = line.mark === '+' ? pairs[unmatched] : undefined;
    if (waiting?.[0]) {
      [waiting[1], waiting[0].twin, line.twin] = [line, line, waiting[0]];
      unmatched++;
    } else {
      pairs.push([line.mark === '+' ? undefined : line, line.mark === '-' ? undefined : line]);
      if (line.mark !== '-') unmatched = pairs.length;
    }
  }
  return pairs;
}

/** A comment on an unchanged line counts it on the new side. */
export const spotOf = (line: Line): { side: Side; line: number } =>
  line.new === undefined ? { side: 'old', line: line.old ?? 0 } : { side: 'new', line: line.new };
