import type { Brief, LoadedLane, Page } from './board.operations';

interface Lane extends Omit<LoadedLane, 'page'> {
  /** Where the loaded pages end. Null once the whole lane is known. */
  edge: { cursor: string; last: Brief } | null;
}

type Cards = Partial<Record<string, Brief>>;

export interface BoardState {
  lanes?: Lane[];
  cards: Cards;
  /** How many events each card has had. Its version will not do: a comment or a refusal leaves that as it was. */
  heard: Partial<Record<string, number>>;
  /** Cards heard of since the watch began, until its load arrives. Either may be the newer. */
  racing: Cards | null;
  /** Counts the watches. An answer that was asked for during an earlier one is dropped. */
  watch: number;
  offline: boolean;
  /**
   * How many changes the partly loaded lanes' counts have been adjusted for. A count carries no version, so it may
   * have held one of them already, and is read again once they pause.
   */
  adjustments: number;
}

export type BoardEvent =
  | { type: 'began' }
  | { type: 'lost' }
  | { type: 'changed'; card: Brief; movedFrom: string | null; created: boolean }
  | { type: 'loaded'; watch: number; lanes: LoadedLane[] }
  | { type: 'paged'; watch: number; lane: string; page: Page }
  | { type: 'counted'; watch: number; adjustments: number; lanes: { id: string; count: number }[] };

export const NO_BOARD: BoardState = { cards: {}, heard: {}, racing: null, watch: 0, offline: false, adjustments: 0 };

export function reduceBoard(state: BoardState, event: BoardEvent): BoardState {
  if ('watch' in event && event.watch !== state.watch) return state;
  switch (event.type) {
    case 'began':
      return { ...state, watch: state.watch + 1, offline: false, racing: {} };
    case 'lost':
      return { ...state, offline: true };
    case 'changed':
      return change(state, event);
    case 'loaded': {
      const lanes = event.lanes.map(({ page, ...lane }) => ({ ...lane, edge: edgeOf(page) }));
      const cards = upsert(
        state.racing ?? {},
        event.lanes.flatMap(({ page }) => page.cards),
      );
      const raced = Object.keys(state.racing ?? {}).length > 0 && lanes.some(({ edge }) => edge);
      return { ...state, lanes, cards, racing: null, adjustments: state.adjustments + Number(raced) };
    }
    case 'paged': {
      const lanes = state.lanes?.map((lane) => (lane.id === event.lane ? { ...lane, edge: edgeOf(event.page) } : lane));
      return { ...state, lanes, cards: upsert(state.cards, event.page.cards) };
    }
    case 'counted': {
      if (event.adjustments !== state.adjustments) return state;
      const counts = new Map(event.lanes.map(({ id, count }) => [id, count]));
      return { ...state, lanes: state.lanes?.map((lane) => ({ ...lane, count: counts.get(lane.id) ?? lane.count })) };
    }
  }
}

function change(state: BoardState, { card, movedFrom, created }: BoardEvent & { type: 'changed' }): BoardState {
  const isNews = card.version > (state.cards[card.id]?.version ?? -1);
  const gain = ({ id }: Lane) => Number(id === card.lane && (created || movedFrom !== null)) - Number(id === movedFrom);
  return {
    ...state,
    cards: upsert(state.cards, [card]),
    heard: { ...state.heard, [card.id]: (state.heard[card.id] ?? 0) + 1 },
    racing: state.racing && upsert(state.racing, [card]),
    lanes: isNews ? state.lanes?.map((lane) => ({ ...lane, count: lane.count + gain(lane) })) : state.lanes,
    adjustments: state.adjustments + Number(state.lanes?.some((lane) => lane.edge && gain(lane) !== 0) ?? false),
  };
}

function upsert(known: Cards, cards: Brief[]): Cards {
  const all = { ...known };
  for (const card of cards) if (card.version > (all[card.id]?.version ?? -1)) all[card.id] = card;
  return all;
}

function edgeOf({ cards, nextCursor }: Page): Lane['edge'] {
  const last = cards.at(-1);
  return nextCursor && last ? { cursor: nextCursor, last } : null;
}

const inOrder = (a: Brief, b: Brief) =>
  Number(a.rank > b.rank) - Number(a.rank < b.rank) || a.id.localeCompare(b.id, 'en', { numeric: true });

export type LaneView = ReturnType<typeof viewOfLanes>[number];

/** `later` holds cards that arrived beyond the loaded pages. They are shown after the gap, and so never vanish. */
export function viewOfLanes({ lanes = [], cards }: BoardState) {
  const all = Object.values(cards)
    .filter((card) => card !== undefined)
    .sort(inOrder);
  return lanes.map(({ edge, count, ...lane }) => {
    const known = all.filter((card) => card.lane === lane.id);
    const isLater = (card: Brief) => edge !== null && inOrder(card, edge.last) > 0;
    const total = edge ? Math.max(count, known.length) : known.length;
    return {
      ...lane,
      count: total,
      cards: known.filter((card) => !isLater(card)),
      later: known.filter(isLater),
      cursor: edge && total > known.length ? edge.cursor : null,
    };
  });
}
