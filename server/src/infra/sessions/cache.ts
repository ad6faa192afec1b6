import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { VERSION } from '../config/paths.js';
import { parsed } from './head.js';
import type { Pace } from './pace.js';
import { sessionsFolderIn } from './places.js';

/** Raise it when a file that has not changed would be read differently. */
const EDITION = 2;
/** Entries in one line of the file, which is as much as is parsed or printed without a pause. */
const BATCH = 500;

type Entry = [path: string, stamp: string, value: unknown];

export const stampOf = (stats: Stats | undefined) => (stats ? `${Math.round(stats.mtimeMs * 1000)}:${stats.size}` : '');

/** What was made of each file, for as long as its stamp is the same. It keeps only what the last look asked for. */
export class ParseCache {
  private readonly stored = new Map<string, Entry>();
  private readonly used: Entry[] = [];
  private hasNews = false;

  private constructor(
    private readonly path: string,
    private readonly heading: string,
    private readonly pace: Pace,
  ) {}

  /** One that is missing, damaged or was made by another `recipe` is empty. */
  static async open(home: string, name: string, recipe: unknown, pace: Pace): Promise<ParseCache> {
    const path = join(sessionsFolderIn(home), 'cache', `${name}.jsonl`);
    const cache = new ParseCache(path, `${JSON.stringify([VERSION, EDITION, recipe])}\n`, pace);
    const lines = linesOf(await readFile(path).catch(() => Buffer.alloc(0)));
    if (lines.next().value !== cache.heading) return cache;
    await pace.each(lines, (line) => {
      const batch = parsed(line);
      if (!Array.isArray(batch) || !batch.every(Array.isArray)) return;
      for (const entry of batch as Entry[]) cache.stored.set(entry[0], entry);
    });
    return cache;
  }

  get(path: string, stamp: string): unknown {
    const entry = this.stored.get(path);
    if (entry?.[1] !== stamp) return undefined;
    this.used.push(entry);
    return entry[2];
  }

  set<T>(path: string, stamp: string, value: T): T {
    this.used.push([path, stamp, value]);
    this.hasNews = true;
    return value;
  }

  /** Each writer puts a whole file in place, so of two the later wins. */
  async save(): Promise<void> {
    if (!this.hasNews && this.used.length === this.stored.size) return;
    const lines = [this.heading];
    const starts = Array.from({ length: Math.ceil(this.used.length / BATCH) }, (_, index) => index * BATCH);
    await this.pace.each(starts, (start) => lines.push(`${JSON.stringify(this.used.slice(start, start + BATCH))}\n`));

    const draft = `${this.path}.${randomUUID()}`;
    try {
      await mkdir(dirname(draft), { recursive: true, mode: 0o700 });
      await writeFile(draft, lines, { mode: 0o600 });
      await rename(draft, this.path);
    } catch {
      // A full or read-only disk only makes the next look slower.
      await rm(draft, { force: true }).catch(() => undefined);
    }
  }
}

function* linesOf(bytes: Buffer): Generator<string> {
  for (let start = 0, end; (end = bytes.indexOf('\n', start) + 1) > 0; start = end) {
    yield bytes.toString('utf8', start, end);
  }
}
