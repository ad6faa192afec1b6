import { NO_BOARD, reduceBoard, viewOfLanes, type BoardEvent } from '../src/features/board/board-state';
import type { Brief } from '../src/features/board/board.operations';

const card = (number: number, lane: string, version = 1, rank = number): Brief => ({
  id: `SHOP-${number}`,
  title: 'A card',
  lane,
  version,
  rank: String(rank),
  activity: null,
  attention: null,
});

const lane = (id: string, cards: Brief[], count = cards.length) => ({
  id,
  name: id,
  wipLimit: null,
  count,
  page: { cards, nextCursor: count > cards.length ? 'next' : null },
});

const began: BoardEvent = { type: 'began' };
const loaded = (...lanes: ReturnType<typeof lane>[]): BoardEvent => ({ type: 'loaded', watch: 1, lanes });
const created = (card: Brief): BoardEvent => ({ type: 'changed', card, movedFrom: null, created: true });
const moved = (card: Brief, movedFrom: string): BoardEvent => ({ type: 'changed', card, movedFrom, created: false });

const after = (...events: BoardEvent[]) => viewOfLanes([began, ...events].reduce(reduceBoard, NO_BOARD));
const ids = (cards: Brief[]) => cards.map(({ id }) => id);

test('a moved card leaves one lane and takes its rank in the other', () => {
  const [todo, dev] = after(
    loaded(lane('todo', [card(1, 'todo')]), lane('dev', [card(2, 'dev'), card(3, 'dev')])),
    moved(card(1, 'dev', 2, 2.5), 'todo'),
  );

  expect(todo).toMatchObject({ count: 0, cards: [] });
  expect(dev.count).toBe(3);
  expect(ids(dev.cards)).toEqual(['SHOP-2', 'SHOP-1', 'SHOP-3']);
});

test('cards of one rank are ordered by number', () => {
  const [todo] = after(loaded(lane('todo', [card(10, 'todo', 1, 0)])), created(card(9, 'todo', 1, 0)));

  expect(ids(todo.cards)).toEqual(['SHOP-9', 'SHOP-10']);
});

test('a change that is heard while an older load is on its way survives it', () => {
  const lanes = after(moved(card(1, 'dev', 2), 'todo'), loaded(lane('todo', [card(1, 'todo')]), lane('dev', [])));

  expect(lanes.map(({ count }) => count)).toEqual([0, 1]);
});

test('a change that the load already held is neither applied nor counted again', () => {
  const [todo, dev] = after(
    loaded(lane('todo', [card(2, 'todo')], 60), lane('dev', [card(1, 'dev', 2)])),
    created(card(1, 'todo', 1)),
    moved(card(1, 'dev', 2), 'todo'),
  );

  expect([todo.count, dev.count]).toEqual([60, 1]);
  expect(ids(dev.cards)).toEqual(['SHOP-1']);
});

test('a partly loaded lane counts cards that it has never shown', () => {
  const [todo] = after(loaded(lane('todo', [card(1, 'todo')], 60), lane('dev', [])), moved(card(55, 'dev', 2), 'todo'));

  expect(todo).toMatchObject({ count: 59, cursor: 'next' });
});

test('a new card beyond the loaded pages is shown after the gap, until a page closes it', () => {
  const events = [loaded(lane('todo', [card(1, 'todo')], 2)), created(card(3, 'todo'))];
  const page = { cards: [card(2, 'todo'), card(3, 'todo')], nextCursor: null };

  expect(after(...events)[0]).toMatchObject({ count: 3, later: [{ id: 'SHOP-3' }] });
  const [todo] = after(...events, { type: 'paged', watch: 1, lane: 'todo', page });
  expect(todo).toMatchObject({ count: 3, later: [], cursor: null });
  expect(ids(todo.cards)).toEqual(['SHOP-1', 'SHOP-2', 'SHOP-3']);
});

test('a count that raced a change is read again, and a recount that raced one is dropped', () => {
  const events = [created(card(61, 'todo')), loaded(lane('todo', [card(1, 'todo')], 60))];
  const counted: BoardEvent = { type: 'counted', watch: 1, adjustments: 1, lanes: [{ id: 'todo', count: 61 }] };

  expect(after(...events, counted)[0].count).toBe(61);
  expect(after(...events, created(card(62, 'todo')), created(card(63, 'todo')), counted)[0].count).toBe(62);
});

test('a reconnect forgets what was known, and ignores the load of the earlier watch', () => {
  const before = loaded(lane('todo', [card(1, 'todo')]));
  const [todo] = after(
    before,
    { type: 'lost' },
    began,
    { type: 'loaded', watch: 2, lanes: [lane('todo', [])] },
    before,
  );

  expect(todo.cards).toEqual([]);
});
