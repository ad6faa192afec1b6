import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { attempt } from 'es-toolkit';
import { Config } from './config/config.js';
import { lackOfRoom, lackOfRoomToStart, type DiskFull } from './disk-room.js';

/** A command that fills the disk may tidy up as it fails, and its failure would then look like its own. */
const LOOK_EVERY_MS = 250;

const markIn = (home: string) => join(home, 'disk.filled');

/** The mark tells the next start that what was cut short is not to blame. It is empty, and so usually fits at once. */
export async function awaitRoom(home: string, stopping: AbortSignal, restMs: number): Promise<void> {
  const until = performance.now() + restMs;
  do {
    await Promise.allSettled([delay(LOOK_EVERY_MS, undefined, { signal: stopping })]);
    if (!existsSync(markIn(home))) attempt(() => writeFileSync(markIn(home), ''));
  } while (!stopping.aborted && (performance.now() < until || lackOfRoomToStart(home)));
}

/** Watches the data folder's disk. Once that has been full, it counts as full until the app is made anew. */
@Injectable()
export class Disk implements OnApplicationShutdown {
  private shortage?: DiskFull;
  private onFull?: (shortage: DiskFull) => void;
  private looks?: NodeJS.Timeout;

  constructor(private readonly config: Config) {}

  /** Whether a full disk is what ended this node's last spell of work. */
  get hasJustBeenFull(): boolean {
    return existsSync(markIn(this.config.home));
  }

  forgetLastTime(): void {
    rmSync(markIn(this.config.home), { force: true });
  }

  /** Settles when it is full. */
  watch(): Promise<DiskFull> {
    this.looks = setInterval(() => this.look(), LOOK_EVERY_MS).unref();
    return new Promise((resolve) => (this.onFull = resolve));
  }

  look(): DiskFull | undefined {
    this.shortage ??= lackOfRoom(this.config.home);
    if (this.shortage) this.onFull?.(this.shortage);
    return this.shortage;
  }

  onApplicationShutdown(): void {
    clearInterval(this.looks);
  }
}
