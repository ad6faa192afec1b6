import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { FITNESS_FOLDERS, loadPolicy, type Policy } from '../../fitness/policy.js';
import type { Mirror } from '../../infra/git/mirror.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import type { Board } from './board.js';

/** The checks of a board's base branch. They are read from the mirror, so no card can edit its own. */
@Injectable()
export class Policies {
  private readonly byCommit = new LRUCache<string, Policy | Refusal, Mirror>({
    max: 200,
    ignoreFetchAbort: true,
    async fetchMethod(commit, _, { context: mirror }) {
      const paths = await mirror.list(commit, FITNESS_FOLDERS);
      return loadPolicy({ paths, read: (path) => mirror.read(commit, path) });
    },
  });

  async at(board: Board, baseCommit: string): Promise<Policy | Refusal> {
    const policy = await this.byCommit.forceFetch(baseCommit, { context: board.repository.mirror });
    return policy instanceof Refusal ? invalid(`${board.base} has no usable checks: ${policy.message}.`) : policy;
  }

  /** Why the board has no usable checks at present, or null if it has. */
  async trouble(board: Board): Promise<string | null> {
    const policy = await this.at(board, await board.repository.mirror.recentBase());
    return policy instanceof Refusal ? policy.message : null;
  }
}
