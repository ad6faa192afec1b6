/** Background work that is done now and then, and never twice at once. It is due from the start. */
export class Chore {
  underWay?: Promise<unknown>;
  private dueAt = 0;

  /** `work` must report its own faults. `restMs` counts from its end. */
  constructor(
    private readonly work: () => Promise<unknown>,
    private readonly restMs: number,
  ) {}

  /** Nothing need wait for it. */
  startIfDue(): void {
    if (this.underWay || performance.now() < this.dueAt) return;
    this.dueAt = Infinity;
    this.underWay = this.work().finally(() => {
      this.underWay = undefined;
      this.dueIn(this.restMs);
    });
  }

  /** Brings the next time forward. Said during the work, it holds for a time after that. */
  dueIn(ms: number): void {
    this.dueAt = Math.min(this.dueAt, performance.now() + ms);
  }
}
