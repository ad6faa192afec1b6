import { denyOutsider, type Actor } from '../actor.js';
import { closeCustody, needsToCloseCustody } from '../authorship.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import { checkpointRef } from '../checkpoint.js';
import { denyFinal } from '../delivery.js';
import { conflict, forbidden, type Refusal } from '../refusal.js';
import { placeOnPath } from '../route.js';
import { accept, denyArchived, refuse, type Command } from './command.js';

// Each of these is saved before the worktree is touched, so that whoever comes after a crash can finish the step.

interface Saved {
  number: number;
  commit: string;
  uncommitted: number;
}

/** Whether someone has the worktree, is about to, or is judging its commit. */
export function denyBusy({ id, run, request, due }: Pick<Card, 'id' | 'run' | 'request' | 'due'>): Refusal | undefined {
  if (!run && !request && !due) return undefined;
  const why = run ? `${run.holder.name} has ${id}` : `${id} has a move pending`;
  return conflict(`${why}. Stop it first, with: sluice card stop ${id}`);
}

export const mayRollBack: Command = {
  decide({ actor, card, board }) {
    const refusal = denyRollback(actor, card, board);
    return refusal ? refuse('rollback', refusal) : accept();
  },
};

function denyRollback(actor: Actor, card: Card, { workflow }: BoardRules): Refusal | undefined {
  return (
    denyOutsider(actor) ??
    denyArchived(card, actor) ??
    denyFinal(card) ??
    denyPastBuilding(card, workflow) ??
    denyBusy(card)
  );
}

/** There, the card stands on gates that one commit went through. Another commit has to go through them itself. */
function denyPastBuilding(card: Card, workflow: BoardRules['workflow']): Refusal | undefined {
  const lane = placeOnPath(workflow, card);
  const built = workflow.buildLaneUpTo(lane);
  if (!built || built === lane) return undefined;
  const sendBack = `sluice card move ${card.id} ${built.id} --reason TEXT`;
  return forbidden(`${card.id} has reached ${lane.name}. Send it back first, with: ${sendBack}`, 'transition');
}

/**
 * `undo` holds the worktree as it was when the card had had `runCount` runs. The card's floor stays, so a branch that
 * goes back behind it has to take the base in again.
 */
export const rollBack = (to: Saved, undo: Saved, runCount: number): Command => ({
  needs: needsToCloseCustody,
  decide({ card, board, facts, actor }) {
    const refusal = denyRollback(actor, card, board) ?? denyOvertaken(card, runCount);
    if (refusal) return refuse('rollback', refusal);
    const standIn = { checkpoint: to.number, why: 'rollback', uncommitted: to.uncommitted } as const;
    return accept(
      ...closeCustody(card, facts),
      // Choosing what the branch holds is writing the change.
      { type: 'author_noted', id: actor.id },
      { type: 'rolled_back', standIn, commit: to.commit, undo: undo.number },
    );
  },
});

export const reclaimWorktree = ({ number, uncommitted }: Saved, runCount: number): Command => ({
  evenIfArchived: true,
  decide({ card }) {
    const refusal = denyBusy(card) ?? denyOvertaken(card, runCount);
    if (refusal) return { events: [], answer: refusal };
    const standIn = { checkpoint: number, why: 'reclaim', uncommitted } as const;
    return accept({ type: 'worktree_reclaimed', standIn, ref: checkpointRef(card.id, number) });
  },
});

const denyOvertaken = (card: Card, runCount: number) =>
  card.runCount === runCount ? undefined : conflict(`Someone has taken ${card.id} meanwhile. Look at it again.`);

/** A merge that is killed leaves some of the base's files among the card's own. */
export const beginMerge = ({ number, uncommitted }: Saved): Command<undefined> => ({
  decide: () => accept({ type: 'merge_begun', standIn: { checkpoint: number, why: 'merge', uncommitted } }),
});

/** The worktree speaks for itself again. */
export const settleWorktree: Command<undefined> = {
  decide: ({ card }) => (card.standIn ? accept({ type: 'worktree_settled' }) : accept()),
};
