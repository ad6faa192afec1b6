import { Redis, type RedisOptions } from 'ioredis';
import { messageOf } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';

const RECONNECT_MS = 500;

/** It reconnects for ever. While it is cut off, commands fail at once: nothing that goes through Redis is the truth. */
export const redisAt = (url: string, options: RedisOptions = {}) =>
  new Redis(url, {
    retryStrategy: () => RECONNECT_MS,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    ...options,
  });

/** A Redis that has never answered is more likely mistyped than down. */
export async function checkRedis(url: string): Promise<void> {
  const redis = redisAt(url, { lazyConnect: true, retryStrategy: () => null, commandTimeout: 10_000 });
  let cause: unknown;
  redis.on('error', (error) => (cause ??= error));
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    throw new SetupError(`Could not connect to Redis at ${new URL(url).host}: ${messageOf(cause ?? error)}`);
  } finally {
    redis.disconnect();
  }
}
