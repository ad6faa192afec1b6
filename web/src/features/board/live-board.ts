import { backOff } from '../../graphql/back-off';
import { request } from '../../graphql/request';
import { watch } from '../../graphql/watch';
import { BoardCards } from './board-cards';
import { CARD_CHANGED, MATCHES, MATCHING_IDS, MORE_CARDS, TOTALS, type Brief, type Change } from './board.operations';
import { coalesce } from './coalesce';
import { isNarrow, type Filter } from './filters';
import { loadLanes } from './first-load';
import { GateStrips } from './gate-strips';

const FRAME_MS = 16;
const MATCHES_REST_MS = 200;
const TOTALS_REST_MS = 500;
const MOST_DOUBTS_AT_ONCE = 100;

interface Doubt {
  id: string;
  version: number;
  /** What an event said of the card, which then need not be asked for again. */
  told?: Brief;
}

const turnsIn = (queue: string[]) => new Map(queue.map((id, index) => [id, index + 1]));

/** A board that is loaded once, and kept current by its events. What an event cannot say is asked for in batches. */
export class LiveBoard {
  cards?: BoardCards;
  readonly strips = new GateStrips(() => this.changed());
  /** Each waiting card's turn, from 1. */
  queue = new Map<string, number>();
  labels = new Set<string>();
  paused = false;
  offline = false;
  problem?: string;
  /** Counts the changes to the board's own settings. */
  settingsChanges = 0;

  /** The filter in the address, and the one that `cards` were loaded by. */
  private wanted: Filter = {};
  private filter: Filter = {};
  private loading?: { heardMeanwhile: Change[] };
  private loads = 0;
  /** How many events each card has had. Its version will not do: a comment or a refusal leaves that as it was. */
  private readonly heard = new Map<string, number>();
  /** Cards that may or may not belong on the screen, until the server has said. */
  private readonly doubts = new Map<string, Doubt>();
  private pagesAwaited = 0;
  private cursor?: string;
  private stopWatching?: () => void;
  private renders = 0;
  private listener?: () => void;

  constructor(readonly key: string) {}

  readonly listen = (listener: () => void) => {
    this.listener = listener;
    return () => {
      this.stopWatching?.();
      this.listener = this.loading = this.stopWatching = undefined;
    };
  };

  readonly snapshot = () => this.renders;

  readonly changed = coalesce(FRAME_MS, () => {
    this.renders++;
    this.listener?.();
  });

  get isNarrow(): boolean {
    return isNarrow(this.filter);
  }

  /** Changes whenever the card may have. */
  revisionOf(cardId: string): string {
    return `${this.loads}.${this.heard.get(cardId) ?? 0}`;
  }

  async load(filter = this.wanted, failures = 0): Promise<void> {
    const loading = { heardMeanwhile: new Array<Change>() };
    this.loading = loading;
    this.wanted = filter;
    const { data, problem } = await loadLanes(this.key, filter);
    if (this.loading !== loading) return;
    this.problem = problem?.message;
    if (problem) {
      const retry = () => this.loading === loading && void this.load(filter, failures + 1);
      if (problem.unreachable) setTimeout(retry, backOff(failures));
      else this.loading = undefined;
      this.changed();
      return;
    }

    this.loading = undefined;
    this.filter = filter;
    this.cards = new BoardCards(data.board.lanes);
    this.labels = new Set(data.board.labels);
    this.paused = data.board.paused;
    this.queue = turnsIn(data.board.queue);
    this.loads++;
    this.cursor ??= data.board.cursor;
    this.stopWatching ??= this.watch();
    for (const news of loading.heardMeanwhile) this.apply(news);
    this.changed();
  }

  /** Answers why it failed, if it did. */
  async loadMore(lane: string, cursor: string): Promise<string | undefined> {
    const { key, cards, filter } = this;
    this.pagesAwaited++;
    const { data, problem } = await request(MORE_CARDS, { key, lane, cursor, filter });
    this.pagesAwaited--;
    if (data) cards?.addPage(lane, data.cards);
    this.changed();
    return problem?.message;
  }

  /** Asks the server where the card stands, and whether the filter lets it through. */
  doubt(id: string, told?: Brief): void {
    this.doubts.set(id, { id, version: (told ?? this.cards?.get(id))?.version ?? 0, told });
    this.settleDoubts();
  }

  private watch() {
    return watch(CARD_CHANGED, () => ({ key: this.key, after: this.cursor }), {
      onData: ({ cardChanged }) => this.hear(cardChanged),
      onLost: () => {
        this.offline = true;
        this.changed();
      },
    });
  }

  private hear(news: Change) {
    const { cursor, replays, card } = news;
    this.cursor = cursor;
    if (card) {
      this.heard.set(card.id, (this.heard.get(card.id) ?? 0) + 1);
      this.loading?.heardMeanwhile.push(news);
      this.apply(news);
    } else {
      // This is a greeting, or else the board itself has changed, and with it perhaps what any card is waiting for.
      if (!replays) void this.load();
      if (this.offline || !replays) this.catchUp();
      this.offline = false;
    }
    this.changed();
  }

  /** Asks again for what may have changed with the board, or failed during an outage. */
  private catchUp() {
    this.settingsChanges++;
    this.strips.outdateAll();
    this.settleDoubts();
    this.readTotals();
  }

  private apply({ card, change, sameGates, sameQueue, sameMatches, sameText, strip }: Change) {
    const { cards, strips } = this;
    if (!cards || !card) return;
    const before = cards.get(card.id);
    const mayCross = this.isNarrow && !(sameMatches && (sameText || !this.filter.query));
    // An answer that is on its way may be older than this event.
    const isAwaited = this.doubts.has(card.id) || this.pagesAwaited > 0;
    if (mayCross || (this.isNarrow && isAwaited)) this.doubt(card.id, card);
    if (card.archived && !this.filter.archived) cards.drop(card);
    else if (before || !this.isNarrow) cards.put(card);
    for (const label of card.labels) this.labels.add(label);

    const hasMoved = change !== 'changed';
    if (hasMoved) strips.forget(card.id, card.version);
    // A place in a lane with a limit opens or shuts other cards' gates.
    if (hasMoved && [before, card].some((one) => cards.lane(one?.lane)?.wipLimit)) strips.outdateAll();
    else if (strip) strips.put(strip);
    else if (!sameGates) strips.outdate(card.id);

    // Beyond the loaded pages, a card can enter or leave the filter unseen.
    const mayAlterCount = hasMoved || (mayCross && !before && cards.lane(card.lane)?.gap);
    if (mayAlterCount || !sameQueue) this.readTotals();
  }

  private readonly readTotals = coalesce(TOTALS_REST_MS, async () => {
    const { key, cards, filter } = this;
    // A lane that is loaded whole counts its own cards.
    const counts = cards?.lanes.some(({ gap }) => gap) ?? false;
    const { data } = await request(TOTALS, { key, filter, counts });
    if (!data) return;
    for (const { id, count } of data.board.lanes ?? []) cards?.lane(id)?.recount(count);
    this.queue = turnsIn(data.board.queue);
    this.changed();
  });

  private readonly settleDoubts = coalesce(MATCHES_REST_MS, async () => {
    const { cards, doubts } = this;
    const batch = [...doubts.values()].slice(0, MOST_DOUBTS_AT_ONCE);
    const matches = cards && batch.length > 0 && (await this.matchesAmong(batch));
    if (!matches) return;
    for (const doubt of batch) if (doubts.get(doubt.id) === doubt) doubts.delete(doubt.id);
    const shown = batch.map(({ id }) => id).filter((id) => cards.get(id));
    for (const doubt of batch) cards.drop(doubt);
    for (const card of matches) cards.put(card);
    if (shown.some((id) => !cards.get(id))) this.readTotals();
    this.changed();
    if (doubts.size > 0) this.settleDoubts();
  });

  private async matchesAmong(batch: Doubt[]): Promise<Brief[] | undefined> {
    const asked = { key: this.key, filter: { ...this.filter, ids: batch.map(({ id }) => id) } };
    const told = batch.flatMap((doubt) => doubt.told ?? []);
    if (told.length < batch.length)
      return (await request(MATCHES, { ...asked, first: batch.length })).data?.cards.cards;
    const { data } = await request(MATCHING_IDS, asked);
    return data && told.filter(({ id }) => data.cards.cards.some((match) => match.id === id));
  }
}
