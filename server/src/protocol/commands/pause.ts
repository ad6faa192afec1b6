import type { Attention, Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { GateResult } from '../gates/gate.js';
import { endRun, needs } from './staffing.js';

/** What a card says while it waits. When it waits for several things, the first of these is the one that it names. */
const WAITS = [
  { waitsFor: 'person', reason: 'gate', then: ' Once that is mended, retry the card.' },
  { waitsFor: 'base', reason: 'base', then: ' The card tries again when the base branch moves.' },
  { waitsFor: 'room', reason: 'wip', then: '' },
  { waitsFor: 'approval', reason: 'approval', then: '' },
] satisfies { waitsFor: GateResult['waitsFor']; reason: Attention['reason']; then: string }[];

/** When no work on the card could open these gates, frees its run and says what it waits for. */
export function pause(card: Card, unmet: GateResult[]): CardEvent[] | undefined {
  if (unmet.some(({ waitsFor }) => !waitsFor)) return undefined;
  for (const { waitsFor, reason, then } of WAITS) {
    const obstacle = unmet.find((gate) => gate.waitsFor === waitsFor);
    // A person is not asked to approve what has yet to pass its checks.
    if (!obstacle || (waitsFor === 'approval' && unmet.length > 1)) continue;
    const { message, watch } = obstacle;
    const waits = waitsFor === 'approval' ? askForApproval(card, unmet) : [needs(reason, message + then, watch)];
    return [...endRun(card, 'paused', message), ...waits];
  }
  return undefined;
}

/** When only `approval` is unmet, the card asks a person, whoever holds it. */
export function askForApproval({ attention }: Card, [gate, ...others]: GateResult[]): CardEvent[] {
  if (gate?.waitsFor !== 'approval' || others.length > 0) return [];
  const isAsking = attention?.reason === 'approval' && attention.commit === gate.watch;
  const hasOpenQuestion = attention?.reason === 'permission' || attention?.reason === 'question';
  return isAsking || hasOpenQuestion ? [] : [needs('approval', gate.message, gate.watch)];
}
