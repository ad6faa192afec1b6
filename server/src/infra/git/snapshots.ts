import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunk, sumBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import type { ChangedFile } from '../../protocol/facts.js';
import { decodeSaved } from '../../protocol/text.js';
import { catFile, git } from './git.js';
import { BATCH, contentsIn, entriesIn } from './output.js';

/** A larger file is no source or settings. It reads as a NUL and its id, which is binary and differs when it does. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;

const MAX_BATCH_MB = 256;
const MAX_KEPT_BYTES = 32 * 1024;

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted' };

/** Each path of a commit, with its mode and the id of its content. */
export type Listing = ReadonlyMap<string, string>;

interface Asked {
  id: string;
  mostBytes: number;
}

/** Reads commits in a repository, with no checkout. */
export class Snapshots {
  /** Few, since a commit is read for a moment, and each listing is as large as the repository. */
  private readonly listings = new LRUCache<string, Listing>({
    max: 12,
    maxSize: 150_000,
    sizeCalculation: (listing) => Math.min(listing.size + 1, 75_000),
    ignoreFetchAbort: true,
    fetchMethod: async (commit) => {
      const entries = entriesIn(await git(this.path, 'ls-tree', '-r', '-z', commit));
      return new Map(
        entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.slice(0, entry.indexOf('\t'))]),
      );
    },
  });
  /** By id. The policy is read again at every new base, and has seldom changed. */
  private readonly contents = new LRUCache<string, Buffer>({
    maxSize: 256 * 1024,
    sizeCalculation: (content) => content.length + 100,
  });
  private readonly written = new LRUCache<string, string[]>({ max: 2000 });
  private batch?: { asked: Asked[]; contents: Promise<(Buffer | undefined)[]> };

  constructor(private readonly path: string) {}

  list(commit: string): Promise<Listing> {
    return this.listings.forceFetch(commit);
  }

  /** A file's text, or null if the commit has no such file. Reads that are asked for together share one git process. */
  async read(commit: string, path: string, mostBytes?: number): Promise<string | null> {
    return (await this.bytes(commit, path, mostBytes))?.toString() ?? null;
  }

  /** A file of rules, however its writer's editor saved it. It is empty if the commit has no such file. */
  async readSaved(commit: string, path: string): Promise<string> {
    return decodeSaved((await this.bytes(commit, path)) ?? Buffer.alloc(0));
  }

  private async bytes(commit: string, path: string, mostBytes = MAX_FILE_BYTES): Promise<Buffer | null> {
    const [, type, id] = (await this.list(commit)).get(path)?.split(' ') ?? [];
    if (type !== 'blob' || id === undefined) return null;
    const known = this.contents.get(id);
    if (known !== undefined) return known;
    this.batch ??= this.nextBatch();
    const { asked, contents } = this.batch;
    const index = asked.push({ id, mostBytes }) - 1;
    const content = (await contents)[index];
    // Copies, since the id is a slice of its whole listing, and the content of its whole batch. `Buffer.from` would share a pool.
    if (content && content.length < MAX_KEPT_BYTES)
      this.contents.set(structuredClone(id), Buffer.alloc(content.length, content));
    return content ?? Buffer.from(`\0${id}`);
  }

  async changes(from: string, to: string): Promise<ChangedFile[]> {
    const fields = entriesIn(await git(this.path, 'diff-tree', '-r', '-z', '--no-renames', '--name-status', from, to));
    return chunk(fields, 2).map(([status = '', path = '']) => ({ path, status: STATUSES[status] ?? 'modified' }));
  }

  /** Binary files count as files with no lines. */
  async stats(from: string, to: string) {
    const rows = entriesIn(await git(this.path, 'diff-tree', '-r', '-z', '--no-renames', '--numstat', from, to));
    const lines = (column: number) => sumBy(rows, (row) => Number(row.split('\t')[column]) || 0);
    return { file_count: rows.length, added_lines: lines(0), deleted_lines: lines(1) };
  }

  /** The files under these paths that any commit after `from`, up to `to`, adds or changes. */
  async everWritten(from: string, to: string, paths: string[]): Promise<string[]> {
    const key = [from, to, ...paths].join('\0');
    const known = paths.length > 0 ? this.written.get(key) : [];
    if (known) return known;

    const options = ['--full-history', '-c', '--no-renames', '--diff-filter=d', '--name-only', '--format=', '-z'];
    const literally = paths.map((path) => `:(literal)${path}`);
    const found = [
      ...new Set(entriesIn(await git(this.path, 'log', ...options, `${from}..${to}`, '--', ...literally))),
    ];
    this.written.set(key, found);
    return found;
  }

  private nextBatch() {
    const asked: Asked[] = [];
    const contents = nextTurn().then(() => {
      this.batch = undefined;
      return this.blobs(asked);
    });
    return { asked, contents };
  }

  /** Undefined for each that is too large. */
  private async blobs(asked: Asked[]): Promise<(Buffer | undefined)[]> {
    const ids = asked.map(({ id }) => id);
    const sizes = (await catFile(this.path, ids, '--batch-check=%(objectsize)')).toString().split('\n');
    const isLarge = (index: number) => Number(sizes[index]) > (asked[index]?.mostBytes ?? 0);
    if (sumBy([...ids.keys()], (index) => (isLarge(index) ? 0 : Number(sizes[index]))) > MAX_BATCH_MB * 2 ** 20) {
      throw new Error(`The files to be read come to more than the limit of ${MAX_BATCH_MB} MB. Split the change.`);
    }
    const contents = contentsIn(
      await catFile(
        this.path,
        ids.filter((_, index) => !isLarge(index)),
        BATCH,
      ),
    );
    return ids.map((id, index) => {
      if (isLarge(index)) return undefined;
      const content = contents.next().value;
      if (!content) throw new Error(`The mirror lacks the object ${id}.`);
      return content;
    });
  }
}
