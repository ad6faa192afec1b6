/**
 * Why a checkpoint was taken: after an agent's turn, around a person's edit, for a backup, before Sluice itself changed or removed the worktree, or as the card
 * left its worker. A `stray` holds what a worker still had after that. No work goes on from it unless a person says so.
 * An `adoption` holds the commits that the card was born with.
 */
export type CheckpointCause =
  'turn' | 'edit' | 'backup' | 'merge' | 'rollback' | 'reclaim' | 'handover' | 'stray' | 'adoption';

/**
 * A checkpoint that stands for the card's work until the worktree has been set to it. Gates judge it meanwhile, so a
 * worktree that is gone, or that a crash left half changed, misleads nobody.
 */
export interface StandIn {
  checkpoint: number;
  why: Exclude<CheckpointCause, 'turn' | 'edit' | 'backup' | 'stray' | 'adoption'>;
  /** How many files it holds that no commit does. */
  uncommitted: number;
}

/** In the board's mirror. */
export const checkpointRef = (cardId: string, number: number) => `refs/checkpoints/${cardId}/${number}`;

/** The ref that holds a card's uncommitted files while it has no worktree. */
export const savedWorkOf = (cardId: string, standIn: StandIn | undefined) =>
  (standIn?.why === 'reclaim' || standIn?.why === 'handover') && standIn.uncommitted > 0
    ? checkpointRef(cardId, standIn.checkpoint)
    : null;
