// The parser's time grows faster than its input: 4 KB of table can take seconds, and 4 KB of `>` overflows the stack.
// So it is given only short pieces that look like writing.

export interface Piece {
  /** Where it starts, counted from the same point as `origin`. */
  at: number;
  kind: 'prose' | 'code' | 'diagram';
  text: string;
}

const STEP = 3000;
const REACH = 2500;
const MOST = { marks: 600, lines: 300, cells: 1500, depth: 12 };

const FENCE = /^(`{3,}|~{3,})([^`\n]{0,200})$/gm;
const MARKS = /[*_~[\]]/g;
const NESTED = new RegExp(`^[ \\t]*(?:>[ \\t]*|[-+*][ \\t]+|\\d{1,9}[.)][ \\t]+){${MOST.depth}}`, 'm');

/**
 * Cuts a text into pieces that can be shown one by one. Cuts are found from fixed positions, so a text that grows at
 * either end keeps its other pieces, if `origin` moves with its start.
 */
export function* piecesOf(text: string, origin = 0): Generator<Piece> {
  for (const { start, end, kind } of stretchesOf(text)) {
    let from = start;
    for (let mark = start + 2 * STEP - (modulo(origin + start, STEP) || STEP); from < end; mark += STEP) {
      const to = kind !== 'diagram' && mark + REACH < end ? breakAfter(text, mark) : end;
      const piece = text.slice(from, to);
      if (piece.trim()) yield { at: origin + from, kind, text: piece };
      from = to;
    }
  }
}

const modulo = (number: number, by: number) => ((number % by) + by) % by;

/** Code that is fenced at the margin never goes through the parser, however long it is. A diagram is code until it ends. */
function* stretchesOf(text: string): Generator<{ start: number; end: number; kind: Piece['kind'] }> {
  let [start, open, isDiagram] = [0, '', false];
  for (const { 0: line, 1: fence = '', 2: language = '', index } of text.matchAll(FENCE)) {
    if (open && (!fence.startsWith(open) || language.trim())) continue;
    yield { start, end: index, kind: isDiagram ? 'diagram' : open ? 'code' : 'prose' };
    isDiagram = !open && /^\s*mermaid(\s|$)/i.test(language);
    [start, open] = [index + line.length + 1, open ? '' : fence];
  }
  yield { start, end: text.length, kind: open ? 'code' : 'prose' };
}

function breakAfter(text: string, mark: number): number {
  const near = text.slice(mark, mark + REACH);
  const found = /\n\n(?=\S)/.exec(near) ?? /\n/.exec(near) ?? /[ 。]/.exec(near);
  if (found) return mark + found.index + found[0].length;
  return /^[\uDC00-\uDFFF]/.test(near) ? mark + 1 : mark;
}

export function isSafeToParse(text: string): boolean {
  const lines = text.split(/\r\n?|\n/);
  // A table gives every row as many cells as its widest has.
  const widest = Math.max(...lines.map((line) => line.split('|').length - 1));
  return (
    lines.length <= MOST.lines &&
    widest * lines.length <= MOST.cells &&
    (text.match(MARKS)?.length ?? 0) <= MOST.marks &&
    !NESTED.test(text)
  );
}
