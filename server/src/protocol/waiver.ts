import type { Card } from './card.js';
import type { LaneGateName } from './gates/gate.js';

/** An admin's word that one gate, or one metric, does not hold up one card. */
export interface Waiver {
  kind: 'gate' | 'metric';
  name: string;
  reason: string;
  by: string;
}

export const waiverOf = ({ waivers }: Card, gate: LaneGateName) =>
  waivers.find(({ kind, name }) => kind === 'gate' && name === gate);

export const waivedMetrics = ({ waivers }: Card) =>
  waivers.flatMap(({ kind, name }) => (kind === 'metric' ? [name] : [])).sort();
