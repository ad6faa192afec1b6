import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { git } from '../server/test/support/repository.js';

export const DRAFTS = 'drafts';

/** The files that agents had written, and not committed, when something was killed. */
export class Drafts {
  #seen = new Map();

  constructor(target) {
    const repos = join(target.home, 'repos');
    this.folder = join(repos, readdirSync(repos)[0]);
  }

  get count() {
    return [...this.#seen.values()].reduce((sum, names) => sum + names.size, 0);
  }

  /** Call it just before a blow. It only reads. */
  note(cardIds) {
    for (const worktree of cardIds.map((id) => join(this.folder, 'worktrees', id))) {
      if (!existsSync(join(worktree, DRAFTS)) || !hasHead(worktree)) continue;
      const written = readdirSync(join(worktree, DRAFTS));
      const committed = listAt(worktree, 'HEAD');
      const earlier = this.#seen.get(basename(worktree)) ?? [];
      this.#seen.set(basename(worktree), new Set([...earlier, ...written.filter((name) => !committed.includes(name))]));
    }
  }

  /** An agent commits all that it finds in the worktree, so a draft that is not in the delivered commit was lost. */
  lostFrom(cardId, commit) {
    const delivered = listAt(join(this.folder, 'mirror.git'), commit);
    return [...(this.#seen.get(cardId) ?? [])].filter((name) => !delivered.includes(name));
  }
}

/** One that is still being made can hold the base's drafts before git can read it. */
const hasHead = (worktree) => spawnSync('git', ['rev-parse', '--verify', 'HEAD'], { cwd: worktree }).status === 0;

const listAt = (repository, commit) =>
  git(repository, 'ls-tree', '--name-only', commit, `${DRAFTS}/`)
    .split('\n')
    .map((path) => basename(path));
