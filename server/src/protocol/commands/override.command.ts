import { denyAdmin, isTeammate, signatureOf } from '../actor.js';
import { closeCustody, needsToCloseCustody } from '../authorship.js';
import { MAX_NOTE_LENGTH } from '../card-input.js';
import type { Attention } from '../card.js';
import { denyFinal } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { subjectOf } from '../evidence.js';
import { changeIn, whyNoChange } from '../facts.js';
import { GATE_NAMES } from '../gates/gate.js';
import { isPlaceholder } from '../gates/placeholder.js';
import { conflict, forbidden, invalid, notFound, Refusal, unavailable } from '../refusal.js';
import { routesOf } from '../route.js';
import { clip, list, namesCommit, short } from '../text.js';
import type { Waiver } from '../waiver.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { decideMove } from './move.command.js';
import { endRun } from './staffing.js';

// The two ways in which a person opens a gate.

/** Approves the card's commit. With `seen`, only if that is still the commit. With `land`, it lands once it is Done. */
export const approveCard = (seen?: string | null, land = false): Command => ({
  needs: (card) => ({ ...needsToCloseCustody(card), work: true }),
  decide(situation) {
    const { card, facts, actor, now } = situation;
    if (!isTeammate(actor)) return refuse('approval', forbidden('Only an admin or a member can approve.', 'approval'));
    const final = denyFinal(card);
    if (final) return deny(final);
    const change = changeIn(facts);
    if (!change) return deny(unavailable(`An approval must name a commit: ${whyNoChange(facts)}`));
    if (change.files.length === 0) return deny(conflict(`${card.id} has no change to approve yet.`));

    const meant = seen?.trim().toLowerCase() ?? (card.attention?.reason === 'approval' ? card.attention.commit : null);
    if (typeof meant === 'string' && !namesCommit(meant, change.commit)) {
      const why = `${card.id} is at ${short(change.commit)}, not at "${meant.slice(0, 7)}".`;
      return deny(conflict(`${why} Look at that commit, and name it to approve it.`));
    }
    const subject = subjectOf(card.sections, change);
    const signed = { outcome: 'approved', summary: 'Approved.', by: signatureOf(actor), at: now } as const;
    return accept(
      { type: 'evidence_recorded', evidence: { kind: 'approval', ...subject, ...signed }, detail: {} },
      ...(land && !card.delivery ? [{ type: 'landing_wished', commit: change.commit, by: signed.by } as const] : []),
      ...tryAgain(situation, ['approval']),
    );
  },
});

export interface WaiverInput {
  kind: Waiver['kind'];
  name: string;
  reason: string;
}

/** `metrics` names those of the base branch. */
export const waive = ({ kind, name: typed, reason }: WaiverInput, metrics: string[]): Command => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const { card, board, actor } = situation;
    const denied = denyAdmin(actor, card.boardKey);
    if (denied) return refuse('waiver', denied);
    const final = denyFinal(card);
    if (final) return deny(final);
    if (isPlaceholder(reason) || reason.length > MAX_NOTE_LENGTH) {
      return deny(invalid(`A waiver needs a reason, of at most ${MAX_NOTE_LENGTH} characters.`));
    }
    const name = findName(kind, typed, kind === 'gate' ? [...GATE_NAMES, ...board.workflow.sections.keys()] : metrics);
    if (name instanceof Refusal) return deny(name);
    return accept(
      { type: 'waived', waiver: { kind, name, reason: reason.trim(), by: actor.name } },
      ...(card.request ? [{ type: 'request_woken' } as const] : []),
      ...(card.delivery?.order && card.delivery.wait ? [{ type: 'delivery_retried' } as const] : []),
      ...tryAgain(situation, ['approval', 'plan_approval', 'base', 'gate', 'wip', 'cap', 'publish']),
    );
  },
});

export const revokeWaiver = ({ kind, name: typed }: Omit<WaiverInput, 'reason'>): Command => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const { card, actor } = situation;
    const denied = denyAdmin(actor, card.boardKey);
    if (denied) return refuse('waiver', denied);
    const final = denyFinal(card);
    if (final) return deny(final);
    const waiver = card.waivers.find((one) => one.kind === kind && isSameName(one.name, typed));
    if (waiver) return accept({ type: 'waiver_revoked', waiver }, ...leaveDone(situation, waiver));
    return deny(notFound(`${card.id} has no waiver of the ${kind} "${clip(typed, 60)}".`));
  },
});

/** A card that is in Done only by this waiver is no longer proven, and must not land. */
function leaveDone(situation: Situation, { kind, name }: Waiver): CardEvent[] {
  const { card, board } = situation;
  const before = routesOf(board.workflow, card).findLast(({ direction }) => direction === 'back')?.to;
  const restedOnIt = kind === 'gate' && name !== 'wip' && card.delivery?.waived?.some((gate) => gate === name);
  if (!before || !restedOnIt) return [];
  return decideMove(situation, { to: before.id, reason: `The waiver of ${name} was revoked.` }).events;
}

const deny = (answer: Refusal) => ({ events: [], answer });
const isSameName = (name: string, typed: string) => name.toLowerCase() === typed.trim().toLowerCase();

const findName = (kind: string, typed: string, names: readonly string[]) =>
  names.find((name) => isSameName(name, typed)) ??
  invalid(`"${clip(typed, 60)}" is no ${kind} that can be waived. These are: ${list(names, 30) || 'none'}.`);

/** If this is what the card was waiting for, the lane's work is done, and the server tries the move by itself. */
export function tryAgain({ card, board, facts }: Situation, reasons: Attention['reason'][]): CardEvent[] {
  if (!card.attention || !reasons.includes(card.attention.reason)) return [];
  if (board.manual || card.request) return [{ type: 'attention_met' }];
  return [...endRun(card, 'finished'), ...closeCustody(card, facts), { type: 'attention_met' }, { type: 'fell_due' }];
}
