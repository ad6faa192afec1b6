import type { Signature } from '../../protocol/actor.js';
import type { BoardRules } from '../../protocol/board.js';
import { attentionOf, type Card } from '../../protocol/card.js';
import type { CardEvent } from '../../protocol/events.js';
import type { GateResult } from '../../protocol/gates/gate.js';
import { activityOf, narrate } from '../../protocol/narration.js';
import { routesOf } from '../../protocol/route.js';
import type { Workflow } from '../../protocol/workflow.js';

// The shapes in which every interface shows cards.

export type GateView = Omit<GateResult, 'watch' | 'opensOnRequest'>;

export function viewOfGate({ gate, state, message, remedy, commit, output, waitsFor }: GateResult): GateView {
  return {
    gate,
    state,
    message,
    remedy,
    ...(commit && { commit }),
    ...(output && { output }),
    ...(waitsFor && { waitsFor }),
  };
}

export type CardInBrief = ReturnType<typeof inBrief>;

export function inBrief(card: Omit<Card, 'description' | 'sections'>, board?: Pick<BoardRules, 'paused'>) {
  const { id, boardKey, lane, version, rank, title, priority, labels, archived, delivery } = card;
  const attention = attentionOf(card);
  return {
    id,
    boardId: boardKey,
    lane,
    version,
    rank,
    title,
    priority,
    labels,
    assignee: card.assignee ?? null,
    archived,
    paused: card.pausedBy !== undefined,
    attention: attention && { reason: attention.reason, message: attention.message },
    delivery,
    activity: activityOf(card, board),
  };
}

export type HistoryLine = ReturnType<typeof lineOf>;

export function lineOf(event: CardEvent, actor: Signature, at: Date) {
  return { type: event.type, at: at.toISOString(), by: actor.name, text: narrate(event, actor) ?? '' };
}

export const movesOf = (workflow: Workflow, card: Card) =>
  card.archived
    ? []
    : routesOf(workflow, card).map(({ to, direction }) => ({ to: to.id, needsReason: direction !== 'forward' }));
