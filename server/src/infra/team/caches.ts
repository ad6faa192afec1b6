import { Injectable } from '@nestjs/common';
import { noop } from 'es-toolkit';
import { Config } from '../config/config.js';
import { faultLog } from '../fault-log.js';
import { within } from '../within.js';
import { Cache, type Read } from './cache.js';
import { Calls } from './calls.js';
import { Locks } from './locks.js';
import { Notices } from './notices.js';

/** A node that is slower than this still hears of the change, a little after its maker is answered. */
const PATIENCE_MS = 1_000;

/** What each node remembers of the database, kept in step by notices. */
@Injectable()
export class Caches {
  private readonly log = faultLog('caches');
  private readonly catchUpAll: () => Promise<unknown>;

  constructor(
    private readonly config: Config,
    private readonly notices: Notices,
    private readonly locks: Locks,
    calls: Calls,
  ) {
    this.catchUpAll = calls.defineOnAll('notices.catchUp', () => notices.catchUp());
  }

  /** A trigger must tell the topic, with `notify_change`. The value is then read again at once. */
  of<Value>(topic: string, read: Read<Value>): Cache<Value> {
    const cache = new Cache(read, (key, work) => this.change(`${topic} ${key}`, work));
    this.notices.listen(topic, (key) => {
      cache.outdate(key);
      cache.get(key).catch(this.log);
    });
    return cache;
  }

  /** Works under a lock, and then lets every node hear its notices, so that the caller may ask any of them next. */
  async change<T>(lockKey: string, work: () => Promise<T>): Promise<T> {
    const answer = await this.locks.run(lockKey, work);
    if (this.config.isAlone) return answer;
    await within(PATIENCE_MS, this.catchUpAll().catch(noop));
    return answer;
  }
}
