import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Job } from '../../protocol/jobs.js';
import { messageOf } from '../../protocol/text.js';
import { Config } from '../config/config.js';
import { Database } from '../database/database.js';
import { faultLog } from '../fault-log.js';
import type { About } from '../log.js';
import { timer } from '../metrics.js';
import { onPostgres, onRedis, type Backend, type Producer } from './backends.js';

export type JobHandlers = { [Kind in Job['kind']]: (job: Extract<Job, { kind: Kind }>) => Promise<void> };

/** The ids of the nodes that a job is to wake. With none it is dropped, and the reconciler sends it again. */
export type Route = (job: Job) => Promise<string[]>;

/** Checks and remotes take minutes, so they have their own queue and never hold up a hand-off. */
const QUEUE_OF = {
  advance: 'cards',
  dispatch: 'cards',
  links: 'cards',
  webhook: 'cards',
  check: 'checks',
  follow: 'checks',
  land: 'checks',
  publish: 'checks',
} as const;
const CONCURRENCY = { cards: 8, checks: 100 };
const QUEUE_NAMES = ['cards', 'checks'] as const;

const JOBS = timer('job', 'Jobs that were carried out.', ['kind', 'outcome']);

/** Carries jobs from the outbox to BullMQ, and from BullMQ to their handlers. Each node has queues of its own. */
@Injectable()
export class JobQueue {
  /** Each of BullMQ's connections reports the same outage. */
  private readonly justLogged = new LRUCache<string, true>({ max: 20, ttl: 5_000 });
  private readonly backend: Backend;
  private readonly producers = new Map<string, Producer>();
  /** BullMQ knows these too, unless Redis has been emptied. */
  private readonly inHand = new Map<string, Promise<void>>();
  private stopConsumers: (() => Promise<void>)[] = [];
  private route?: Route;
  private closing = false;

  constructor(
    private readonly config: Config,
    private readonly db: Database,
  ) {
    const { redisUrl, databaseUrl } = config;
    this.backend = redisUrl ? onRedis(redisUrl, this.report) : onPostgres(databaseUrl, this.report);
  }

  get countInHand(): number {
    return this.inHand.size;
  }

  /** Jobs that this node had before a restart would keep their ids taken until their locks ran out, so they go. */
  async start(route: Route, handlers: JobHandlers): Promise<void> {
    const { nodeId } = this.config;
    await this.backend.connect();
    await this.forget(nodeId).catch(this.report);
    this.route = route;
    const handle = (job: Job) => this.once(job, handlers[job.kind] as (job: Job) => Promise<void>);
    this.stopConsumers = await Promise.all(
      QUEUE_NAMES.map((name) => this.backend.consume(`${name}-${nodeId}`, CONCURRENCY[name], handle)),
    );
  }

  /** Drops every job that waits for this node. */
  async forget(nodeId: string): Promise<void> {
    await Promise.all(QUEUE_NAMES.map((name) => this.producerOf(`${name}-${nodeId}`).obliterate({ force: true })));
  }

  /** Sends jobs that were just saved to the outbox. If this fails they stay there, for `drainOutbox`. */
  relay(jobs: Job[]): void {
    if (jobs.length > 0) this.send(jobs).catch(this.report);
  }

  async drainOutbox(): Promise<void> {
    const rows = await this.db.outbox.findMany({ take: 1000 });
    await this.send(rows.map(({ job }) => job as Job));
  }

  /** BullMQ ignores a job whose id it already holds. */
  async send(jobs: Job[]): Promise<void> {
    const { route } = this;
    if (this.closing || jobs.length === 0 || !route || !this.backend.isConnected()) return;
    const byQueue = new Map<string, Parameters<Producer['addBulk']>[0]>();
    for (const job of jobs) {
      for (const name of (await route(job)).map((nodeId) => `${QUEUE_OF[job.kind]}-${nodeId}`)) {
        const own = byQueue.get(name) ?? [];
        byQueue.set(name, own);
        own.push({ name: job.kind, data: job, opts: { jobId: job.id } });
      }
    }
    await Promise.all([...byQueue].map(([name, own]) => this.producerOf(name).addBulk(own)));
    await this.db.$executeRaw`DELETE FROM "Outbox" WHERE id = ANY(${jobs.map(({ id }) => id)}::text[])`;
  }

  /** Takes no more jobs, and waits for those in hand. */
  async stop(): Promise<void> {
    this.closing = true;
    await Promise.all(this.stopConsumers.map((stop) => stop()));
    await Promise.allSettled(this.inHand.values());
    await Promise.all([...this.producers.values()].map((producer) => producer.close()));
    this.backend.disconnect();
  }

  private producerOf(name: string): Producer {
    const producer = this.producers.get(name) ?? this.backend.producer(name);
    this.producers.set(name, producer);
    return producer;
  }

  private once(job: Job, handle: (job: Job) => Promise<void>): Promise<void> {
    const work = this.inHand.get(job.id) ?? this.carryOut(job, handle).finally(() => this.inHand.delete(job.id));
    this.inHand.set(job.id, work);
    return work;
  }

  /** One that fails is not tried again: the reconciler sends another, for as long as it is needed. */
  private async carryOut(job: Job, handle: (job: Job) => Promise<void>): Promise<void> {
    const stop = JOBS.startTimer({ kind: job.kind });
    try {
      await handle(job);
      stop({ outcome: 'done' });
    } catch (error) {
      stop({ outcome: 'failed' });
      const { boardKey: board, cardId: card } = job as { boardKey?: string; cardId?: string };
      this.report(error, { board, card, job: job.kind });
    }
  }

  private readonly report = (error: unknown, about?: About) => {
    if (this.closing || this.justLogged.has(messageOf(error))) return;
    this.justLogged.set(messageOf(error), true);
    faultLog('jobs', about)(error);
  };
}
