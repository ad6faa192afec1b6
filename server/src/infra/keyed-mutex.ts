/** Runs the work for one key one piece at a time, in the order asked. */
export class KeyedMutex {
  private readonly last = new Map<string, Promise<unknown>>();

  isHeld(key: string): boolean {
    return this.last.has(key);
  }

  async run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.last.get(key) ?? Promise.resolve()).then(work, work);
    this.last.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.last.get(key) === turn) this.last.delete(key);
    }
  }
}
