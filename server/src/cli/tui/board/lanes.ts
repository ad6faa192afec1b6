import { clamp } from 'es-toolkit/math';
import { isUnmet } from '../../../protocol/gates/gate.js';
import { list } from '../../../protocol/text.js';
import { forwardOf, namerOf, type Brief } from '../card/card.js';
import { stripOf } from '../card/gates.js';
import type { Area } from '../ui/area.js';
import { fit, span, spread, widthOfLine, wrap, type Line, type Span } from '../ui/line.js';
import type { Lane, LiveBoard } from './live-board.js';

const LEAST_WIDTH = 26;
/** From this height on, a title may take a second line. */
const TALL = 32;
const PRIORITY_MARKS: Partial<Record<string, string>> = { urgent: ' ↑↑', high: ' ↑', low: ' ↓' };

/** What is happening to a card, or else what stands between it and the next lane. */
export function statusOf(board: LiveBoard, card: Brief): Span {
  if (card.attention?.needsPerson) return span('accent', `! ${card.activity ?? card.attention.message}`);
  if (card.activity) return span('muted', card.activity);
  const strip = board.stripOf(card);
  const to = strip && forwardOf(strip);
  if (!strip || to === undefined) return span('muted', '');
  const unmet = strip.gates.filter(isUnmet).map(({ gate }) => gate);
  return span('muted', unmet.length > 0 ? `Unmet: ${list(unmet)}` : `Ready for ${namerOf(board.lanes)(to)}`);
}

function tileOf(board: LiveBoard, card: Brief, isChosen: boolean, { width, height }: Area): Line[] {
  const room = width - 1;
  const tone = isChosen ? 'strong' : 'plain';
  const name = [span(isChosen ? 'chosen' : 'muted', card.id), PRIORITY_MARKS[card.priority] ?? ''];
  const strip = stripOf(board.stripOf(card)?.gates ?? []).slice(0, room - widthOfLine(name) - 2);
  const [first = [], ...rest] = height < TALL ? [[span(tone, card.title)]] : wrap(card.title, room, tone);
  const second = rest.length > 0 ? [rest.flatMap((row, index) => (index === 0 ? row : [' ', ...row]))] : [];
  const lines = [spread(name, [...strip, ' '], room), first, ...second, [statusOf(board, card)]];
  return lines.map((line) => [span('focus', isChosen ? '▌' : ' '), ...line]);
}

function countOf({ count, total, wipLimit }: Lane): Span {
  const all = wipLimit === null ? `${total}` : `${total}/${wipLimit}`;
  return span(wipLimit !== null && total >= wipLimit ? 'bad' : 'muted', count === total ? all : `${count} of ${all}`);
}

/** Every lane in one row, for when not all of them fit. */
function overviewOf({ lanes, at }: LiveBoard, width: number): Line {
  const entries = lanes.map((lane, index) => [
    ' ',
    span(index === at ? 'chosen' : 'plain', lane.name),
    ' ',
    countOf(lane),
    span('accent', lane.cursor.items.some(({ attention }) => attention?.needsPerson) ? '! ' : ' '),
  ]);
  let first = 0;
  while (first < at && widthOfLine(entries.slice(first, at + 2).flat()) > width) first++;
  return fit([first > 0 ? '…' : '', ...entries.slice(first).flat()], width);
}

/** Draws as many lanes as fit, from `first` or as near to it as keeps the chosen one in view. Returns where it began. */
export function drawLanes(board: LiveBoard, area: Area, first: number): number {
  const { lanes, at } = board;
  const count = clamp(Math.floor(area.width / LEAST_WIDTH), 1, lanes.length);
  const from = Math.min(clamp(first, at - count + 1, at), lanes.length - count);
  const shown = lanes.slice(from, from + count);
  if (count < lanes.length) area.write([overviewOf(board, area.width)]);

  const columns = area.part(0, count < lanes.length ? 1 : 0).columns(count);
  for (const [index, lane] of shown.entries()) {
    const { cursor, name } = lane;
    const isHere = lane === board.lane;
    const inside = columns[index]?.frame({
      title: [span(isHere ? 'strong' : 'plain', name), ' ', countOf(lane)],
      note: isHere ? `${cursor.place} of ${lane.count}` : undefined,
      tone: isHere ? 'focus' : 'muted',
    });
    if (inside) cursor.draw(inside, (card, isChosen) => tileOf(board, card, isHere && isChosen, inside), 1);
  }
  board.see(shown.flatMap(({ cursor }) => cursor.shown));
  return from;
}
