import { BoardCards } from '../src/features/board/board-cards';
import type { Brief, Strip } from '../src/features/board/board.operations';
import { statusLine } from '../src/features/board/status-line';
import { welcomeOf } from '../src/features/board/welcome';

const card = (number: number, lane: string, version = 1, rank = `${number}0`): Brief => ({
  ...{ id: `SHOP-${number}`, title: 'A card', lane, version, rank, priority: 'medium', labels: [] },
  ...{ archived: false, paused: false, activity: null, assignee: null, attention: null },
});

const lane = (id: string, cards: Brief[], count = cards.length) => ({
  ...{ id, name: id, wipLimit: null, count },
  page: { cards, nextCursor: count > cards.length ? 'next' : null },
});

const numbers = (board: BoardCards) => board.lanes.map(({ cards }) => cards.map(({ id }) => Number(id.slice(5))));

test('a moved card takes its rank in the other lane, and older news does not move it back', () => {
  const board = new BoardCards([lane('todo', [card(1, 'todo')]), lane('dev', [card(2, 'dev'), card(3, 'dev')])]);

  board.put(card(1, 'dev', 2, '25'));
  board.put(card(1, 'todo', 1));

  expect(numbers(board)).toEqual([[], [2, 1, 3]]);
  expect(board.lanes.map(({ count }) => count)).toEqual([0, 3]);
});

test('a list that has been drawn stays as it was when its lane changes', () => {
  const board = new BoardCards([lane('todo', [card(1, 'todo')])]);
  const drawn = board.lanes[0].cards;

  board.drop(card(1, 'todo', 2));

  expect([drawn.length, numbers(board)]).toEqual([1, [[]]]);
});

test('a late page does not bring back a card that has left the board', () => {
  const board = new BoardCards([lane('todo', [card(1, 'todo')], 2)]);

  board.drop(card(2, 'todo', 2));
  board.addPage('todo', { cards: [card(2, 'todo')], nextCursor: null });

  expect(numbers(board)).toEqual([[1]]);
});

test('a card beyond the loaded pages stands after the gap, until a page closes it', () => {
  const board = new BoardCards([lane('todo', [card(1, 'todo')], 3)]);
  const [todo] = board.lanes;

  board.put(card(3, 'todo'));
  expect([todo.count, todo.gap]).toEqual([3, { cursor: 'next', index: 1 }]);
  board.drop(card(1, 'todo', 2));
  expect(todo.gap?.index).toBe(0);
  board.addPage('todo', { cards: [card(2, 'todo'), card(3, 'todo')], nextCursor: null });

  expect([todo.count, todo.gap, numbers(board)]).toEqual([2, undefined, [[2, 3]]]);
});

test('a pinned card holds its place through news of earlier moves, and if refused takes the last place that the server gave', () => {
  const board = new BoardCards([lane('todo', [card(1, 'todo'), card(2, 'todo'), card(3, 'todo')])]);

  board.pin('SHOP-1', 'SHOP-2');
  board.pin('SHOP-1', 'SHOP-3');
  board.put(card(1, 'todo', 2, '25'));
  expect(numbers(board)).toEqual([[2, 3, 1]]);

  board.unpin('SHOP-1', 'refused');
  expect(numbers(board)).toEqual([[2, 1, 3]]);
});

const strip = (...gates: Strip['gates']): Strip => ({
  cardId: 'SHOP-1',
  gates,
  moves: [
    { to: 'todo', needsReason: true },
    { to: 'review', needsReason: false },
  ],
});
const WAIVED = { gate: 'scope', state: 'waived', waitsFor: null };
const UNCHECKED = { gate: 'fitness', state: 'missing', waitsFor: 'check' };
const FAILED = { gate: 'report', state: 'failed', waitsFor: null };

test.each([
  ['review', [WAIVED], 'Open'],
  ['review', [WAIVED, UNCHECKED], 'Checks will run'],
  ['review', [FAILED, UNCHECKED], 'Unmet: report'],
  ['todo', [FAILED], 'Needs a reason'],
  ['done', [], 'No move leads here'],
])('what the lane %s says to a card: case %#', (to, gates, text) => {
  expect(welcomeOf(strip(...gates), to).text).toBe(text);
});

test('a turn in the queue is told as an ordinal', () => {
  const lines = [1, 2, 3, 11, 22].map((turn) => statusLine(card(1, 'todo'), undefined, turn, String));

  expect(lines).toEqual(['1st', '2nd', '3rd', '11th', '22nd'].map((turn) => `${turn} in the queue`));
});
