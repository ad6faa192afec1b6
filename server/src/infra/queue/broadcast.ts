import { EventEmitter, on } from 'node:events';
import { once } from 'es-toolkit';

/** If a connection breaks between a commit and its answer, the change is saved and nobody is told. */
const LOOK_ANYWAY_MS = 10_000;

/** How many messages may wait for one reader. */
const MAX_WAITING = 1000;

/** Tells listeners in this process that something was committed. */
export class Broadcast<Message> {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  publish(topic: string, message: Message): void {
    this.emitter.emit(`#${topic}`, message);
  }

  /** Returns the function that stops listening. */
  listen(topic: string, listener: (message: Message) => void): () => void {
    this.emitter.on(`#${topic}`, listener);
    return () => this.emitter.off(`#${topic}`, listener);
  }

  /** Those that have a listener. */
  topics(): string[] {
    return this.emitter.eventNames().map((name) => String(name).slice(1));
  }

  /** Looks now, and again after each message, until `look` finds something or `signal` aborts. */
  async until<T>(topic: string, look: () => Promise<T | undefined>, signal: AbortSignal): Promise<T | undefined> {
    let wake: (() => void) | undefined;
    const rouse = () => wake?.();
    const stop = this.listen(topic, rouse);
    const timer = setInterval(rouse, LOOK_ANYWAY_MS).unref();
    signal.addEventListener('abort', rouse);
    try {
      while (!signal.aborted) {
        // Armed before the look, so that a change during it is not missed.
        const changed = new Promise<void>((resolve) => (wake = resolve));
        const found = await look();
        if (found !== undefined) return found;
        await changed;
      }
      return undefined;
    } finally {
      stop();
      clearInterval(timer);
      signal.removeEventListener('abort', rouse);
    }
  }

  /** The topic's messages, shaped or left out. `greeting` comes first, and tells the reader that it will miss nothing from then on. */
  stream<Shaped>(
    topic: string,
    greeting: Shaped,
    shape: (message: Message) => Shaped | undefined,
    { backlog = [], onEnd }: { backlog?: Shaped[]; onEnd?: () => void } = {},
  ): AsyncIterableIterator<Shaped> {
    const inbox = new EventEmitter();
    const messages = on(inbox, 'message') as AsyncIterableIterator<[Shaped]>;
    let waiting = 1 + backlog.length;
    const stop = once(() => {
      stopListening();
      onEnd?.();
    });
    const stopListening = this.listen(topic, (message) => {
      const shaped = shape(message);
      if (shaped === undefined) return;
      if (++waiting <= MAX_WAITING) {
        inbox.emit('message', shaped);
        return;
      }
      stop();
      inbox.emit('error', new Error(`This subscription fell ${MAX_WAITING} messages behind. Subscribe again.`));
    });
    for (const message of [greeting, ...backlog]) inbox.emit('message', message);
    // Not a generator, which could not be closed while it waits for the next message.
    return {
      async next() {
        const result = await messages.next();
        waiting--;
        return result.done ? result : { value: result.value[0] };
      },
      async return() {
        stop();
        await messages.return?.();
        return { done: true, value: undefined };
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }
}
