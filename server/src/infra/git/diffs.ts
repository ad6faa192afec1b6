import { execFile } from 'node:child_process';
import { parsePatch } from 'diff';
import { LRUCache } from 'lru-cache';
import type { Hunk } from '../../protocol/diff.js';
import { parseListing, type FileChange } from './diff-listing.js';
import { catFile } from './git.js';

const TIME_LIMIT_MS = 30_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** With no home and no settings but the mirror's own, no attribute or driver can change what a diff shows. */
const ENVIRONMENT = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
};

const AS_SLUICE = ['-c', 'user.name=Sluice', '-c', 'user.email=sluice@sluice.invalid'];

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
      parseListing(await this.git(['diff-tree', '-r', '-z', '-M', '--raw', '--numstat', '--no-textconv', ...ends])),
  });
  private readonly replays = new LRUCache<string, string>({ max: 200 });

  constructor(private readonly mirror: string) {}

  files(from: string, to: string): Promise<FileChange[]> {
    return this.listings.forceFetch(from + to, { context: [from, to] });
  }

  async hunks(oldId: string, newId: string, context: number): Promise<Hunk[]> {
    if (oldId === newId) return [];
    const plain = ['--text', '--no-ext-diff', '--no-textconv', '--no-color'];
    const patch = await this.git(['diff', ...plain, `--unified=${context}`, oldId, newId]);
    return parsePatch(patch.toString())[0]?.hunks ?? [];
  }

  /** NaN for what is no file's content, such as the commit of a submodule. */
  async size(id: string): Promise<number> {
    const about = await catFile(this.mirror, [id], '--batch-check=%(objecttype) %(objectsize)');
    return Number(/^blob (\d+)/.exec(about.toString())?.[1]);
  }

  async text(id: string): Promise<string> {
    return (await this.git(['cat-file', 'blob', id])).toString();
  }

  /** Those that the base does not hold, newest first. */
  async commitsOf({ commit, base }: Revision): Promise<string[]> {
    return (await this.word('rev-list', `${base}..${commit}`)).split('\n').filter(Boolean);
  }

  /** The files as they would be had this revision been made on another base. Conflicts stay in them, marked. */
  async replay(revision: Revision, base: string): Promise<string> {
    if (revision.base === base) return revision.commit;
    const key = revision.commit + revision.base + base;
    const known = this.replays.get(key);
    if (known) return known;

    // As a child of the old base, the new one meets the revision there, even if the branch was rolled back behind it.
    const child = await this.word(...AS_SLUICE, 'commit-tree', '-m', 'Base', '-p', revision.base, `${base}^{tree}`);
    const merged = await this.git(['merge-tree', '--write-tree', '--name-only', child, revision.commit], 1);
    const tree = /^\w+/.exec(merged.toString())?.[0];
    if (!tree) throw new Error('git could not replay the earlier commit on the new base.');
    this.replays.set(key, tree);
    return tree;
  }

  /** Holds a commit through any clean-up, after its branch has been rebased or rolled back. */
  async keep(cardId: string, commit: string): Promise<void> {
    await this.word('update-ref', `refs/seen/${cardId}/${commit}`, commit);
  }

  private async word(...args: string[]): Promise<string> {
    return (await this.git(args)).toString().trim();
  }

  private git(args: string[], harmlessCode?: number): Promise<Buffer> {
    const limits = { timeout: TIME_LIMIT_MS, maxBuffer: MAX_OUTPUT_BYTES };
    const options = { env: ENVIRONMENT, cwd: this.mirror, encoding: 'buffer', ...limits } as const;
    return new Promise((resolve, reject) => {
      execFile('git', ['--git-dir=.', ...args], options, (error, stdout, stderr) => {
        if (!error || error.code === harmlessCode) resolve(stdout);
        else if (error.killed) reject(new Error(`git gave no answer within ${TIME_LIMIT_MS / 1000} seconds.`));
        else reject(new Error(stderr.toString().trim() || error.message));
      });
    });
  }
}
