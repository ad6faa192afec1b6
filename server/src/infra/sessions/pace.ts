import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/** Blocking calls look at a file in a third of the time that promises take. This lets a server answer between them. */
export class Pace {
  private since = performance.now();

  async each<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
    for (const item of items) {
      visit(item);
      if (performance.now() - this.since < SLICE_MS) continue;
      await setImmediate();
      this.since = performance.now();
    }
  }
}
