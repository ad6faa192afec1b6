import { isPerson, isReadOnly, signatureOf, type Signature } from '../actor.js';
import { closeCustody, needsToCloseCustody } from '../authorship.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import { changeIn, type Needs } from '../facts.js';
import type { GateResult } from '../gates/gate.js';
import { besidesApproval, judgeBetween, needsBetween, unmetAmong } from '../gates/gates.js';
import { transition, type Move } from '../gates/transition.gate.js';
import { isGoal } from '../graph/links.js';
import { lastRank, rankIn } from '../rank.js';
import { routeTo, skippedAfter, type Route } from '../route.js';
import { clip } from '../text.js';
import { hasNoWork } from '../workflow.js';
import type { Command, Decision, Situation } from './command.js';
import { beginDelivery } from './order.command.js';
import { askForApproval } from './pause.js';
import { reorder } from './reorder.js';
import { cancelRequest, endRun, isOutOfBounces, needs, staff, welcome } from './staffing.js';

export interface Verdict {
  outcome: 'moved' | 'refused' | 'pending';
  lane: string;
  unmet: GateResult[];
  /** The stored request, while the outcome is `pending`. */
  requestId?: number;
}

export const moveCard = (move: Move): Command<Verdict> => ({
  needs: (card, board) => needsToMove(card, board, move),
  decide: (situation) => decideMove(situation, { ...move, from: move.from ?? situation.askedIn }),
});

export function needsToMove(card: Card, { workflow }: BoardRules, { to, position, after }: Move): Needs {
  const route = routeTo(workflow, card, to);
  if (!route) return typeof after === 'string' ? { gapAt: { lane: card.lane, after } } : {};
  return {
    ...needsToCloseCustody(card),
    ...(route.direction === 'forward' && needsBetween(route.from, route.to, route.gates)),
    ...(typeof position === 'number' && { gapAt: { lane: route.to.id, position } }),
    ...(typeof after === 'string' && { gapAt: { lane: route.to.id, after } }),
  };
}

/** The lanes' gates on this route. Only a forward move has any. */
export const judgeRoute = ({ card, facts }: Pick<Situation, 'card' | 'facts'>, route?: Route): GateResult[] =>
  route?.direction === 'forward' ? judgeBetween({ card, ...route, facts }, route.gates) : [];

export function decideMove(situation: Situation, move: Move): Decision<Verdict> {
  const { card, board, actor } = situation;
  const stays = board.workflow.find(move.to)?.id === card.lane;
  if (stays && typeof move.after === 'string') return reorder(situation, move.after);
  if (stays && !isReadOnly(actor)) {
    return { events: [], answer: { outcome: 'moved', lane: card.lane, unmet: [] } };
  }

  const route = routeTo(board.workflow, card, move.to);
  const gates: GateResult[] = [{ gate: 'transition', ...transition(situation, move) }, ...judgeRoute(situation, route)];
  const unmet = unmetAmong(gates);
  if (route && unmet.length === 0) {
    const overtaken = card.request?.to === route.to.id ? [] : cancelRequest(card, 'The card was moved.');
    const events = [...overtaken, ...cross(situation, route, { ...move, by: signatureOf(actor) }, gates)];
    return { events, answer: { outcome: 'moved', lane: route.to.id, unmet } };
  }

  const commit = changeIn(situation.facts)?.commit;
  const others = besidesApproval(unmet);
  if (route && commit && others.length > 0 && others.every((gate) => gate.opensOnRequest)) {
    return requestMove(situation, route, move, commit);
  }
  return {
    events: [{ type: 'move_refused', to: route?.to.id ?? clip(move.to, 60), unmet }, ...askForApproval(card, unmet)],
    answer: { outcome: 'refused', lane: card.lane, unmet },
  };
}

/** Stores the move until its checks have run, or joins the same request if it is already stored. */
function requestMove(situation: Situation, route: Route, move: Move, commit: string): Decision<Verdict> {
  const { card, actor, facts, now } = situation;
  const events: CardEvent[] = [];
  let { request } = card;
  if (request?.commit !== commit || request.to !== route.to.id) {
    const why = request?.commit === commit ? 'Another move was asked for.' : 'There is a new commit.';
    events.push(...cancelRequest(card, why));
    const { reason = null, position = null, after } = move;
    const asked = { to: route.to.id, commit, by: signatureOf(actor), reason, position, after, at: now };
    request = { id: card.version + 1, ...asked, awaitsCi: false, round: 0, renewals: 0 };
    events.push({ type: 'move_requested', request });
  }
  const unmet = unmetAmong(judgeRoute({ card: { ...card, request }, facts }, route));
  return { events, answer: { outcome: 'pending', lane: card.lane, unmet, requestId: request.id } };
}

/** The only place where a `moved` event is made. Its callers have found every gate met. */
export function cross(
  situation: Situation,
  route: Route,
  { by, reason = null }: { by: Signature; reason?: string | null },
  gates: GateResult[],
): CardEvent[] {
  const { card, board, facts, now } = situation;
  const { from, to, direction } = route;
  const byHolder = card.run?.state === 'running' && (by.id === card.run.holder.id || by.role === 'system');
  const passed = gates.map(({ gate }) => gate).filter((gate) => gate !== 'transition');
  const waived = gates.filter(({ state }) => state === 'waived').map(({ gate }) => gate);

  const commit = direction === 'forward' ? changeIn(facts)?.commit : undefined;
  const skipped = skippedAfter(board.workflow, card, route);

  const events: CardEvent[] = [
    {
      type: 'moved',
      from: from.id,
      to: to.id,
      direction,
      by,
      reason,
      rank: (facts.gap && rankIn(facts.gap, card.number, now)) ?? lastRank(card.number, now),
      commit,
      gates: passed,
      waived,
      finishes: board.workflow.isLast(to),
      skipped,
    },
    ...(to.builds && !card.begun ? [{ type: 'work_begun' } as const] : []),
    ...endRun(card, byHolder ? 'finished' : 'superseded'),
    ...closeCustody(card, facts),
  ];
  if (isGoal(card)) return direction === 'forward' ? [...events, { type: 'goal_reached', at: now }] : events;
  // A card that came through no lane where code is written has nothing to deliver.
  const proven =
    board.workflow.isLast(to) && board.workflow.buildLaneUpTo(to, skipped) && (commit ?? card.passedCommit);
  if (proven) events.push(...beginDelivery(situation, proven, waived));
  return [...events, ...arrive(situation, route, by, reason ?? '')];
}

function arrive(
  { card, board, facts }: Situation,
  { from, to, direction }: Route,
  by: Signature,
  reason: string,
): CardEvent[] {
  if (direction === 'forward') return welcome(card, board, to, facts);
  if (direction === 'hold') return staff({ ...card, handoff: { from: from.id, by, reason } }, board, to);
  if (!board.manual && !isPerson(by) && isOutOfBounces(card, board)) {
    const message = `The card has been sent back ${card.bounces + 1} times. The last reason: ${clip(reason, 2000)}`;
    return [needs('cap', message)];
  }
  if (!board.manual && by.role === 'run' && hasNoWork(to)) {
    return [needs('gate', `${by.name} sent the card back: ${clip(reason, 2000)}\nRetry the card to go on.`)];
  }
  return staff(card, board, to);
}
