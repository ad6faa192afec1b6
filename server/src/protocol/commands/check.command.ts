import { signatureOf } from '../actor.js';
import { closeCustody } from '../authorship.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { CriteriaEvidence, FitnessEvidence } from '../evidence.js';
import { changeIn, type Facts } from '../facts.js';
import type { GateName, GateResult } from '../gates/gate.js';
import { besidesApproval, gatesInALine, unmetAmong } from '../gates/gates.js';
import { routeTo } from '../route.js';
import { hasNoWork } from '../workflow.js';
import { accept, type Command, type Situation } from './command.js';
import { cross, judgeRoute, needsToMove } from './move.command.js';
import { askForApproval, leaveToLane, pause } from './pause.js';
import { cancelRequest, endRun, isOutOfBounces, needs, staff } from './staffing.js';

/** How often a request runs its checks again because a waiver or the base's rules changed meanwhile. */
const MAX_RENEWALS = 3;

/** `detail` is the whole report, for people. */
export type CheckResult = (Omit<FitnessEvidence, 'by' | 'at'> | Omit<CriteriaEvidence, 'by' | 'at'>) & {
  detail: unknown;
};

export const recordResults = ({ actor, now }: Situation, results: CheckResult[]) =>
  results.map(({ detail, ...found }) => {
    const evidence = { ...found, by: signatureOf(actor), at: now };
    return { type: 'evidence_recorded', evidence, detail } as const;
  });

/** The gates for which the card's request still waits: the commit is the same, and no evidence has settled them. */
export function gatesRunning(card: Card, { workflow }: BoardRules, facts: Facts): GateName[] {
  const route = card.request ? routeTo(workflow, card, card.request.to) : undefined;
  return judgeRoute({ card, facts }, route).flatMap(({ gate, state }) => (state === 'running' ? [gate] : []));
}

/**
 * Records what the checks found, and decides the request that waited for them. Every gate is judged again, because
 * the card, its worktree and the base may all have changed while they ran. No interface offers this command.
 */
export const settleRequest = (requestId: number, results: CheckResult[]): Command<undefined> => ({
  needs: (card, board) => (card.request ? needsToMove(card, board, card.request) : {}),
  decide(situation) {
    const { facts } = situation;
    const recorded = recordResults(situation, results);
    const evidence = [...(facts.evidence ?? []), ...recorded.map((event) => event.evidence)];
    return accept(...recorded, ...decideRequest({ ...situation, facts: { ...facts, evidence } }, requestId));
  },
});

function decideRequest(situation: Situation, requestId: number): CardEvent[] {
  const { card, board, facts } = situation;
  const { request } = card;
  const route = request?.id === requestId && routeTo(board.workflow, card, request.to);
  if (!route) return [];
  const unattended = !board.manual && !card.run && !card.attention;

  const commit = changeIn(facts)?.commit;
  if (commit && commit !== request.commit) {
    return [...cancelRequest(card, 'There is a new commit.'), ...(unattended ? [{ type: 'fell_due' } as const] : [])];
  }
  const gates = judgeRoute({ card: { ...card, request: null }, facts }, route);
  const unmet = unmetAmong(gates);
  if (unmet.length === 0) return cross(situation, route, request, gates);

  const waits = besidesApproval(unmet).map(({ waitsFor }) => waitsFor);
  if (waits.length > 0 && waits.every((wait) => wait === 'ci' || wait === 'check')) {
    if (!waits.includes('check')) return awaitCi(situation, request.commit, unmet);
    if (request.renewals < MAX_RENEWALS) return [{ type: 'request_renewed' }];
  }
  const refused = { type: 'request_refused', to: request.to, commit: request.commit, unmet } as const;
  return [refused, ...(unattended ? (pause(card, unmet) ?? takeOver(situation, unmet)) : askForApproval(card, unmet))];
}

/** CI may take hours, for which no agent should hold a slot. */
const awaitCi = ({ card, facts }: Situation, commit: string, unmet: GateResult[]): CardEvent[] => [
  { type: 'request_awaits_ci', commit, publishes: unmet.some(({ gate }) => gate === 'published') },
  ...(card.run?.agent ? [...endRun(card, 'finished'), ...closeCustody(card, facts)] : []),
];

/** No run is left to hear the refusal. A new one starts with no reminders used, so the card keeps the count. */
function takeOver({ card, board }: Situation, unmet: GateResult[]): CardEvent[] {
  const lane = board.workflow.lane(card.lane);
  // The first run in a lane that is skipped when all is well is no comeback.
  const isFirst = lane.skipWhenMet && card.session === null;
  if (isFirst || hasNoWork(lane)) return leaveToLane(card, board, unmet);
  if (!isOutOfBounces(card, board)) return [{ type: 'bounced' }, ...staff(card, board, lane)];
  return [needs('cap', `The card has come back to its agents ${card.bounces + 1} times. ${gatesInALine(unmet)}`)];
}
