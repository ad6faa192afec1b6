/** Each line begins with its mark: a space, `+`, `-`, or `\` for "no newline at end of file". */
export interface Hunk {
  /** On a side where it has no lines, this is the line that follows it. */
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

export type Side = 'old' | 'new';

/** A text's lines. Each keeps its carriage return, if it has one. */
export const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** The diff of a file that is all new, or all gone. */
export function hunksOfWhole(text: string, side: Side): Hunk[] {
  const lines = linesOf(text).map((line) => (side === 'new' ? '+' : '-') + line);
  if (lines.length === 0) return [];
  const [oldLines, newLines] = side === 'new' ? [0, lines.length] : [lines.length, 0];
  if (!text.endsWith('\n')) lines.push('\\ No newline at end of file');
  return [{ oldStart: 1, oldLines, newStart: 1, newLines, lines }];
}

/** Where a line went, given hunks with no context. If it was changed, `line` is what stands in its place. */
export function follow(line: number, hunks: Hunk[]): { line: number; isSame: boolean } {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return { line, isSame: true };
  const { oldStart, oldLines, newStart, newLines } = hunk;
  const into = line - oldStart;
  if (into >= oldLines) return { line: newStart + newLines + into - oldLines, isSame: true };
  return { line: Math.max(1, newStart + Math.min(into, newLines - 1)), isSame: false };
}

const UNSEEN = /[^\P{Cc}\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out what a terminal or a model would not show, or would show in another order. */
export const spelledOut = (line: string) =>
  line.replace(UNSEEN, (one) => `<U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`);
