import { createPostgresBackend, Queue, Worker } from 'bullmq';
import { noop } from 'es-toolkit';
import type { Redis, RedisOptions } from 'ioredis';
import type { Job } from '../../protocol/jobs.js';
import { redisAt } from '../team/redis.js';

export type Producer = Pick<Queue<Job>, 'addBulk' | 'obliterate' | 'close'>;

/** Where BullMQ keeps its jobs: Postgres for a node that is alone, and Redis for a team. */
export interface Backend {
  connect(): Promise<void>;
  isConnected(): boolean;
  producer(name: string): Producer;
  /** Answers the function that stops it. */
  consume(name: string, concurrency: number, handle: (job: Job) => Promise<void>): Promise<() => Promise<void>>;
  disconnect(): void;
}

type Report = (error: unknown) => void;

/** A failed job is dropped, not retried: the reconciler sends it again for as long as the card needs it. */
const PRODUCING = { defaultJobOptions: { removeOnComplete: true, removeOnFail: true } };

/** The short lock lets a job whose end could not be recorded be taken up again within seconds. */
const CONSUMING = { lockDuration: 10_000, stalledInterval: 3_000, runRetryDelay: 1_000 };

export function onPostgres(connectionString: string, report: Report): Backend {
  const connection = { connectionString, migrate: true, max: 4 };
  return {
    connect: () => Promise.resolve(),
    isConnected: () => true,
    producer: (name) => new Queue(name, { ...PRODUCING, connection }, createPostgresBackend).on('error', report),
    async consume(name, concurrency, handle) {
      const options = { ...CONSUMING, connection, concurrency };
      const worker = new Worker(name, ({ data }: { data: Job }) => handle(data), options, createPostgresBackend);
      worker.on('error', report).on('failed', (_, error) => report(error));
      await worker.waitUntilReady();
      return () => worker.close();
    },
    disconnect: noop,
  };
}

export function onRedis(url: string, report: Report): Backend {
  // The bus says when Redis is lost, and once is enough.
  const sending = redisAt(url, { lazyConnect: true, commandTimeout: 10_000 }).on('error', noop);
  const taking = redisAt(url, { lazyConnect: true, enableOfflineQueue: true, maxRetriesPerRequest: null }).on(
    'error',
    noop,
  );
  const endTaking = ownCopies(taking);
  const isConnected = () => sending.status === 'ready';
  const unlessLost: Report = (error) => isConnected() && report(error);
  const common = { prefix: 'sluice', skipVersionCheck: true };
  return {
    connect: () => sending.connect().catch(noop),
    isConnected,
    producer: (name) =>
      new Queue(name, { ...PRODUCING, ...common, connection: sending, skipWaitingForReady: true }).on(
        'error',
        unlessLost,
      ),
    consume(name, concurrency, handle) {
      const options = { ...CONSUMING, ...common, connection: taking, concurrency };
      const worker = new Worker(name, ({ data }: { data: Job }) => handle(data), options);
      worker.on('error', unlessLost).on('failed', (_, error) => report(error));
      // By force, which does not wait for Redis. That may be gone.
      return Promise.resolve(() => worker.close(true));
    },
    disconnect() {
      sending.disconnect();
      endTaking();
    },
  };
}

/**
 * Answers the function that ends it and its copies for good. BullMQ makes a copy to wait on, and connects that again if
 * it is closed while it is cut off, which would keep the process from ever ending.
 */
function ownCopies(original: Redis): () => void {
  const all = [original];
  const duplicate = original.duplicate.bind(original);
  original.duplicate = (options?: RedisOptions) => {
    const copy = duplicate(options).on('error', noop);
    all.push(copy);
    return copy;
  };
  return () => {
    for (const redis of all) {
      redis.connect = () => Promise.reject(new Error('Connection is closed.'));
      redis.disconnect();
    }
  };
}
