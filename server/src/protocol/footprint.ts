import { difference, union } from 'es-toolkit';
import type { BoardRules } from './board.js';
import type { Card } from './card.js';
import { ownPaths } from './overlap.js';
import { PathSet } from './path-set.js';

/** The files that a card has changed. */
export interface Footprint {
  card: Card;
  committed: string[];
  uncommitted: string[];
  /** Why git could not tell. */
  trouble: string | null;
}

const STEPS_A_PAIR = 500_000;

/** What a card has changed, and what it has yet to if it is still being built. */
export class Reach {
  private readonly changed: Set<string>;
  private readonly files: PathSet;
  private readonly plan: PathSet;

  constructor(
    readonly footprint: Footprint,
    board: Pick<BoardRules, 'workflow' | 'settings'>,
  ) {
    const { card, committed, uncommitted } = footprint;
    const isBuilding = card.run?.state === 'running' && board.workflow.lane(card.lane).builds;
    this.changed = new Set([...committed, ...uncommitted]);
    this.files = PathSet.ofFiles([...this.changed]);
    this.plan = PathSet.ofGlobs(isBuilding ? ownPaths(card.sections, board) : []);
  }

  /** `changed` are the files that both have changed. `planned` are the paths where they may yet meet. */
  sharedWith(other: Reach): { changed: string[]; planned: string[] } {
    if (this.footprint.card.repository !== other.footprint.card.repository) return { changed: [], planned: [] };
    const changed = [...this.changed].filter((path) => other.changed.has(path));
    const inPlans = union(this.files.meeting(other.plan, STEPS_A_PAIR), other.files.meeting(this.plan, STEPS_A_PAIR));
    return { changed, planned: difference(union(inPlans, this.plan.meeting(other.plan, STEPS_A_PAIR)), changed) };
  }
}
