import type { Attention, Card } from '../card.js';
import type { Change, Facts, Needs, UsablePolicy } from '../facts.js';
import type { Lane } from '../workflow.js';

/** The gates that a workflow can put on a lane. `transition` guards every move. */
export const GATE_NAMES = [
  'story',
  'plan',
  'plan_approval',
  'dependencies',
  'wip',
  'committed',
  'report',
  'scope',
  'fitness',
  'criteria',
  'artifacts',
  'review',
  'approval',
  'ci',
  'sub_cards',
  'documents',
  'published',
  'named_change',
  'findings',
] as const;
export type BuiltInGateName = (typeof GATE_NAMES)[number];
/** A custom section's name is a gate too. The brand keeps a misspelt built-in name from passing for one. */
export type LaneGateName = BuiltInGateName | (string & { readonly brand: 'custom' });
export type GateName = LaneGateName | 'transition';

export type GateState = 'met' | 'failed' | 'missing' | 'stale' | 'running' | 'waived';

export const isUnmet = ({ state }: { state: GateState }) => state !== 'met' && state !== 'waived';

export const GATE_WAITS = [
  'check',
  'ci',
  'room',
  'cards',
  'base',
  'approval',
  'plan_approval',
  'publish',
  'person',
] as const;

export interface Finding {
  state: GateState;
  message: string;
  remedy: string | null;
  /** What can open it, when that is not whoever works on the card. `person` is one who mends the machine. */
  waitsFor?: (typeof GATE_WAITS)[number];
  /** What the card says of that wait, if not the usual. */
  waitsAs?: Attention['reason'];
  /** The commit that the wait is about: the base that must move, or the change that must be approved. */
  watch?: string;
  /** Whether a stored request could open it, by running a check or by waiting for CI. */
  opensOnRequest?: boolean;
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

export interface PolicyInput extends GateInput {
  change: Change;
  policy: UsablePolicy;
}

export interface Gate {
  /** The rule as briefs state it. It stands beside the code that enforces it, so that the two change together. */
  rule: string;
  needs?: Needs;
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
    needs: { work: true },
    judge(input) {
      const { work } = input.facts;
      if (work?.state === 'found') return judge({ ...input, change: work });
      if (work?.state === 'fault') return machineFault(work.message);
      return missing('The card has no worktree yet.', 'Claim the card, and commit the work in its worktree.');
    },
  };
}

/** A gate about the commit that also goes by the base branch's rules. Where those cannot be read, it is not met. */
export function policyGate(rule: string, judge: (input: PolicyInput) => Finding, needs: Needs = {}): Gate {
  const gate = commitGate(rule, (input) => {
    const { policy } = input.change;
    return policy.usable ? judge({ ...input, policy }) : waitForPolicy(policy.why, input.change);
  });
  return { ...gate, needs: { ...gate.needs, ...needs } };
}

export const waitForPolicy = (why: string, { base }: Change): Finding => ({
  ...missing(why, 'Nothing in this change can mend that. The base branch needs working checks first.'),
  waitsFor: 'base',
  watch: base,
});
