import type { Card } from '../card.js';
import type { Change, Facts } from '../facts.js';
import type { Lane } from '../workflow.js';

/** The gates that a workflow can put on a lane. `transition` guards every move. */
export const GATE_NAMES = ['story', 'plan', 'wip', 'committed', 'report', 'fitness', 'review'] as const;
export type LaneGateName = (typeof GATE_NAMES)[number];
export type GateName = LaneGateName | 'transition';

export type GateState = 'met' | 'failed' | 'missing' | 'stale' | 'running';

export interface Finding {
  state: GateState;
  message: string;
  remedy: string | null;
  /** Who can open it, when that is not whoever works on the card: a check, a free place in the lane, or a person. */
  waitsFor?: 'check' | 'room' | 'person';
  /** The commit that its evidence is about. */
  commit?: string;
  /** The end of what a failing check printed. */
  output?: string;
}

export interface GateResult extends Finding {
  gate: GateName;
}

export interface GateInput {
  card: Card;
  from: Lane;
  to: Lane;
  facts: Facts;
}

export interface Gate {
  /** The rule as briefs state it. It stands beside the code that enforces it, so that the two change together. */
  rule: string;
  needsWork?: true;
  judge: (input: GateInput) => Finding;
}

const unmet =
  (state: GateState) =>
  (message: string, remedy: string): Finding => ({ state, message, remedy });

export const met = (message: string): Finding => ({ state: 'met', message, remedy: null });
export const failed = unmet('failed');
export const missing = unmet('missing');
export const stale = unmet('stale');
export const running = unmet('running');

export const machineFault = (cause: string): Finding => ({
  ...missing(
    `A fault of the machine, not of the change: ${cause}`,
    'Leave the change as it is. The move can be asked for again once the fault is mended.',
  ),
  waitsFor: 'person',
});

/** A gate about the card's commit. With no commit to look at, it is not met. */
export function commitGate(rule: string, judge: (input: GateInput & { change: Change }) => Finding): Gate {
  return {
    rule,
    needsWork: true,
    judge(input) {
      const { work } = input.facts;
      if (work?.state === 'found') return judge({ ...input, change: work });
      if (work?.state === 'fault') return machineFault(work.message);
      return missing('The card has no worktree yet.', 'Claim the card, and commit the work in its worktree.');
    },
  };
}
