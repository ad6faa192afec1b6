import widthOf from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import { spelledOut } from '../../../protocol/diff.js';
import { inert } from '../../../protocol/text.js';

/** `accent` is kept for what needs a person. No tone is ever the only sign of anything. */
export type Tone = 'plain' | 'muted' | 'strong' | 'chosen' | 'focus' | 'accent' | 'good' | 'bad';

export interface Span {
  text: string;
  tone: Tone;
}

/** A row of the screen. Its text may be anybody's: `fit` makes it harmless on its way out. */
export type Line = (Span | string)[];

export const span = (tone: Tone, text: string): Span => ({ text, tone });

const MOST_UNITS_A_CELL = 16;
const LONG_WORD = /\S{1000}/gu;
const graphemes = new Intl.Segmenter();

const harmless = (text: string) =>
  inert(text.toWellFormed())
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/[\p{Zl}\p{Zp}]/gu, '\n');

const spanOf = (part: Span | string) => (typeof part === 'string' ? span('plain', part) : part);

export const widthOfLine = (line: Line) => line.reduce((sum, part) => sum + widthOf(spanOf(part).text), 0);

function cut(text: string, width: number): string {
  let [kept, room] = ['', width - 1];
  for (const { segment } of graphemes.segment(text)) {
    room -= widthOf(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** Exactly this wide: cut short with an ellipsis, or padded. */
export function fit(line: Line, width: number, padding: Tone = 'plain'): Span[] {
  const spans: Span[] = [];
  let room = width;
  for (const { text: whole, tone } of line.map(spanOf)) {
    if (room <= 0) break;
    const text = harmless(whole.slice(0, room * MOST_UNITS_A_CELL)).replace(/[\n\t]+/g, ' ');
    const isCut = widthOf(text) > room;
    const shown = isCut ? cut(text, room) : text;
    spans.push(span(tone, shown));
    room -= widthOf(shown);
    if (isCut) break;
  }
  return room > 0 ? [...spans, span(padding, ' '.repeat(room))] : spans;
}

/** One line at each end. The left one gives way. */
export const spread = (left: Line, right: Line, width: number): Line => [
  ...fit(left, width - widthOfLine(right) - 1),
  ' ',
  ...right,
];

/** Prose, broken between words. Each of its lines keeps its indent, and all stand behind `lead` or under it. */
export function wrap(text: string, width: number, tone: Tone = 'plain', lead: Line = []): Line[] {
  const margin = widthOfLine(lead);
  // Breaking a word takes time by the square of its length.
  const lines = harmless(text).replace(LONG_WORD, '$&\n').replaceAll('\t', '  ').trimEnd().split('\n');
  const rows = lines.flatMap((line) => {
    const indent = ' '.repeat(Math.min(line.length - line.trimStart().length, Math.max(0, (width - margin) >> 1)));
    const room = Math.max(2, width - margin - indent.length);
    return wrapAnsi(line, room, { hard: true })
      .split('\n')
      .map((row) => indent + row);
  });
  return rows.map((row, index) => [...(index === 0 ? lead : [' '.repeat(margin)]), span(tone, row)]);
}

/** Rows of at most this width, with no space dropped and no word kept whole. */
export function chop(line: string, width: number): string[] {
  const rows = [''];
  let room = width;
  for (const piece of line.match(/[^]{1,1000}/gu) ?? []) {
    for (const { segment } of graphemes.segment(piece)) {
      const needed = widthOf(segment);
      if (needed > room) {
        rows.push('');
        room = width;
      }
      rows.push(`${rows.pop() ?? ''}${segment}`);
      room -= needed;
    }
  }
  return rows;
}

/** A command or code, whole, in which nothing can hide. */
export const verbatim = (text: string, width: number, tone: Tone = 'plain'): Line[] =>
  text
    .split('\n')
    .flatMap((line) => chop(spelledOut(line).replaceAll('\t', '    '), width).map((row) => [span(tone, row)]));

/** The blocks that have lines, with an empty one between each two. */
export const paragraphs = (...blocks: (Line[] | false | null | undefined)[]): Line[] =>
  blocks.flatMap((block) => (block && block.length > 0 ? [[], ...block] : [])).slice(1);

const AGES = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

export function ageOf(time: string | number): string {
  const age = Date.now() - new Date(time).getTime();
  const unit = AGES.find(([, length]) => age >= length);
  return unit ? `${Math.floor(age / unit[1])}${unit[0]}` : 'now';
}
