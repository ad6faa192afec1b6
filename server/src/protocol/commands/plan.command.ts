import { isTeammate } from '../actor.js';
import { needsToCloseCustody } from '../authorship.js';
import { MAX_NOTE_LENGTH } from '../card-input.js';
import type { CardEvent } from '../events.js';
import { asksForPlanApproval, gatesBetween, gatesInALine, unmetAmong } from '../gates/gates.js';
import { afterWriting, digestsOf, isPlanned, planningOf } from '../planning.js';
import { conflict, forbidden, invalid, Refusal } from '../refusal.js';
import { forwardRoute, routesOf, routeTo } from '../route.js';
import { accept, refuse, type Command, type Decision, type Situation } from './command.js';
import { decideMove, judgeRoute } from './move.command.js';
import { approveCard, tryAgain } from './override.command.js';
import { beginAgain } from './send-back.command.js';
import { forTeammates } from './teammates.js';

// A person's word on the plan. `seen` is the revision that they read.

/** An approval that may not say what it is of. Where it could be meant for the plan, it is never taken for a commit. */
export const approveAsked = (commit?: string | null, land = false): Command => ({
  needs: approveCard().needs,
  decide(situation) {
    const { card, board, actor } = situation;
    const isClear = typeof commit === 'string' || card.attention?.reason === 'approval' || !isTeammate(actor);
    const isOfPlan = !isClear && !denyUnasked(situation);
    if (isOfPlan && !land) return approvePlan().decide(situation);
    if (isOfPlan) return deny(conflict(`${card.id} asks for approval of its plan, and has nothing to land yet.`));
    if (isClear || !planningOf(card).verdict) return approveCard(commit, land).decide(situation);
    const where = `${card.id} is in ${board.workflow.lane(card.lane).name}, and asks for no approval.`;
    return deny(conflict(`${where} Its plan has had its answer. To approve a commit, name it.`));
  },
});

/** With `edit`, it saves that and approves the result, or does neither. */
export const approvePlan = (seen?: number | null, edit?: Command): Command => ({
  needs: (card, board) => ({ ...edit?.needs?.(card, board), tip: true }),
  decide(situation) {
    const { card, actor } = situation;
    if (!isTeammate(actor)) {
      return refuse('approval', forbidden('Only an admin or a member can approve.', 'plan_approval'));
    }
    const refusal = denyUnasked(situation) ?? denyUnseen(situation, seen);
    if (refusal) return deny(refusal);
    const edited = edit?.decide(situation) ?? accept();
    if (edited.answer) return edited;

    const written = edited.events.find((event) => event.type === 'edited')?.sections ?? {};
    const revision = edited.events.find((event) => event.type === 'repository_changed')?.revision;
    const planning = revision === undefined ? afterWriting(card, written, actor) : { planning: { revision } };
    const revised = { ...card, sections: { ...card.sections, ...written }, ...planning };
    const approval = approvalOf({ ...situation, card: revised });
    if (approval instanceof Refusal) return deny(approval);
    return accept(...edited.events, approval, ...tryAgain(situation, ['plan_approval', 'cap']));
  },
});

/** What its own gates refuse would only be written again, and need another approval. */
function approvalOf({ card, board }: Situation): CardEvent | Refusal {
  const digests = digestsOf(card.sections);
  if (Object.keys(digests).length === 0) return conflict(`${card.id} has no plan to approve yet.`);
  const { workflow } = board;
  const sections: string[] = [...Object.keys(digests), ...workflow.lane(card.lane).writes.filter(isPlanned)];
  const unmet = unmetAmong(judgeRoute({ card, facts: {} }, forwardRoute(workflow, card)));
  const flaws = unmet.filter(({ gate }) => sections.includes(gate));
  if (flaws.length > 0) return invalid(`It is not ready to be approved. ${gatesInALine(flaws)}`);
  return { type: 'plan_approved', revision: planningOf(card).revision, digests };
}

/** Hands the card to the nearest lane that writes a part of the plan, whose brief then holds the note. */
export const returnPlan = (note: string, seen?: number | null) =>
  forTeammates('request for changes', needsToCloseCustody, (situation) => {
    const { card, board } = situation;
    const { revision } = planningOf(card);
    if (!note.trim() || note.length > MAX_NOTE_LENGTH) {
      return invalid(`Say what should change, in at most ${MAX_NOTE_LENGTH} characters.`);
    }
    const refusal = denyUnasked(situation) ?? denyUnseen(situation, seen ?? revision);
    if (refusal) return refusal;

    const told: CardEvent[] = [
      { type: 'plan_returned', revision, note },
      { type: 'commented', text: note },
    ];
    const { path } = board.workflow;
    const reached = path.slice(0, path.findIndex(({ id }) => id === card.lane) + 1);
    const isOpen = (id: string) => id === card.lane || routeTo(board.workflow, card, id) !== undefined;
    const to = reached.findLast(({ id, writes }) => writes.some(isPlanned) && isOpen(id))?.id ?? card.lane;
    if (to === card.lane) return accept(...told, ...beginAgain(situation));
    const { events, answer } = decideMove(situation, { to, reason: `Revision ${revision} of the plan needs changes.` });
    return answer.outcome === 'moved' ? accept(...told, ...events) : conflict(gatesInALine(answer.unmet));
  });

/** `edit` writes an earlier revision's sections. */
export const restorePlan = (edit: Command, seen?: number | null): Command =>
  forTeammates('restoring', edit.needs, (situation) => {
    const refusal = denyUnseen(situation, seen ?? planningOf(situation.card).revision);
    if (refusal) return refusal;
    const { events, answer } = edit.decide(situation);
    return answer ?? accept(...events);
  });

/** For a card that asked while the board's setting was on. No interface offers this command. */
export const stopAsking: Command<undefined> = {
  needs: needsToCloseCustody,
  decide(situation) {
    const isGuarded = routesOf(situation.board.workflow, situation.card).some(
      ({ from, to, direction }) => direction === 'forward' && gatesBetween(from, to).includes('plan_approval'),
    );
    return isGuarded ? accept() : accept(...tryAgain(situation, ['plan_approval']));
  },
};

const deny = (answer: Refusal): Decision<Refusal> => ({ events: [], answer });

function denyUnasked({ card, board: { workflow } }: Situation): Refusal | undefined {
  const lane = workflow.lane(card.lane);
  if (card.attention?.reason === 'plan_approval' || asksForPlanApproval(workflow, lane)) return undefined;
  return conflict(`${card.id} is in ${lane.name}, and its next move needs no approval of the plan.`);
}

/** Someone who names no revision means the one that the card asked about, with their own edits. */
function denyUnseen({ card, actor }: Situation, seen?: number | null): Refusal | undefined {
  const { revision, editors = [] } = planningOf(card);
  if (typeof seen === 'number') {
    if (seen === revision) return undefined;
    return conflict(`The plan of ${card.id} is at revision ${revision}, not ${seen}. Read that one first.`);
  }
  const doubt =
    card.attention?.reason === 'plan_approval'
      ? editors.some((id) => id !== actor.id) && `Someone else has edited the plan since ${card.id} asked.`
      : card.run && card.run.holder.id !== actor.id && `${card.run.holder.name} is still at work on ${card.id}.`;
  return doubt ? conflict(`${doubt} Read revision ${revision}, and name it to approve it.`) : undefined;
}
