import { parsePatch } from 'diff';
import { sumBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import type { Hunk } from '../../protocol/diff.js';
import { parseListing, type FileChange } from './diff-listing.js';
import { catFile } from './git.js';
import { AS_SLUICE, askGit, plainGit } from './plain-git.js';

const MAX_PATCH_LINES = 5000;

/** A commit of a card, and where it left the base branch. */
export interface Revision {
  commit: string;
  base: string;
}

/** Compares commits and files in the mirror. Files are named by their content's id, so no path is ever an argument. */
export class Diffs {
  private readonly listings = new LRUCache<string, FileChange[], string[]>({
    maxSize: 50_000,
    sizeCalculation: (files) => Math.min(files.length + 20, 25_000),
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context: ends }) =>
      parseListing(
        await plainGit(this.mirror, ['diff-tree', '-r', '-z', '-M', '--raw', '--numstat', '--no-textconv', ...ends]),
      ),
  });
  private readonly replays = new LRUCache<string, string>({ max: 200 });

  constructor(private readonly mirror: string) {}

  files(from: string, to: string): Promise<FileChange[]> {
    return this.listings.forceFetch(from + to, { context: [from, to] });
  }

  async hunks(oldId: string, newId: string, context: number): Promise<Hunk[]> {
    if (oldId === newId) return [];
    const plain = ['--text', '--no-ext-diff', '--no-textconv', '--no-color'];
    const patch = await plainGit(this.mirror, ['diff', ...plain, `--unified=${context}`, oldId, newId]);
    return parsePatch(patch.toString())[0]?.hunks ?? [];
  }

  /** For a model to read: the list of files, and their changes unless those are very many. */
  async patch(from: string, to: string): Promise<string> {
    const lines = sumBy(await this.files(from, to), ({ added, deleted }) => added + deleted);
    const shown = ['--stat=200', '--stat-count=100', ...(lines > MAX_PATCH_LINES ? [] : ['--patch'])];
    return askGit(this.mirror, '-c', 'core.bigFileThreshold=200k', 'diff-tree', '-r', '-M', ...shown, from, to);
  }

  /** NaN for what is no file's content, such as the commit of a submodule. */
  async size(id: string): Promise<number> {
    const about = await catFile(this.mirror, [id], '--batch-check=%(objecttype) %(objectsize)');
    return Number(/^blob (\d+)/.exec(about.toString())?.[1]);
  }

  async text(id: string): Promise<string> {
    return (await plainGit(this.mirror, ['cat-file', 'blob', id])).toString();
  }

  /** Those that the base does not hold, newest first. */
  async commitsOf({ commit, base }: Revision): Promise<string[]> {
    return (await askGit(this.mirror, 'rev-list', `${base}..${commit}`)).split('\n').filter(Boolean);
  }

  /** The files as they would be had this revision been made on another base. Conflicts stay in them, marked. */
  async replay(revision: Revision, base: string): Promise<string> {
    if (revision.base === base) return revision.commit;
    const key = revision.commit + revision.base + base;
    const known = this.replays.get(key);
    if (known) return known;

    // As a child of the old base, the new one meets the revision there, even if the branch was rolled back behind it.
    const child = await askGit(
      this.mirror,
      ...AS_SLUICE,
      'commit-tree',
      '-m',
      'Base',
      '-p',
      revision.base,
      `${base}^{tree}`,
    );
    const merged = await plainGit(
      this.mirror,
      ['merge-tree', '--write-tree', '--name-only', child, revision.commit],
      1,
    );
    const tree = /^\w+/.exec(merged.toString())?.[0];
    if (!tree) throw new Error('git could not replay the earlier commit on the new base.');
    this.replays.set(key, tree);
    return tree;
  }
}
