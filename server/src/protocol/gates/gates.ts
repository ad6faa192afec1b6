import { uniq } from 'es-toolkit';
import type { Needs } from '../facts.js';
import { fenced } from '../text.js';
import type { Lane } from '../workflow.js';
import { committed } from './committed.gate.js';
import { fitness } from './fitness.gate.js';
import type { Gate, GateInput, GateResult, LaneGateName } from './gate.js';
import { plan } from './plan.gate.js';
import { report } from './report.gate.js';
import { review } from './review.gate.js';
import { story } from './story.gate.js';
import { wip } from './wip.gate.js';

export const GATES: Record<LaneGateName, Gate> = { story, plan, wip, committed, report, fitness, review };

/** A forward move meets the exit gates of the lane that it leaves, and the entry gates of the next. */
export const gatesBetween = (from: Lane, to: Lane) => uniq([...from.exit, ...to.entry]);

export const needsBetween = (from: Lane, to: Lane): Needs => ({
  work: gatesBetween(from, to).some((name) => GATES[name].needsWork),
  occupancyOf: to.wipLimit === null ? undefined : to.id,
});

export const judgeBetween = (input: GateInput): GateResult[] =>
  gatesBetween(input.from, input.to).map((gate) => ({ gate, ...GATES[gate].judge(input) }));

export const unmetAmong = (results: GateResult[]) => results.filter(({ state }) => state !== 'met');

export const gatesInALine = (results: GateResult[]) =>
  results.map(({ gate, message }) => `${gate}: ${message}`).join(' ');

/** Gate results as Markdown, for a model or a terminal. */
export const describeGates = (results: GateResult[]) =>
  results
    .map(({ gate, state, message, remedy, output }) =>
      [`- ${gate} (${state}): ${message}`, remedy && `  Remedy: ${remedy}`, output && fenced(output)]
        .filter(Boolean)
        .join('\n'),
    )
    .join('\n');
