import { signatureOf } from '../actor.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { FitnessEvidence } from '../evidence.js';
import { changeIn, type Facts } from '../facts.js';
import type { GateResult } from '../gates/gate.js';
import { unmetAmong } from '../gates/gates.js';
import { routeTo } from '../route.js';
import { accept, type Command } from './command.js';
import { cancelRequest, cross, judgeRoute, needsToMove } from './move.command.js';
import { pause } from './pause.js';
import { staff } from './staffing.js';

export type CheckResult = Omit<FitnessEvidence, 'kind' | 'by' | 'at'> & { report: unknown };

/** Whether the card's request still waits for its checks: the commit is the same, and no evidence has settled it. */
export function needsCheck(card: Card, { workflow }: BoardRules, facts: Facts): boolean {
  const route = card.request ? routeTo(workflow, card, card.request.to) : undefined;
  return judgeRoute({ card, facts }, route).some(({ state }) => state === 'running');
}

/**
 * Records what the checks found, and decides the request that waited for them. Every gate is judged again, because
 * the card, its worktree and the base may all have changed while they ran. No interface offers this command.
 */
export const settleRequest = (requestId: number, result: CheckResult | null): Command<undefined> => ({
  needs: (card, board) => (card.request ? needsToMove(card, board, card.request) : {}),
  decide(situation) {
    const { card, board, facts, actor, now } = situation;
    const events: CardEvent[] = [];
    const evidence = [...(facts.evidence ?? [])];
    if (result) {
      const { report, ...found } = result;
      const record = { kind: 'fitness', ...found, by: signatureOf(actor), at: now } as const;
      evidence.push(record);
      events.push({ type: 'evidence_recorded', evidence: record, detail: report });
    }

    const { request } = card;
    const route = request?.id === requestId && routeTo(board.workflow, card, request.to);
    if (!route) return accept(...events);
    const unattended = !board.manual && !card.run && !card.attention;
    const takeOver = unattended ? staff(card, board, route.from) : [];

    const commit = changeIn(facts)?.commit;
    if (commit && commit !== request.commit) {
      return accept(...events, cancelRequest(request, 'There is a new commit.'), ...takeOver);
    }
    const gates = judgeRoute({ card: { ...card, request: null }, facts: { ...facts, evidence } }, route);
    const unmet = unmetAmong(gates).map((gate): GateResult => {
      const faulted = gate.gate === 'fitness' && result?.outcome === 'fault';
      return faulted ? { ...gate, waitsFor: 'person' } : gate;
    });
    if (unmet.length === 0) return accept(...events, ...cross(situation, route, request, gates));

    events.push({ type: 'request_refused', to: request.to, commit: request.commit, unmet });
    return accept(...events, ...((unattended && pause(card, unmet)) || takeOver));
  },
});
