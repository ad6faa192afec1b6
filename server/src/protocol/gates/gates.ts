import { uniq } from 'es-toolkit';
import type { Needs } from '../facts.js';
import { fenced } from '../text.js';
import { waiverOf } from '../waiver.js';
import type { Lane, Workflow } from '../workflow.js';
import { approval } from './approval.gate.js';
import { artifacts } from './artifacts.gate.js';
import { ci } from './ci.gate.js';
import { committed } from './committed.gate.js';
import { criteria } from './criteria.gate.js';
import { dependencies } from './dependencies.gate.js';
import { documents } from './documents.gate.js';
import { findings } from './findings.gate.js';
import { fitness } from './fitness.gate.js';
import {
  isUnmet,
  type BuiltInGateName,
  type Gate,
  type GateInput,
  type GateResult,
  type LaneGateName,
} from './gate.js';
import { namedChange } from './named-change.gate.js';
import { planApproval } from './plan-approval.gate.js';
import { plan } from './plan.gate.js';
import { published } from './published.gate.js';
import { report } from './report.gate.js';
import { review } from './review.gate.js';
import { scope } from './scope.gate.js';
import { story } from './story.gate.js';
import { subCards } from './sub-cards.gate.js';
import { wip } from './wip.gate.js';

export const GATES: Record<BuiltInGateName, Gate> = {
  story,
  plan,
  plan_approval: planApproval,
  dependencies,
  wip,
  committed,
  report,
  scope,
  fitness,
  criteria,
  artifacts,
  review,
  approval,
  ci,
  sub_cards: subCards,
  documents,
  published,
  named_change: namedChange,
  findings,
};

/** A forward move meets the exit gates of the lane that it leaves, and the entry gates of the next. */
export const gatesBetween = (from: Lane, to: Lane) => uniq([...from.exit, ...to.entry]);

export const gateNamed = (name: LaneGateName, from: Lane, to: Lane) =>
  from.customGates.get(name) ?? to.customGates.get(name) ?? GATES[name as BuiltInGateName];

export function asksForPlanApproval(workflow: Workflow, from: Lane): boolean {
  const to = workflow.after(from);
  return to !== undefined && gatesBetween(from, to).includes('plan_approval');
}

export const needsBetween = (from: Lane, to: Lane, gates = gatesBetween(from, to)) =>
  gates.reduce<Needs>((needs, name) => ({ ...needs, ...gateNamed(name, from, to).needs }), {
    occupancyOf: to.wipLimit === null ? undefined : to.id,
  });

export const judgeBetween = (input: GateInput, gates = gatesBetween(input.from, input.to)): GateResult[] =>
  gates.map((gate) => {
    const finding = gateNamed(gate, input.from, input.to).judge(input);
    const waiver = finding.state !== 'met' && waiverOf(input.card, gate);
    if (!waiver) return { gate, ...finding };
    return { gate, state: 'waived', message: `${waiver.by} waived it: ${waiver.reason}`, remedy: null };
  });

export const unmetAmong = (results: GateResult[]) => results.filter(isUnmet);

/** A person is asked to approve only once all else is in order. */
export const besidesApproval = (unmet: GateResult[]) =>
  unmet.filter(({ waitsFor }) => waitsFor !== 'approval' && waitsFor !== 'plan_approval');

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
