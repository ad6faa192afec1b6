import { signatureOf } from '../actor.js';
import { closeCustody } from '../authorship.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { CriteriaEvidence, FitnessEvidence } from '../evidence.js';
import { changeIn, type Facts } from '../facts.js';
import type { GateName } from '../gates/gate.js';
import { unmetAmong } from '../gates/gates.js';
import { routeTo } from '../route.js';
import { accept, type Command, type Situation } from './command.js';
import { cancelRequest, cross, judgeRoute, needsToMove } from './move.command.js';
import { askForApproval, pause } from './pause.js';
import { endRun, staff } from './staffing.js';

/** `detail` is the whole report, for people. */
export type CheckResult = (Omit<FitnessEvidence, 'by' | 'at'> | Omit<CriteriaEvidence, 'by' | 'at'>) & {
  detail: unknown;
};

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
    const { facts, actor, now } = situation;
    const recorded = results.map(({ detail, ...found }) => {
      const evidence = { ...found, by: signatureOf(actor), at: now };
      return { type: 'evidence_recorded', evidence, detail } as const;
    });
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
  const takeOver = unattended ? staff(card, board, route.from) : [];

  const commit = changeIn(facts)?.commit;
  if (commit && commit !== request.commit) return [cancelRequest(request, 'There is a new commit.'), ...takeOver];

  const gates = judgeRoute({ card: { ...card, request: null }, facts }, route);
  const unmet = unmetAmong(gates);
  if (unmet.length === 0) return cross(situation, route, request, gates);

  const beforeApproval = unmet.filter(({ waitsFor }) => waitsFor !== 'approval');
  if (beforeApproval.length > 0 && beforeApproval.every(({ waitsFor }) => waitsFor === 'ci')) {
    // CI may take hours, for which no agent should hold a slot.
    const freed = card.run?.agent ? [...endRun(card, 'finished'), ...closeCustody(card, facts)] : [];
    return [{ type: 'request_awaits_ci', commit: request.commit }, ...freed];
  }
  const refused = { type: 'request_refused', to: request.to, commit: request.commit, unmet } as const;
  return [refused, ...(unattended ? (pause(card, unmet) ?? takeOver) : askForApproval(card, unmet))];
}
