import { hash } from 'node:crypto';

/** A stream of choices that depends only on its seed. */
export class Random {
  #drawn = 0;

  constructor(seed) {
    this.seed = seed;
  }

  below(limit) {
    const bytes = hash('sha256', `${this.seed} ${this.#drawn++}`, 'buffer');
    return Math.floor((bytes.readUInt32BE() / 2 ** 32) * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  shuffle(items) {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }
}
