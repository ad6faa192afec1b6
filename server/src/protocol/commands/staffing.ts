import type { BoardRules } from '../board.js';
import type { Attention, Card, Run, RunEnding } from '../card.js';
import type { CardEvent } from '../events.js';
import type { Lane } from '../workflow.js';

/** How often agents may send a card back, and restarts may cut its run short, before a person must look. */
export const MAX_BOUNCES = 3;
export const MAX_RESTARTS = 3;

export const needs = (reason: Attention['reason'], message: string, commit?: string): CardEvent => ({
  type: 'attention_needed',
  attention: { reason, message, commit },
});

export const endRun = ({ run }: Card, ending: RunEnding, message: string | null = null): CardEvent[] =>
  run ? [{ type: 'run_ended', run, ending, message }] : [];

export function newRun(card: Card, lane: Lane, agent: string | null): Run {
  const id = `${card.id}.${card.runCount + 1}`;
  const specialist = lane.specialist?.id ?? null;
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
  };
}

/** Queues the lane's specialist, on a board that starts runs. */
export function staff(card: Card, board: BoardRules, lane: Lane): CardEvent[] {
  if (board.manual || !lane.specialist) return [];
  if (board.agent) return [{ type: 'run_queued', run: newRun(card, lane, board.agent) }];
  return [needs('no_agent', `${board.key} has no agent. Choose one with: sluice board set ${board.key} --agent ID`)];
}

/** Replaces a holder who has gone. A stored move needs nobody, and gets a run only if it is refused. */
export const restaff = (card: Card, board: BoardRules): CardEvent[] =>
  card.request ? [] : staff(card, board, board.workflow.lane(card.lane));

/** What follows when a card comes forward into a lane. A card that was sent back never skips the specialist. */
export const welcome = (card: Card, board: BoardRules, lane: Lane): CardEvent[] =>
  lane.skipWhenMet && !board.manual ? [{ type: 'fell_due' }] : staff(card, board, lane);
