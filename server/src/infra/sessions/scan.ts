import { look } from '../executors/sandbox/paths.js';
import { stampOf, type ParseCache } from './cache.js';
import { Head, MOST_HEAD_BYTES } from './head.js';
import type { Pace } from './pace.js';
import type { Reading } from './reading.js';
import { firstPlace } from './tool.js';
import { Unreadable, walk } from './walk.js';

const MOST_FILES = 500_000;

export interface SessionFile {
  path: string;
  head: Head;
  updatedAt: number;
}

/** One look at one tool's store, which it only ever opens for reading. */
export class Scan {
  constructor(
    readonly env: NodeJS.ProcessEnv,
    readonly cache: ParseCache,
    readonly pace: Pace,
  ) {}

  place(...paths: string[]): string {
    const place = firstPlace(this.env, ...paths);
    if (!place) throw new Error(`${paths.join(' or ')} is not an absolute path.`);
    return place;
  }

  /** Throws only if `root` itself cannot be read, or has too much in it. */
  async files(root: string, glob: string, read: (file: SessionFile) => Reading): Promise<Reading[]> {
    const readings: Reading[] = [];
    await this.pace.each(walk(root, glob), (found) => {
      if (found instanceof Unreadable && found.path === root) throw found.error;
      if (found) readings.push(found instanceof Unreadable ? 'skipped' : this.file(found, read));
      if (readings.length > MOST_FILES) throw new Error(`${root} has more files than the limit of ${MOST_FILES}.`);
    });
    return readings;
  }

  private file(path: string, read: (file: SessionFile) => Reading): Reading {
    const stats = look(path);
    if (!stats?.isFile()) return 'skipped';
    const stamp = stampOf(stats);
    const known = this.cache.get(path, stamp) as Reading | undefined;
    if (known) return known;

    try {
      const file = { path, head: new Head(path), updatedAt: stats.mtimeMs };
      const reading = read(file);
      const needsMore = file.head.isCut && (typeof reading === 'object' ? !reading.firstPrompt : reading === 'skipped');
      return this.cache.set(
        path,
        stamp,
        needsMore ? read({ ...file, head: new Head(path, MOST_HEAD_BYTES) }) : reading,
      );
    } catch {
      // Not remembered, since leave to read it changes neither its time nor its size.
      return 'skipped';
    }
  }
}
