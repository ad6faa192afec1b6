import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { noop } from 'es-toolkit';
import type { Redis } from 'ioredis';
import { digest, messageOf } from '../../protocol/text.js';
import { Config } from '../config/config.js';
import { ServerLock } from '../database/server-lock.js';
import { faultLog } from '../fault-log.js';
import { log } from '../log.js';
import { Broadcast } from '../queue/broadcast.js';
import { Nodes } from './nodes.js';
import { redisAt } from './redis.js';

const PING_MS = 2_000;
const SILENCE_MS = 10_000;
/** While Redis is away, this is how often a gap is told again. */
const GAP_EVERY_MS = 10_000;

interface Link {
  sender: Redis;
  receiver: Redis;
  prefix: string;
  pings: NodeJS.Timeout;
}

/**
 * Carries JSON to the other nodes, through Redis. It may be lost, and `onGap` then says so. It is sealed with the team's
 * key, so whoever else reaches Redis can neither read nor forge it. A node that is alone tells nobody.
 */
@Injectable()
export class Bus implements OnApplicationShutdown {
  private readonly log = faultLog('redis');
  private readonly heard = new Broadcast<unknown>();
  private readonly gaps = new Broadcast<string>();
  private readonly listeners = new Map<string, number>();
  private link?: Link;
  private isDown = false;
  private outage?: NodeJS.Timeout;

  constructor(
    private readonly config: Config,
    private readonly lock: ServerLock,
    private readonly nodes: Nodes,
  ) {
    // A node that is killed may have saved what it never told.
    nodes.onDeparture((nodeId) => this.gaps.publish('gap', nodeId));
    this.listen<string>('gap', (nodeId) => this.gaps.publish('gap', nodeId));
  }

  get isConnected(): boolean {
    return this.link?.sender.status === 'ready' && this.link.receiver.status === 'ready';
  }

  /** Settles once Redis has answered or failed. It goes on trying either way. */
  async connect(): Promise<void> {
    const { redisUrl: url } = this.config;
    if (!url) return;
    // No two databases have the same first migration's id, so teams can share a Redis, even with a restored copy.
    const [first] = await this.lock.query<{ id: string }>('SELECT id FROM _prisma_migrations ORDER BY migration_name');
    const open = () => redisAt(url, { lazyConnect: true, autoResubscribe: false, socketTimeout: SILENCE_MS });
    const both = [open(), open()] as const;
    const [sender, receiver] = both;
    const pings = setInterval(() => both.forEach((redis) => void redis.ping().catch(noop)), PING_MS).unref();
    this.link = { sender, receiver, pings, prefix: `sluice:${digest(first?.id ?? '').slice(0, 12)}:` };

    for (const redis of both) redis.on('error', this.lose).on('close', () => this.lose('the connection was closed'));
    receiver.on('messageBuffer', (channel: Buffer, sealed: Buffer) => this.receive(channel.toString(), sealed));
    await Promise.allSettled(both.map((redis) => redis.connect()));
    for (const redis of both) redis.on('ready', () => void this.resume());
    await this.resume();
    await this.tellRoster();
  }

  /** Answers how many nodes it reached. It never fails. */
  async tell(channel: string, message: unknown): Promise<number> {
    if (!this.link) return 0;
    const name = this.link.prefix + channel;
    const sealed = this.config.secretKey.seal(JSON.stringify([this.config.nodeId, message]), name);
    return this.link.sender.publish(name, Buffer.from(sealed.buffer)).catch(() => 0);
  }

  /** Hears other nodes only. `ready` settles once nothing more is missed without a gap. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- The listener names what its channel carries.
  listen<Message>(channel: string, listener: (message: Message) => void): { ready: Promise<unknown>; stop(): void } {
    const stop = this.heard.listen(channel, (message) => listener(message as Message));
    this.listeners.set(channel, (this.listeners.get(channel) ?? 0) + 1);
    return {
      ready: this.subscribe([channel]),
      stop: () => {
        stop();
        const left = (this.listeners.get(channel) ?? 1) - 1;
        if (left > 0) this.listeners.set(channel, left);
        else if (this.listeners.delete(channel))
          this.link?.receiver.unsubscribe(this.link.prefix + channel).catch(noop);
      },
    };
  }

  /** Hears that messages from or to a node may have been lost. If that is this node, any of them may. */
  onGap(listener: (nodeId: string) => void): () => void {
    return this.gaps.listen('gap', listener);
  }

  onApplicationShutdown(): void {
    const { link } = this;
    this.link = undefined;
    clearInterval(link?.pings);
    clearInterval(this.outage);
    link?.sender.disconnect();
    link?.receiver.disconnect();
  }

  private async subscribe(channels: string[]): Promise<void> {
    const { link } = this;
    await link?.receiver.subscribe(...channels.map((channel) => link.prefix + channel)).catch(noop);
  }

  private async resume(): Promise<void> {
    await this.subscribe([...this.listeners.keys()]);
    if (!this.isConnected) return;
    const wasDown = this.isDown;
    if (wasDown) log('warn', 'redis', 'Redis is back.');
    this.isDown = false;
    clearInterval(this.outage);
    this.noteGap();
    if (wasDown) await Promise.all([this.tell('gap', this.config.nodeId), this.tellRoster()]);
  }

  private async tellRoster(): Promise<void> {
    await this.nodes.amendOffer({ isCutOff: this.isDown }).catch(this.log);
  }

  private receive(name: string, sealed: Buffer): void {
    const text = this.config.secretKey.open(sealed, name);
    if (text === undefined || !this.link) return;
    const [from, message] = JSON.parse(text) as [string, unknown];
    try {
      if (from !== this.config.nodeId) this.heard.publish(name.slice(this.link.prefix.length), message);
    } catch (error) {
      // Thrown into the connection's reader, it would cost every other message too.
      this.log(error);
    }
  }

  private readonly noteGap = () => this.gaps.publish('gap', this.config.nodeId);

  private readonly lose = (error: unknown) => {
    if (this.isDown || !this.link) return;
    this.isDown = true;
    this.log(`Lost Redis: ${messageOf(error)}. Jobs wait until it is back, and live updates are slower.`);
    // The roster hears only of a loss that lasts, so that a restart of Redis changes nobody's standing.
    this.outage = setInterval(() => {
      this.noteGap();
      void this.tellRoster();
    }, GAP_EVERY_MS).unref();
    this.noteGap();
  };
}
