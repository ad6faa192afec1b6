import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { DiffStats } from '../../fitness/triggers/review.js';
import { BATCH, contentsIn, entriesIn } from '../../infra/git/output.js';
import { Failure } from '../output.js';

/** Paths are given from the root, which may lie below the repository's top, and a user's settings change nothing. */
const DIFF = ['diff', '-z', '--relative', '--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty'];

const isBlob = (id: string, content: Buffer) =>
  createHash(id.length === 40 ? 'sha1' : 'sha256')
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest('hex') === id;

/**
 * The user's own checkout, which is only ever read. This is not the server's way to run git, because in a hook it must
 * heed GIT_INDEX_FILE, and it must load in no time.
 */
export class Checkout {
  constructor(
    readonly root: string,
    private readonly env = process.env,
  ) {}

  /** Null if there is no such commit, or no repository. A range stands for the commit that it starts from. */
  find(revision: string): string | null {
    if (revision.startsWith('-')) return null;
    const args = revision.includes('..') ? [revision, '--'] : ['--verify', `${revision}^{commit}`];
    const { status, stdout } = this.attempt(['rev-parse', ...args]);
    if (status !== 0) return null;
    return (
      stdout
        .toString()
        .match(/[\da-f]{40,}/g)
        ?.at(-1) ?? null
    );
  }

  commit(revision: string): string {
    const commit = this.find(revision);
    if (commit) return commit;
    // Outside a repository, git says so itself.
    this.git('rev-parse', '--git-dir');
    throw new Failure('not_found', `"${revision}" names no commit here. In a shallow clone, fetch it first.`);
  }

  /** What differs between a commit and the working tree or the index: deleted files, and both names of renamed ones. */
  changedSince(commit: string): string[] {
    return [...new Set([...this.names(commit), ...this.staged()])];
  }

  staged(): string[] {
    return this.names('--cached');
  }

  untracked(): string[] {
    return entriesIn(this.git('ls-files', '-z', '--others', '--exclude-standard'));
  }

  /** The tracked files that differ from HEAD, anywhere in the repository. */
  modified(): string[] {
    const status = this.git('status', '--porcelain', '-z', '--no-renames', '--untracked-files=no');
    return entriesIn(status).map((entry) => entry.slice(3));
  }

  /** Binary files have no lines, and are left out. */
  statsSince(commit: string): DiffStats {
    const stats = { file_count: 0, added_lines: 0, deleted_lines: 0 };
    const rows = this.git(...DIFF, '--numstat', '--find-renames', commit, '--');
    // A rename has an empty name, and then its two paths.
    for (const [, added, deleted] of rows.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?[^\0]+\0/g)) {
      if (added === '-') continue;
      stats.file_count += 1;
      stats.added_lines += Number(added);
      stats.deleted_lines += Number(deleted);
    }
    return stats;
  }

  /**
   * The content that those of these files which existed had in a commit. Two processes, however many the files. One
   * that is unchanged gets its `present` buffer back, since to hash that is five times as quick as to ask git.
   */
  contentsAt(commit: string, present: ReadonlyMap<string, Buffer>): Map<string, Buffer> {
    const contents = new Map<string, Buffer>();
    const changed = new Map<string, string>();
    const tree = this.git('ls-tree', '-r', '-z', commit);
    for (const [, type, id = '', path = ''] of tree.matchAll(/\d+ (\w+) (\w+)\t([^\0]+)\0/g)) {
      const content = present.get(path);
      if (type !== 'blob' || !content) continue;
      if (isBlob(id, content)) contents.set(path, content);
      else changed.set(path, id);
    }
    if (changed.size === 0) return contents;

    const copies = contentsIn(this.bytes(['cat-file', BATCH], `${[...changed.values()].join('\n')}\n`));
    for (const path of changed.keys()) {
      const copy = copies.next().value;
      if (!copy) throw new Failure('failed', `The repository lacks the base's copy of ${path}.`);
      contents.set(path, copy);
    }
    return contents;
  }

  /**
   * Fills an empty folder with a commit, in a repository of its own that borrows this one's objects. Unlike a worktree,
   * that leaves no trace here. It returns the root in the copy, and an environment that no hook has tied to this one.
   */
  copyAt(commit: string, folder: string): { root: string; env: NodeJS.ProcessEnv } {
    const ask = (...question: string[]) => this.git('rev-parse', ...question).replace(/\n$/, '');
    const tied = ask('--local-env-vars').split('\n');
    const env = Object.fromEntries(Object.entries(this.env).filter(([name]) => !tied.includes(name)));
    const copy = new Checkout(folder, env);

    copy.git('init', '--template=', `--object-format=${ask('--show-object-format')}`);
    writeFileSync(
      join(folder, '.git/objects/info/alternates'),
      `${resolve(this.root, ask('--git-path', 'objects'))}\n`,
    );
    const shallow = resolve(this.root, ask('--git-path', 'shallow'));
    if (existsSync(shallow)) copyFileSync(shallow, join(folder, '.git/shallow'));
    copy.git('-c', 'core.hooksPath=/dev/null', 'checkout', '--detach', commit);
    return { root: resolve(folder, ask('--show-prefix')), env };
  }

  private names(against: string): string[] {
    return entriesIn(this.git(...DIFF, '--name-only', '--no-renames', against, '--'));
  }

  private git(...args: string[]): string {
    return this.bytes(args).toString();
  }

  private bytes(args: string[], input?: string): Buffer {
    const { status, stdout, stderr } = this.attempt(args, input);
    if (status === 0) return stdout;
    throw new Failure('failed', `git failed in ${this.root}: ${stderr.toString().trim().split('\n')[0]}`);
  }

  private attempt(args: string[], input?: string) {
    const env = { ...this.env, GIT_OPTIONAL_LOCKS: '0' };
    const result = spawnSync('git', args, { cwd: this.root, env, input, maxBuffer: Infinity });
    if (result.error) throw new Failure('unavailable', `git could not be started: ${result.error.message}`);
    return result;
  }
}
