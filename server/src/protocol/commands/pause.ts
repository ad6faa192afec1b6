import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { GateResult } from '../gates/gate.js';
import { endRun, needs } from './staffing.js';

/** When no work on the card could open these gates, frees its run and says what it waits for. */
export function pause(card: Card, unmet: GateResult[]): CardEvent[] | undefined {
  const obstacle = unmet.find(({ waitsFor }) => waitsFor === 'person') ?? unmet.find(({ gate }) => gate === 'wip');
  if (!obstacle || unmet.some(({ waitsFor }) => !waitsFor)) return undefined;
  const { gate, message } = obstacle;
  const waits =
    gate === 'wip' ? needs('wip', message) : needs('gate', `${message} Once that is mended, retry the card.`);
  return [...endRun(card, 'paused', message), waits];
}
