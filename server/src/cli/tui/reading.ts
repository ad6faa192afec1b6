import { setTimeout as delay } from 'node:timers/promises';
import { mutate, query, REFUSAL } from '../client.js';
import { Failure } from '../output.js';

const READ_MS = 15_000;
const WRITE_MS = 60_000;
const LEAST_REST_MS = 100;

export const read = <Result>(operation: string, variables?: object) =>
  query<Result>(operation, variables, AbortSignal.timeout(READ_MS));

/** `call` is the mutation with its arguments, and `declared` their types. A refusal is thrown. */
export const write = <Result extends object>(declared: string, call: string, variables: object, selection = '') =>
  mutate<Result>(
    `mutation (${declared}) { result: ${call} { __typename ${selection} ${REFUSAL} } }`,
    variables,
    AbortSignal.timeout(WRITE_MS),
  );

/**
 * What was last read of something, which a failure leaves in place. Any number of refreshes during a read cost one
 * more, after a rest as long as that read took. So a lone change shows at once, and a storm of them is cheap.
 */
export class Reading<Value> {
  value?: Value;
  failure?: Failure;
  private isWanted = false;
  private isBusy = false;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly load: () => Promise<Value>,
    private readonly onRead: (value: Value | undefined) => void,
  ) {}

  refresh(): void {
    this.isWanted = true;
    if (!this.isBusy) void this.work();
  }

  /** Resolves once a read that began after this call has ended, well or not. */
  refreshed(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      this.refresh();
    });
  }

  private async work(): Promise<void> {
    this.isBusy = true;
    while (this.isWanted) {
      this.isWanted = false;
      const [began, served] = [Date.now(), this.waiting.splice(0)];
      try {
        this.value = await this.load();
        this.failure = undefined;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.failure = error;
      }
      this.onRead(this.value);
      for (const resolve of served) resolve();
      await delay(Math.max(LEAST_REST_MS, this.failure ? 0 : Date.now() - began));
    }
    this.isBusy = false;
  }
}
