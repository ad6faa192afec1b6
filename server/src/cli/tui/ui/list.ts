import type { Area } from './area.js';
import type { Cursor } from './cursor.js';
import { fit, span, type Line } from './line.js';

/** From this width on, the detail stands beside the list, and not under it. */
const BESIDE_FROM = 150;
const LIST_SHARE = 0.6;

/** A cell's text, and its width. The one with no width takes what is left. */
export type Cell = [line: Line, width?: number];

interface List<Item> {
  title: Line;
  cursor: Cursor<Item>;
  cellsOf: (item: Item, width: number) => Cell[];
  detailOf: (item: Item, width: number) => { title: string; lines: Line[] };
  /** What to say while it has no items. */
  empty: string;
}

function rowOf(cells: Cell[], isChosen: boolean, width: number): Line {
  const left = cells.reduce((room, [, own = 0]) => room - own - 1, width - 1);
  const spans = cells.flatMap(([line, own = left]) => [...fit(line, own), span('plain', ' ')]);
  return isChosen ? [span('chosen', '›'), ...spans.map(({ text }) => span('chosen', text))] : [' ', ...spans];
}

/** A table with a row for each item, and more about the chosen one. */
export function drawList<Item>(area: Area, { title, cursor, cellsOf, detailOf, empty }: List<Item>): void {
  const { chosen, items } = cursor;
  if (!chosen) {
    area.frame({ title, tone: 'focus' }).say(empty);
    return;
  }
  const isBeside = area.width >= BESIDE_FROM;
  const width = isBeside ? Math.round(area.width * LIST_SHARE) : area.width;
  const height = isBeside ? area.height : Math.min(items.length + 2, Math.round(area.height * LIST_SHARE));
  const table = area
    .part(0, 0, width, height)
    .frame({ title, note: `${cursor.place} of ${items.length}`, tone: 'focus' });
  cursor.draw(table, (item, isChosen) => [rowOf(cellsOf(item, table.width), isChosen, table.width)]);

  const rest = isBeside ? area.part(width, 0) : area.part(0, height);
  const detail = detailOf(chosen, rest.width - 4);
  const note = detail.lines.length > rest.height - 2 ? '…' : undefined;
  rest.frame({ title: [detail.title], note }).padded.write(detail.lines);
}
