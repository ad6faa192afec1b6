import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Config } from '../config/config.js';
import { ServerLock } from '../database/server-lock.js';
import { KeyedMutex } from '../keyed-mutex.js';

const TRY_AGAIN_MS = 20;

/** Runs the work for one key one piece at a time, across the team. */
@Injectable()
export class Locks {
  private readonly here = new KeyedMutex();

  constructor(
    private readonly config: Config,
    private readonly lock: ServerLock,
  ) {}

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    return this.here.run(key, this.config.isAlone ? work : () => this.holding(key, work));
  }

  private async holding<T>(key: string, work: () => Promise<T>): Promise<T> {
    // To wait inside Postgres would hold up the heartbeat, which shares the connection.
    while (!(await this.ask('pg_try_advisory_lock', key))) await delay(TRY_AGAIN_MS);
    try {
      return await work();
    } finally {
      await this.ask('pg_advisory_unlock', key);
    }
  }

  private async ask(what: 'pg_try_advisory_lock' | 'pg_advisory_unlock', key: string): Promise<boolean> {
    const [row] = await this.lock.query<{ did: boolean }>(`SELECT ${what}(hashtextextended($1, 2)) AS did`, [key]);
    return row?.did === true;
  }
}
