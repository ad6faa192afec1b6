import { partition } from 'es-toolkit/array';
import type { GateView } from '../../../app/cards/card.views.js';
import { isUnmet, type GateState } from '../../../protocol/gates/gate.js';
import { paragraphs, span, wrap, type Line, type Span } from '../ui/line.js';

const OUTPUT_LINES = 30;

const MARKS: Record<GateState, Span> = {
  met: span('good', '✓'),
  waived: span('good', '≈'),
  failed: span('bad', '✗'),
  missing: span('muted', '○'),
  stale: span('muted', '↻'),
  running: span('focus', '◐'),
};

export const stripOf = (gates: Pick<GateView, 'state'>[]): Line => gates.map(({ state }) => MARKS[state]);

function gateLines(gate: GateView, width: number): Line[] {
  const { state, message, remedy } = gate;
  const lead = [MARKS[state], ' ', span('strong', gate.gate)];
  if (!isUnmet(gate)) return wrap(message, width, 'muted', [...lead, state === 'waived' ? ' (waived) ' : ' ']);
  return [
    [...lead, span('muted', ` (${state})`)],
    ...wrap(message, width, 'plain', ['  ']),
    ...(remedy ? wrap(remedy, width, 'plain', [span('focus', '  → ')]) : []),
  ];
}

function outputLines({ gate, output }: GateView, width: number): Line[] {
  const end = output?.trimEnd().split('\n').slice(-OUTPUT_LINES).join('\n');
  return end ? [[span('strong', `What the checks of ${gate} printed last`)], ...wrap(end, width, 'muted')] : [];
}

/** The unmet ones first. Output comes after them all, so that it pushes none off the screen. */
export function gateList(gates: GateView[], width: number): Line[] {
  const [unmet, met] = partition(gates, isUnmet);
  return paragraphs(
    [...unmet, ...met].flatMap((gate) => gateLines(gate, width)),
    ...unmet.map((gate) => outputLines(gate, width)),
  );
}
