import { request } from '../../graphql/request';
import { GATE_STRIPS, type Strip } from './board.operations';
import { coalesce } from './coalesce';

const REST_MS = 150;
const MOST_AT_ONCE = 100;

/** The gates and moves of the cards on the screen. Judging a card can take git, so no other card's are asked for. */
export class GateStrips {
  private readonly known = new Map<string, Strip>();
  /** The newest version of each card that a strip or a move has told of. An answer can arrive after later news. */
  private readonly versions = new Map<string, number>();
  private readonly fresh = new Set<string>();
  private readonly onScreen = new Set<string>();

  constructor(private readonly changed: () => void) {}

  get(cardId: string | undefined): Strip | undefined {
    return this.known.get(cardId ?? '');
  }

  /** Keeps the card's strip current, until the returned function is called. */
  readonly follow = (cardId: string): (() => void) => {
    this.onScreen.add(cardId);
    this.readSoon();
    return () => this.onScreen.delete(cardId);
  };

  outdate(cardId: string): void {
    this.fresh.delete(cardId);
    this.readSoon();
  }

  outdateAll(): void {
    this.fresh.clear();
    this.readSoon();
  }

  /** Its gates were those of the lane that it has left. */
  forget(cardId: string, version: number): void {
    this.known.delete(cardId);
    this.versions.set(cardId, version);
  }

  put(strip: Strip): void {
    if (strip.version < (this.versions.get(strip.cardId) ?? 0)) return;
    this.versions.set(strip.cardId, strip.version);
    this.known.set(strip.cardId, strip);
  }

  /** The tiles of one render share a request. */
  private readSoon() {
    queueMicrotask(this.read);
  }

  private readonly read = coalesce(REST_MS, async () => {
    const wanted = [...this.onScreen].filter((id) => !this.fresh.has(id));
    const ids = wanted.slice(0, MOST_AT_ONCE);
    if (ids.length === 0) return;
    for (const id of ids) this.fresh.add(id);
    const { data } = await request(GATE_STRIPS, { ids });
    if (!data) {
      for (const id of ids) this.fresh.delete(id);
      return;
    }
    for (const strip of data.gateStrips) this.put(strip);
    this.changed();
    if (wanted.length > ids.length) this.read();
  });
}
