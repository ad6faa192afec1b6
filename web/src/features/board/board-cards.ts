import type { Brief, LoadedLane, Page } from './board.operations';
import { LaneCards } from './lane-cards';

/** The cards that the board shows. Answers and events arrive in any order, and the higher version wins. */
export class BoardCards {
  readonly lanes: LaneCards[];
  private readonly shown = new Map<string, Brief>();
  /** Outlives a card's place on the board, so that a late page does not bring it back. */
  private readonly versions = new Map<string, number>();
  /** Ranks that this person chose and the server has yet to confirm, each beside the last that it told. */
  private readonly pins = new Map<string, { chosen: string; told: string }>();

  constructor(loaded: LoadedLane[]) {
    this.lanes = loaded.map(({ id, name, wipLimit, count }) => new LaneCards(id, name, wipLimit, count));
    for (const { id, page } of loaded) this.addPage(id, page);
  }

  get(cardId: string | undefined): Brief | undefined {
    return this.shown.get(cardId ?? '');
  }

  lane(id: string | undefined): LaneCards | undefined {
    return this.lanes.find((lane) => lane.id === id);
  }

  addPage(laneId: string, page: Page): void {
    this.lane(laneId)?.reach(page);
    for (const card of page.cards) this.put(card);
  }

  put(card: Brief): void {
    if (!this.drop(card)) return;
    const pin = this.pins.get(card.id);
    if (pin) pin.told = card.rank;
    const placed = { ...card, rank: pin?.chosen ?? card.rank };
    this.shown.set(card.id, placed);
    this.lane(card.lane)?.add(placed);
  }

  /** False if a later version of the card is known, which then stays. */
  drop({ id, version }: Pick<Brief, 'id' | 'version'>): boolean {
    if (version < (this.versions.get(id) ?? 0)) return false;
    this.versions.set(id, version);
    const card = this.shown.get(id);
    if (card) this.lane(card.lane)?.remove(card);
    this.shown.delete(id);
    return true;
  }

  /** Shows the card behind another of its lane, or at the top, whatever is heard of it until `unpin`. */
  pin(cardId: string, afterId: string): void {
    const card = this.get(cardId);
    const above = this.get(afterId);
    if (!card) return;
    const told = this.pins.get(cardId)?.told ?? card.rank;
    // The server's ranks are hexadecimal, so this sorts before any that follows.
    this.pins.set(cardId, { chosen: above ? `${above.rank}!` : '', told });
    this.put({ ...card, rank: told });
  }

  /** An accepted card stays where it is until news of it comes. */
  unpin(cardId: string, outcome: 'accepted' | 'refused'): void {
    const [card, pin] = [this.get(cardId), this.pins.get(cardId)];
    this.pins.delete(cardId);
    if (card && pin && outcome === 'refused') this.put({ ...card, rank: pin.told });
  }
}
