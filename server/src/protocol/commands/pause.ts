import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { GateResult } from '../gates/gate.js';
import { endRun, needs } from './staffing.js';

/** When no work on the card could open these gates, frees its run and says what it waits for. */
export function pause(card: Card, unmet: GateResult[]): CardEvent[] | undefined {
  const obstacle = unmet.find(({ waitsFor }) => waitsFor === 'person') ?? unmet.find(({ gate }) => gate === 'wip');
  if (!obstacle || unmet.some(({ waitsFor }) => !waitsFor)) return undefined;
  const { gate, message } = obstacle;
  return [...endRun(card, 'paused', message), needs(gate === 'wip' ? 'wip' : 'gate', message)];
}
