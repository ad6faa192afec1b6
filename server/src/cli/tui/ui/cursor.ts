import { clamp } from 'es-toolkit/math';
import type { Area } from './area.js';
import type { Line } from './line.js';
import { quiet, type Binding } from './view.js';

/** The keys that go up and down, in a list or a text. */
export const stepKeys = (step: (by: number) => void, page: number): Binding[] => [
  quiet('j down', 'down', () => step(1)),
  quiet('k up', 'up', () => step(-1)),
  quiet('ctrl+d pagedown', 'a page down', () => step(page)),
  quiet('ctrl+u pageup', 'a page up', () => step(-page)),
  quiet('g home', 'to the top', () => step(-Infinity)),
  quiet('G end', 'to the end', () => step(Infinity)),
];

/** The chosen item of a list that changes under it. It stays on its item, or else in its row. */
export class Cursor<Item> {
  row = 0;
  /** Those that were last drawn. */
  shown: Item[] = [];
  items: Item[] = [];
  private top = 0;

  constructor(private readonly idOf: (item: Item) => string) {}

  get chosen(): Item | undefined {
    return this.items[this.row];
  }

  get place(): string {
    return String(Math.min(this.row + 1, this.items.length));
  }

  set(items: Item[]): void {
    const { chosen } = this;
    this.items = items;
    if (!chosen || !this.choose(this.idOf(chosen))) this.step(0);
  }

  choose(id: string): boolean {
    const row = this.items.findIndex((item) => this.idOf(item) === id);
    if (row >= 0) this.row = row;
    return row >= 0;
  }

  step(by: number): void {
    this.row = clamp(this.row + by, 0, Math.max(0, this.items.length - 1));
  }

  bindings(): Binding[] {
    return stepKeys((by) => this.step(by), Math.max(1, this.shown.length - 2));
  }

  /** Draws the items that fit, the chosen one among them, and the start of the next. */
  draw(area: Area, linesOf: (item: Item, isChosen: boolean) => Line[], gap = 0): void {
    const blocks: Line[][] = [];
    const blockAt = (row: number) => (blocks[row] ??= linesOf(this.items[row] as Item, row === this.row));
    /** How many fit, from a row on, upwards or downwards. */
    const fitting = (from: number, by: number) => {
      let [count, room] = [0, area.height + gap];
      for (let row = from; row in this.items && (room -= blockAt(row).length + gap) >= 0; row += by) count++;
      return Math.max(1, count);
    };
    const highestWith = (row: number) => row + 1 - fitting(row, -1);
    const lowest = Math.min(this.row, highestWith(this.items.length - 1));
    this.top = Math.max(0, highestWith(this.row), Math.min(this.top, lowest));
    this.shown = this.items.slice(this.top, this.top + fitting(this.top, 1) + 1);
    const between = Array.from({ length: gap }, (): Line => []);
    area.write(this.shown.flatMap((_, index) => [...blockAt(this.top + index), ...between]));
  }
}
