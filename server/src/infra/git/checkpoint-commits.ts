import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { compact, difference, uniq } from 'es-toolkit';
import type { Survey } from './checkpoint-survey.js';
import { git } from './git.js';
import type { Mirror } from './mirror.js';
import { entriesIn } from './output.js';
import { breakStaleLocks } from './stale-locks.js';
import type { Worktree } from './worktree.js';

/** With no clock in it, the same files on the same parents make the same commit. */
const SIGNATURE = Object.fromEntries(
  Object.entries({ NAME: 'Sluice', EMAIL: 'checkpoint@sluice.invalid', DATE: '@0 +0000' }).flatMap(([field, value]) => [
    [`GIT_AUTHOR_${field}`, value],
    [`GIT_COMMITTER_${field}`, value],
  ]),
);

/** A worktree's state, as git objects. */
export interface Snapshot {
  /** Where the card's branch stood. */
  commit: string;
  /** What was being merged into it, if anything. */
  merging: string | null;
  /** A commit that holds the files, and descends from both. It is `commit` itself if nothing was uncommitted. */
  files: string;
}

/** Works in an index of its own, and moves no ref. `lastTip` stands in for a branch that has been deleted. */
export async function snapshotOf(worktree: Worktree, found: Survey, lastTip: string): Promise<Snapshot> {
  const resolve = async (name: string) =>
    (await worktree.git(['rev-list', '-1', '--ignore-missing', name, '--'])).trim();
  const tip = found.branch === worktree.branch ? found.head : await resolve(`refs/heads/${worktree.branch}`);
  const [commit = ''] = compact([tip, lastTip]);
  const merging = worktree.isMerging ? await resolve('MERGE_HEAD') : null;
  const parents = uniq(compact([found.head, commit, merging]));
  const isCommitted = found.written.length + found.deleted.length === 0 && found.head && parents.length === 1;
  if (isCommitted) return { commit, merging, files: commit };

  const index = join(worktree.gitFolder, `checkpoint-${randomUUID()}`);
  const env = { GIT_INDEX_FILE: index, ...SIGNATURE };
  const run = async (...args: string[]) => (await worktree.git(args, env)).trim();
  try {
    await run('read-tree', found.head ?? '--empty');
    await worktree.gitOnEach(['update-index', '--force-remove'], found.deleted, env);
    await worktree.gitOnEach(['update-index', '--add', '--remove', '--replace'], found.written, env);
    const lineage = parents.flatMap((parent) => ['-p', parent]);
    const message = `Uncommitted work on ${worktree.cardId}`;
    const files = await run('commit-tree', '--no-gpg-sign', '-m', message, ...lineage, await run('write-tree'));
    return { commit, merging, files };
  } finally {
    await rm(index, { force: true });
  }
}

/** Copies it into the mirror, where no agent can touch it and every worktree can read it, and into the vault. */
export async function keep(
  { repository: { mirror, work, vault }, cardId }: Worktree,
  { files }: Snapshot,
  ref: string,
) {
  await breakStaleLocks(mirror.path, [join(mirror.path, `${ref}.lock`)], [mirror.path]);
  await work.sendToMirror(files, ref);
  await vault.keep(cardId, ref, files);
}

export async function forget(mirror: Mirror, ref: string): Promise<void> {
  await git(mirror.path, 'update-ref', '-d', ref);
}

/**
 * Takes a worktree from the `present` snapshot to the `wanted` one. It deletes only files that the first of them holds,
 * so an ignored file stays, whatever becomes of the rule that ignored it.
 */
export async function restore(worktree: Worktree, wanted: Snapshot, present: Snapshot): Promise<void> {
  const run = (...args: string[]) => worktree.git(args);
  const differences = await Promise.all(
    [wanted.commit, wanted.files].map((to) => run('diff-tree', '-r', '-t', '-z', '--name-only', present.files, to)),
  );
  await worktree.makeWritable(uniq(differences.flatMap(entriesIn)));
  await worktree.quitSeries();
  await run('symbolic-ref', 'HEAD', `refs/heads/${worktree.branch}`);
  await run('read-tree', '--reset', present.files);
  await run('reset', '--hard', '--quiet', wanted.commit);
  await putBack(worktree, wanted, wanted.commit);
}

/** Lays uncommitted work over a clean checkout of `tip`. */
export async function putBack(worktree: Worktree, { commit, merging, files }: Snapshot, tip: string): Promise<void> {
  if (files === commit) return;
  const leavingConflicts = (...args: string[]) =>
    worktree.git(args).catch(async (error: unknown) => {
      if ((await worktree.git(['ls-files', '--unmerged'])) === '') throw error;
    });
  if (tip === commit) {
    if (merging) await leavingConflicts('merge', '--no-commit', '--no-ff', merging);
    await worktree.git(['restore', `--source=${files}`, '--worktree', '--ignore-unmerged', '.']);
    await stageIgnored(worktree, files);
  } else {
    // The branch was moved while it had no worktree, and the snapshot's files would undo that.
    await leavingConflicts('cherry-pick', '--no-commit', '--mainline=1', files);
  }
}

/** A snapshot holds an ignored file only if that was staged. Left unstaged, no gate or later checkpoint would see it. */
async function stageIgnored(worktree: Worktree, files: string): Promise<void> {
  // Only by the repository's own rules: what the board has since chosen to copy in must never be staged.
  const list = ['ls-files', '-z', '--cached', '--ignored', '--exclude-per-directory=.gitignore'];
  const ignored = async (...more: string[]) => entriesIn(await worktree.git([...list, ...more]));
  const [held, tracked] = await Promise.all([ignored(`--with-tree=${files}`), ignored()]);
  await worktree.gitOnEach(['update-index', '--add', '--replace'], difference(held, tracked));
}
