import { KeyedMutex } from '../keyed-mutex.js';

/** It is given what was remembered before. An answer of undefined is not remembered. */
export type Read<Value> = (key: string, before: Value | undefined) => Promise<Value>;

type InTurn = <T>(key: string, work: () => Promise<T>) => Promise<T>;

/** Values that are read once, and again after each change. Reads go one at a time, so no older one replaces a newer. */
export class Cache<Value> {
  private readonly known = new Map<string, { value: Value; asOf: number | undefined }>();
  private readonly changes = new Map<string, number>();
  private readonly reads = new KeyedMutex();
  private readonly listeners: ((value: NonNullable<Value>) => void)[] = [];

  constructor(
    private readonly read: Read<Value>,
    private readonly inTurn: InTurn,
  ) {}

  /** With every change that this node has heard of. */
  async get(key: string): Promise<Value> {
    return this.fresh(key) ?? this.reads.run(key, async () => this.fresh(key) ?? this.load(key));
  }

  /** As it was last read. */
  peek(key: string): Value | undefined {
    return this.known.get(key)?.value;
  }

  outdate(key: string): void {
    this.changes.set(key, (this.changes.get(key) ?? 0) + 1);
  }

  /** Hears when a remembered value is replaced by another. */
  onChange(listener: (value: NonNullable<Value>) => void): void {
    this.listeners.push(listener);
  }

  /** One at a time across the team. `work` is given the value as it is when its turn comes. */
  change<T>(key: string, work: (present: Value) => Promise<T>): Promise<T> {
    return this.inTurn(key, async () => {
      // Also after a failure, which may be only the loss of a commit's answer.
      const answer = await work(await this.get(key)).finally(() => this.outdate(key));
      await this.get(key);
      return answer;
    });
  }

  private fresh(key: string): Value | undefined {
    const entry = this.known.get(key);
    return entry?.asOf === this.changes.get(key) ? entry?.value : undefined;
  }

  private async load(key: string): Promise<Value> {
    const [before, asOf] = [this.peek(key), this.changes.get(key)];
    const value = await this.read(key, before);
    if (value === undefined || value === null) {
      this.known.delete(key);
      return value;
    }
    this.known.set(key, { value, asOf });
    if (before !== undefined && value !== before) for (const listener of this.listeners) listener(value);
    return value;
  }
}
