import type { BoardRules } from '../board.js';
import type { Attention, Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { GateResult } from '../gates/gate.js';
import { besidesApproval, gatesInALine } from '../gates/gates.js';
import { hasNoWork } from '../workflow.js';
import { endRun, needs, staff } from './staffing.js';

/** What a card says while it waits. When it waits for several things, the first of these is the one that it names. */
const WAITS = [
  { waitsFor: 'person', reason: 'gate', then: ' Once that is mended, retry the card.' },
  { waitsFor: 'base', reason: 'base', then: ' The card tries again when the base branch moves.' },
  { waitsFor: 'plan_approval', reason: 'plan_approval', then: '' },
  { waitsFor: 'cards', reason: 'dependencies', then: '' },
  { waitsFor: 'room', reason: 'wip', then: '' },
  { waitsFor: 'approval', reason: 'approval', then: '' },
  { waitsFor: 'publish', reason: 'publish', then: '' },
] satisfies { waitsFor: GateResult['waitsFor']; reason: Attention['reason']; then: string }[];

/** When no work on the card could open these gates, frees its run and says what it waits for. */
export function pause(card: Card, unmet: GateResult[]): CardEvent[] | undefined {
  if (unmet.some(({ waitsFor }) => !waitsFor)) return undefined;
  for (const { waitsFor, reason, then } of WAITS) {
    const obstacle = unmet.find((gate) => gate.waitsFor === waitsFor);
    // A person is not asked to approve what has yet to pass its checks.
    if (!obstacle || (waitsFor === 'approval' && unmet.length > 1)) continue;
    const { message, watch, waitsAs = reason } = obstacle;
    const isAsking = waitsFor.endsWith('approval') || (waitsFor === 'publish' && unmet.length === 1);
    const waits = isAsking ? askForApproval(card, unmet) : [needs(waitsAs, message + then, watch)];
    return [...endRun(card, 'paused', message), ...waits];
  }
  return undefined;
}

/**
 * The card asks a person, whoever holds it: about its commit when only `approval` or `published` is unmet, and about its
 * plan as soon as no work is left, so that the answer is there when another wait ends.
 */
export function askForApproval({ attention }: Card, unmet: GateResult[]): CardEvent[] {
  const only = unmet.length === 1 ? unmet[0]?.waitsFor : undefined;
  const reason = only === 'approval' || only === 'publish' ? only : 'plan_approval';
  const gate = unmet.find(({ waitsFor }) => waitsFor === reason);
  if (!gate || unmet.some(({ waitsFor }) => !waitsFor)) return [];
  const isAsking = attention?.reason === reason && attention.commit === gate.watch;
  const hasOpenQuestion = attention?.reason === 'permission' || attention?.reason === 'question';
  return isAsking || hasOpenQuestion ? [] : [needs(reason, gate.message, gate.watch)];
}

/** The server's own try at the move was refused. The lane's specialist takes it from there, or else a person. */
export function leaveToLane(card: Card, board: BoardRules, unmet: GateResult[]): CardEvent[] {
  const lane = board.workflow.lane(card.lane);
  if (!hasNoWork(lane)) return staff(card, board, lane);
  const way = board.workflow.buildLaneUpTo(lane)
    ? 'Send the card back, or retry it.'
    : 'Mend that, and retry the card.';
  return [needs('gate', `${gatesInALine(besidesApproval(unmet))} ${way}`)];
}
