import { identity } from 'es-toolkit';
import { Broadcast } from '../queue/broadcast.js';
import type { Bus } from './bus.js';

/** Messages for watchers on any node. Each topic has a channel of its own, so a node gets only what is watched there. */
export class Relay<Message> {
  private readonly here = new Broadcast<Message>();
  private readonly watched = new Map<string, { watchers: number; link: ReturnType<Bus['listen']> }>();

  /** A watcher gets `greeting` first, and again when messages may have been lost. */
  constructor(
    private readonly bus: Bus,
    private readonly name: string,
    private readonly greeting: Message,
  ) {
    bus.onGap(() => {
      for (const topic of this.watched.keys()) this.here.publish(topic, greeting);
    });
  }

  publish(topic: string, message: Message): void {
    this.here.publish(topic, message);
    void this.bus.tell(`${this.name}:${topic}`, message);
  }

  async watch(topic: string): Promise<AsyncIterableIterator<Message>> {
    const watched = this.watched.get(topic) ?? {
      watchers: 0,
      link: this.bus.listen<Message>(`${this.name}:${topic}`, (message) => this.here.publish(topic, message)),
    };
    this.watched.set(topic, watched);
    watched.watchers++;
    await watched.link.ready;
    const onEnd = () => {
      if (--watched.watchers > 0) return;
      this.watched.delete(topic);
      watched.link.stop();
    };
    return this.here.stream<Message>(topic, this.greeting, identity, { onEnd });
  }
}
