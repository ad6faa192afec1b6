import { pick } from 'es-toolkit';
import type { Signature } from '../../protocol/actor.js';
import type { BoardRules } from '../../protocol/board.js';
import { attentionOf, type Card } from '../../protocol/card.js';
import { goalsOpenTo } from '../../protocol/commands/order.command.js';
import { deliveryStateOf } from '../../protocol/delivery.js';
import type { CardEvent } from '../../protocol/events.js';
import type { GateResult } from '../../protocol/gates/gate.js';
import { activityOf, narrate } from '../../protocol/narration.js';
import { shownRepository } from '../../protocol/repository.js';
import { routesOf } from '../../protocol/route.js';
import type { Workflow } from '../../protocol/workflow.js';

// The shapes in which every interface shows cards.

export type GateView = Omit<GateResult, 'watch' | 'waitsAs' | 'opensOnRequest'>;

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

export function inBrief(
  card: Omit<Card, 'description' | 'sections'>,
  board?: Pick<BoardRules, 'paused' | 'repositoryNames'>,
) {
  const { id, boardKey, lane, version, rank, title, priority, labels, archived } = card;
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
    repository: card.spans ? null : shownRepository(card, board),
    assignee: card.assignee ?? null,
    archived,
    paused: card.pausedBy !== undefined,
    attention: attention && { reason: attention.reason, message: attention.message },
    delivery: briefDeliveryOf(card),
    parent: card.parent ?? null,
    dependsOn: card.dependsOn ?? [],
    subCards: card.subCards ?? [],
    activity: activityOf(card, board),
  };
}

/** Once a card has landed, the commit that matters is the base's: after a squash, the repository has no other. */
function briefDeliveryOf(card: Pick<Card, 'delivery' | 'pullRequest'>) {
  const [state, { delivery }] = [deliveryStateOf(card), card];
  return state && delivery && { state, commit: delivery.landing?.commit ?? delivery.commit };
}

const iso = (time: number) => new Date(time).toISOString();

export function viewOfOrder({ delivery }: Pick<Card, 'delivery'>) {
  if (!delivery?.order) return null;
  const { order, wait, push } = delivery;
  return {
    goal: order.goal,
    by: order.by.name,
    at: iso(order.at),
    wait: wait?.message ?? null,
    waitsOn: wait?.on ?? null,
    isPushing: push !== undefined,
  };
}

/** What the whole card tells of its delivery, beyond its state. */
export function deliveryInFull(card: Card, board: BoardRules) {
  const { commit = null, landing } = card.delivery ?? {};
  return {
    provenCommit: commit,
    goals: goalsOpenTo(card, board),
    order: viewOfOrder(card),
    landing: landing ? { ...landing, at: iso(landing.at) } : null,
    pullRequest: card.pullRequest ? pick(card.pullRequest, ['number', 'url', 'state', 'head']) : null,
  };
}

export function viewOfDelay({ run }: Pick<Card, 'run'>) {
  return run?.hold?.overlap ? pick(run.hold.overlap, ['cardId', 'paths']) : null;
}

export type HistoryLine = ReturnType<typeof lineOf>;

export function lineOf(event: CardEvent, actor: Signature, at: Date) {
  return { type: event.type, at: at.toISOString(), by: actor.name, text: narrate(event, actor) ?? '' };
}

export const movesOf = (workflow: Workflow, card: Card) =>
  card.archived
    ? []
    : routesOf(workflow, card).map(({ to, direction }) => ({ to: to.id, needsReason: direction !== 'forward' }));
