import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Dimension } from '../../fitness/dimension.js';
import { canFail, loadDimensions, NO_METRICS } from '../../fitness/policy.js';
import { inScope } from '../../fitness/selection.js';
import type { Mirror } from '../../infra/git/mirror.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';
import type { Board } from './board.js';

export interface Policy {
  dimensions: Dimension[];
  /** It changes when the checks do, and not when the prose around them does. */
  digest: string;
}

/** The checks of a board's base branch. They are read from the mirror, so no card can edit its own. */
@Injectable()
export class Policies {
  private readonly byCommit = new LRUCache<string, Policy | Refusal, Mirror>({
    max: 200,
    ignoreFetchAbort: true,
    async fetchMethod(commit, _, { context: mirror }) {
      const paths = await mirror.list(commit, []);
      const all = await loadDimensions({ paths, read: (path) => mirror.read(commit, path) });
      if (all instanceof Refusal) return all;
      const dimensions = inScope(all, 'local');
      if (dimensions.length === 0) return invalid(NO_METRICS);
      if (!canFail(dimensions)) return invalid('no metric is a hard gate or has a weight, so none could ever fail');
      return { dimensions, digest: digest(JSON.stringify(dimensions)) };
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
