import { Injectable } from '@nestjs/common';
import { createPostgresBackend, Queue, Worker } from 'bullmq';
import { LRUCache } from 'lru-cache';
import type { Job } from '../../protocol/jobs.js';
import { messageOf } from '../../protocol/text.js';
import { Config } from '../config/config.js';
import { Database } from '../database/database.js';
import { faultLog } from '../fault-log.js';

export type JobHandlers = { [Kind in Job['kind']]: (job: Extract<Job, { kind: Kind }>) => Promise<void> };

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

/** Carries jobs from the outbox to BullMQ, and from BullMQ to their handlers. */
@Injectable()
export class JobQueue {
  private readonly log = faultLog('jobs');
  /** Each of BullMQ's connections reports the same outage. */
  private readonly justLogged = new LRUCache<string, true>({ max: 20, ttl: 5_000 });
  private readonly connection;
  private readonly queues;
  private workers: { close: () => Promise<void> }[] = [];
  private closing = false;

  constructor(
    config: Config,
    private readonly db: Database,
  ) {
    this.connection = { connectionString: config.databaseUrl, migrate: true, max: 4 };
    // A failed job is dropped, not retried: the reconciler sends it again for as long as the card needs it.
    const options = { connection: this.connection, defaultJobOptions: { removeOnComplete: true, removeOnFail: true } };
    this.queues = QUEUE_NAMES.map((name) => new Queue(name, options, createPostgresBackend).on('error', this.report));
  }

  async start(handlers: JobHandlers): Promise<void> {
    await Promise.all(this.queues.map((queue) => queue.waitUntilReady()));
    const handle = ({ data }: { data: Job }) => (handlers[data.kind] as (job: Job) => Promise<void>)(data);
    // The short lock lets a job whose end could not be recorded be taken up again within seconds.
    const options = { connection: this.connection, lockDuration: 10_000, stalledInterval: 3_000, runRetryDelay: 1_000 };
    const workers = QUEUE_NAMES.map((name) =>
      new Worker(name, handle, { ...options, concurrency: CONCURRENCY[name] }, createPostgresBackend)
        .on('error', this.report)
        .on('failed', (_, error) => {
          this.report(error);
        }),
    );
    this.workers = workers;
    await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  }

  /** A job that a dead worker held would keep its id taken until its lock ran out. */
  async forgetAll(): Promise<void> {
    await Promise.all(this.queues.map((queue) => queue.obliterate({ force: true })));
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
    if (this.closing || jobs.length === 0) return;
    for (const queue of this.queues) {
      const own = jobs.filter(({ kind }) => QUEUE_OF[kind] === queue.name);
      if (own.length > 0)
        await queue.addBulk(own.map((job) => ({ name: job.kind, data: job, opts: { jobId: job.id } })));
    }
    await this.db.$executeRaw`DELETE FROM "Outbox" WHERE id = ANY(${jobs.map(({ id }) => id)}::text[])`;
  }

  /** Takes no more jobs, and waits for those in hand. */
  async stop(): Promise<void> {
    this.closing = true;
    await Promise.all(this.workers.map((worker) => worker.close()));
    await Promise.all(this.queues.map((queue) => queue.close()));
  }

  private readonly report = (error: unknown) => {
    if (this.closing || this.justLogged.has(messageOf(error))) return;
    this.justLogged.set(messageOf(error), true);
    this.log(error);
  };
}
