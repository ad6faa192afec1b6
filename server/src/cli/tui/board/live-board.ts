import type { GateView } from '../../../app/cards/card.views.js';
import { BRIEF, type Brief, type Card } from '../card/card.js';
import { read, Reading } from '../reading.js';
import { Cursor } from '../ui/cursor.js';
import type { Workspace } from '../workspace.js';

/** How many cards of a lane are read beyond the chosen one. */
const AHEAD = 40;
const LARGEST_PAGE = 500;
const MOST_STRIPS = 100;

interface Page {
  cards: Brief[];
  nextCursor: string | null;
}

interface LaneHead {
  id: string;
  name: string;
  /** Of those that meet the filter. */
  count: number;
  total: number;
  wipLimit: number | null;
}

export type Lane = LaneHead & { cursor: Cursor<Brief> };

export interface Strip {
  cardId: string;
  gates: Pick<GateView, 'gate' | 'state'>[];
  moves: Card['moves'];
}

interface Loaded {
  paused: boolean;
  lanes: (LaneHead & { page: Page })[];
}

const PAGE = `cards { ${BRIEF} } nextCursor`;
const LANES = `query ($key: String!, $filter: CardFilter) { result: board(key: $key) {
  paused lanes(filter: $filter) { id name count total wipLimit page(first: ${AHEAD}) { ${PAGE} } } } }`;
const MORE = `query ($key: String!, $filter: CardFilter, $lane: String!, $cursor: String!, $first: Int!) {
  result: cards(boardId: $key, filter: $filter, lane: $lane, cursor: $cursor, first: $first) { ${PAGE} } }`;
const STRIPS = `query ($ids: [String!]!) {
  result: gateStrips(cardIds: $ids) { cardId gates { gate state } moves { to needsReason } } }`;

/** The head of each lane, as far as the person has gone down it, and the gates of only the cards on the screen. */
export class LiveBoard {
  lanes: Lane[] = [];
  /** The index of the chosen lane. */
  at = 0;
  filter: { query?: string; needsPerson?: true } = {};
  readonly cards: Reading<Loaded>;
  private readonly strips: Reading<Map<string, Strip>>;
  private onScreen: Brief[] = [];
  private readonly open = new AbortController();

  constructor(
    workspace: Workspace,
    readonly key: string,
  ) {
    this.cards = new Reading(
      () => this.load(),
      (loaded) => {
        if (loaded && !this.cards.failure) this.lay(loaded);
        workspace.shell.redraw();
      },
    );
    this.strips = new Reading(() => this.judge(), workspace.shell.redraw);
    this.cards.refresh();
    workspace.watchBoard(
      key,
      ({ card, sameGates }) => {
        this.cards.refresh();
        if (!card || !sameGates) this.strips.refresh();
      },
      this.open.signal,
    );
  }

  get lane(): Lane | undefined {
    return this.lanes[this.at];
  }

  get chosen(): Brief | undefined {
    return this.lane?.cursor.chosen;
  }

  close(): void {
    this.open.abort();
  }

  /** It may change the choice, so the keys after it must wait. */
  narrow(filter: LiveBoard['filter']): Promise<void> {
    this.filter = { ...this.filter, ...filter };
    return this.cards.refreshed();
  }

  async chooseNew(cardId: string): Promise<void> {
    await this.cards.refreshed();
    this.choose(cardId);
  }

  stripOf(card: Brief): Strip | undefined {
    return this.strips.value?.get(placeOf(card));
  }

  /** Reads what these cards lack, and the cards below them. */
  see(cards: Brief[]): void {
    const seen = new Set(this.onScreen.map(placeOf));
    this.onScreen = cards.slice(0, MOST_STRIPS);
    if (this.onScreen.some((card) => !seen.has(placeOf(card)))) this.strips.refresh();
    const isNearEnd = ({ count, cursor: { row, items } }: Lane) => items.length < Math.min(count, row + AHEAD / 2);
    if (!this.cards.failure && this.lanes.some(isNearEnd)) this.cards.refresh();
  }

  private async load(): Promise<Loaded> {
    const { key, filter } = this;
    const loaded = await read<Loaded>(LANES, { key, filter });
    for (const { id, page } of loaded.lanes) {
      const wanted = (this.lanes.find((lane) => lane.id === id)?.cursor.row ?? 0) + AHEAD;
      while (page.nextCursor && page.cards.length < wanted - AHEAD / 4) {
        const first = Math.min(wanted - page.cards.length, LARGEST_PAGE);
        const more = await read<Page>(MORE, { key, filter, lane: id, cursor: page.nextCursor, first });
        page.cards.push(...more.cards);
        page.nextCursor = more.nextCursor;
      }
    }
    return loaded;
  }

  /** The choice goes with its card to another lane, so that the next key acts on the card that it was meant for. */
  private lay({ lanes }: Loaded): void {
    const [isFirst, chosenId] = [this.lanes.length === 0, this.chosen?.id];
    this.lanes = lanes.map(({ page, ...head }) => {
      const cursor = this.lanes.find(({ id }) => id === head.id)?.cursor ?? new Cursor<Brief>(({ id }) => id);
      cursor.set(page.cards);
      return { ...head, cursor };
    });
    if (chosenId && this.choose(chosenId)) return;
    const mayWander = isFirst || Object.values(this.filter).some(Boolean);
    const filled = mayWander && !this.chosen ? this.lanes.findIndex(({ count }) => count > 0) : -1;
    this.at = filled >= 0 ? filled : Math.min(this.at, lanes.length - 1);
  }

  private choose(cardId: string): boolean {
    const at = this.lanes.findIndex(({ cursor }) => cursor.choose(cardId));
    if (at >= 0) this.at = at;
    return at >= 0;
  }

  private async judge(): Promise<Map<string, Strip>> {
    const places = new Map(this.onScreen.map((card) => [card.id, placeOf(card)]));
    const strips = places.size > 0 ? await read<Strip[]>(STRIPS, { ids: [...places.keys()] }) : [];
    return new Map(strips.map((strip) => [places.get(strip.cardId) ?? '', strip]));
  }
}

/** A strip holds for the lane in which it was read. */
const placeOf = ({ id, lane }: Brief) => `${id} ${lane}`;
