import { diffArrays } from 'diff';
import type { Line } from './lines';
import type { Span } from './syntax';

const LONGEST_COMPARED = 1000;
/** Past these, the line was rewritten, and marks would only be noise. */
const MOST_EDITS = 40;
const LEAST_KEPT = 0.35;

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+|\s+|./gsu;

/** The whole line, with the words that its twin lacks marked. Empty if there is nothing to mark. */
export function changedWords({ mark, text, twin }: Line): Span[] {
  if (!twin || Math.max(text.length, twin.text.length) > LONGEST_COMPARED) return [];
  const [before, after] = (mark === '+' ? [twin.text, text] : [text, twin.text]).map((one) => one.match(WORD) ?? []);
  const parts = diffArrays(before ?? [], after ?? [], { maxEditLength: MOST_EDITS }) ?? [];

  const spans: Span[] = [];
  let [end, kept] = [0, 0];
  for (const { value, added, removed } of parts) {
    if (mark === '+' ? removed : added) continue;
    const words = value.join('');
    end += words.length;
    if (!added && !removed) kept += words.trim().length;
    spans.push({ end, className: added ? 'bg-added-word' : removed ? 'bg-removed-word' : undefined });
  }
  return kept >= LEAST_KEPT * Math.min(text.trim().length, twin.text.trim().length) ? spans : [];
}

/** Cuts a text wherever a span of any layer ends, and gives each piece the classes of the spans that cover it. */
export function piecesOf(text: string, ...layers: Span[][]): { text: string; className: string }[] {
  const cuts = layers.flat().flatMap(({ end }) => (end < text.length && !splitsPair(text, end) ? end : []));
  const ends = [...new Set([...cuts, text.length])].sort((one, other) => one - other);
  return ends.map((end, index) => {
    const start = ends[index - 1] ?? 0;
    const classes = layers.map((spans) => spans.find((span) => span.end > start)?.className ?? '');
    return { text: text.slice(start, end), className: classes.join(' ').trim() };
  });
}

const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;
