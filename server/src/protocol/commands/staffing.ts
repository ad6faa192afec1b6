import { isPerson } from '../actor.js';
import { closeCustody } from '../authorship.js';
import type { BoardRules } from '../board.js';
import type { Attention, Card, Run, RunEnding } from '../card.js';
import { castingsFor } from '../casting.js';
import type { CardEvent } from '../events.js';
import { changeIn, type Facts } from '../facts.js';
import { asksForPlanApproval } from '../gates/gates.js';
import { isGoal, type Links } from '../graph/links.js';
import { supervisionOf } from '../settings/supervision.js';
import type { Specialist } from '../specialist.js';
import { clip, list } from '../text.js';
import { hasConditions, whoseTurn } from '../turns.js';
import type { Lane } from '../workflow.js';
import type { Situation } from './command.js';

/** Whether agents have sent the card back as often as they may before a person must look. */
export const isOutOfBounces = (card: Card, board: BoardRules) => card.bounces >= supervisionOf(board).send_backs;

export const needs = (reason: Attention['reason'], message: string, commit?: string): CardEvent => ({
  type: 'attention_needed',
  attention: { reason, message, commit },
});

export const endRun = ({ run }: Card, ending: RunEnding, message: string | null = null): CardEvent[] =>
  run ? [{ type: 'run_ended', run, ending, message }] : [];

export const cancelRequest = ({ request }: Card, why: string): CardEvent[] =>
  request ? [{ type: 'request_cancelled', to: request.to, why }] : [];

/** Whoever has the card loses it, and its stored move is cancelled. The command must ask for `needsToCloseCustody`. */
export const endWork = ({ card, facts }: Situation, why: string, ending: RunEnding = 'superseded'): CardEvent[] => [
  ...cancelRequest(card, why),
  ...endRun(card, ending, why),
  ...closeCustody(card, facts),
];

export function newRun(card: Card, lane: Lane, agent: string | null, playing = lane.specialist): Run {
  const id = `${card.id}.${card.runCount + 1}`;
  const specialist = playing?.id ?? null;
  return {
    id,
    lane: lane.id,
    specialist,
    agent,
    state: 'queued',
    holder: { id, name: specialist ?? lane.id, role: 'run' },
    expiresAt: null,
    wroteSection: false,
    reminders: 0,
    question: null,
    parked: false,
    hold: null,
    inbox: [],
    denials: 0,
  };
}

/** As on a manual board, where a card's arrival calls no specialist. */
export const quietly = (situation: Situation): Situation => ({
  ...situation,
  board: { ...situation.board, manual: true },
});

/** Queues the specialist whose turn it is, on a board that starts runs. */
export function staff(card: Card, board: BoardRules, lane: Lane, facts: Facts = {}): CardEvent[] {
  if (isGoal(card) && !card.isReplanning) return board.workflow.isLast(lane) ? [] : [awaitSubCards(card)];
  const turn = card.lane === lane.id ? card.turn?.specialist : undefined;
  const specialist = board.manual ? null : whoseTurn(card, lane, facts, turn);
  const [casting] = specialist ? castingsFor(board, specialist) : [];
  if (lane.holding && card.attention?.reason === 'blocked') return [];
  if (lane.holding && !(casting && mayBeResolved(card, board))) return [stayBlocked(card)];
  if (!specialist) return [];
  if (casting) {
    const run = newRun(card, lane, casting.agent, specialist);
    const isProvisional = hasConditions(lane) && !changeIn(facts);
    return [
      ...giveTurn(lane, turn, specialist),
      { type: 'run_queued', run: isProvisional ? { ...run, isProvisional } : run },
    ];
  }
  return [
    needs(
      'no_agent',
      `${board.key} has no agent. Choose one in its settings, or with: sluice board set ${board.key} --agent ID`,
    ),
  ];
}

/** Failures and the session are one specialist's, and stay behind when the turn passes. */
export const giveTurn = (lane: Lane, turn: string | undefined, { id }: Specialist): CardEvent[] =>
  id === (turn ?? lane.specialist?.id) ? [] : [{ type: 'turn_given', specialist: id }];

const awaitSubCards = ({ subCards = [] }: Links) => needs('sub_cards', `Waits for ${list(subCards)} to land.`);

/** A person's block is theirs to lift, and a card at its cap may not be sent round again. */
const mayBeResolved = (card: Card, board: BoardRules) =>
  card.handoff !== null && !isPerson(card.handoff.by) && !isOutOfBounces(card, board);

export const stayBlocked = ({ handoff }: Card, diagnosis = ''): CardEvent =>
  needs('blocked', `${handoff?.by.name}: ${clip(handoff?.reason ?? '', 2000)}${diagnosis && `\n\n${diagnosis}`}`);

/** Replaces a holder who has gone. A stored move needs nobody, and gets a run only if it is refused. */
export function restaff(card: Card, board: BoardRules): CardEvent[] {
  if (card.request) return [];
  // However a terminal ends, that does not restart a card that was stopped, or is at a cap.
  const waited = card.run?.terminal?.waited;
  if (waited) return [{ type: 'attention_needed', attention: waited }];
  const queued = staff(card, board, board.workflow.lane(card.lane));
  const question = card.run?.question;
  // A permission request dies with the call that made it. A question is the session's, which the next run resumes.
  const isKept = question?.kind === 'question' && queued.some(({ type }) => type === 'run_queued');
  return isKept ? [...queued, { type: 'question_kept', question }] : queued;
}

/** What follows when a card comes forward into a lane. A card that was sent back never skips the specialist. */
export const welcome = (card: Card, board: BoardRules, lane: Lane, facts?: Facts): CardEvent[] =>
  !board.manual && (lane.skipWhenMet || (!lane.specialist && asksForPlanApproval(board.workflow, lane)))
    ? [{ type: 'fell_due' }]
    : staff(card, board, lane, facts);
