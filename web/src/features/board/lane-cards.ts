import type { Brief, Page } from './board.operations';

type Ranked = Pick<Brief, 'id' | 'rank'>;

const isBefore = (a: Ranked, b: Ranked) => (a.rank === b.rank ? a.id < b.id : a.rank < b.rank);

/** What is known of one lane, in order. A change finds its place by halving, and sorts nothing. */
export class LaneCards {
  /** Replaced, never changed: the virtual list draws again by itself, from the one that it was last given. */
  cards: readonly Brief[] = [];
  /** Where the loaded pages end, until the whole lane is known. A card that was heard of may stand beyond it. */
  private edge?: { cursor: string; last: Ranked };

  constructor(
    readonly id: string,
    readonly name: string,
    readonly wipLimit: number | null,
    /** As the server last said. */
    private counted: number,
  ) {}

  get count(): number {
    return this.edge ? Math.max(this.counted, this.cards.length) : this.cards.length;
  }

  /** The cards that are not loaded yet, which belong before the card at `index`. */
  get gap(): { cursor: string; index: number } | undefined {
    if (!this.edge) return undefined;
    const { cursor, last } = this.edge;
    const index = this.indexOf(last);
    return { cursor, index: index + Number(this.cards[index]?.id === last.id) };
  }

  /** Where the card stands, or would. */
  indexOf(card: Ranked): number {
    let [low, high] = [0, this.cards.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const other = this.cards[middle];
      if (other && isBefore(other, card)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  add(card: Brief): void {
    this.cards = this.cards.toSpliced(this.indexOf(card), 0, card);
  }

  remove(card: Brief): void {
    this.cards = this.cards.toSpliced(this.indexOf(card), 1);
  }

  recount(count: number): void {
    this.counted = count;
  }

  reach({ cards, nextCursor }: Page): void {
    const last = cards.at(-1);
    this.edge = nextCursor && last ? { cursor: nextCursor, last } : undefined;
  }
}
