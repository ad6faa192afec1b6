import { Injectable } from '@nestjs/common';
import { Semaphore } from 'es-toolkit';
import type { Board } from '../boards/board.js';

/** Test suites share ports and databases, so one repository's checks run one at a time unless it allows more. */
@Injectable()
export class Turns {
  private readonly queues = new Map<string, Semaphore>();

  get isBusy(): boolean {
    return [...this.queues.values()].some(({ available, capacity }) => available < capacity);
  }

  /** The work is told whether it had to wait. */
  async take<T>({ repo }: Board, concurrency: number, work: (waited: boolean) => Promise<T>): Promise<T> {
    const key = `${concurrency} ${repo}`;
    const queue = this.queues.get(key) ?? new Semaphore(concurrency);
    this.queues.set(key, queue);

    const waited = queue.available === 0;
    await queue.acquire();
    try {
      return await work(waited);
    } finally {
      queue.release();
    }
  }
}
