import type { Signature } from './actor.js';
import type { ArtifactKind, Shown } from './artifact.js';
import type { Change, Facts } from './facts.js';
import type { Sections } from './sections.js';
import { digest } from './text.js';

/** What a piece of evidence judged. It counts only while these still hold. */
export interface Subject {
  commit: string;
  tree: string;
  /** The files of the merge base, with which the change was compared. */
  baseTree: string;
  /** Digest of the story and plan. */
  spec: string;
  /** Digest of the base branch's rules, if they could be read. */
  policy: string | null;
}

interface Attempt extends Subject {
  by: Signature;
  at: number;
  summary: string;
}

/** What Sluice found by running commands on a clean checkout. */
export interface CheckFinding {
  /**
   * Only the first two speak of the change. `base_red` failed just as the base does, `base_unready` could not run
   * because the base's set-up fails, and a `fault` is the machine's.
   */
  outcome: 'pass' | 'fail' | 'base_red' | 'base_unready' | 'fault';
  summary: string;
  /** The end of what the failing commands printed. */
  output: string;
}

interface CheckAttempt extends Attempt, CheckFinding {
  /** It is of the card's change joined with the base, for the merge queue. There, only the green half of `criteria` runs. */
  forLanding?: true;
}

export interface FitnessEvidence extends CheckAttempt {
  kind: 'fitness';
  /** The metrics that were waived for this card. */
  waived: string[];
}

export interface CriteriaEvidence extends CheckAttempt {
  kind: 'criteria';
  /** Digest of the criteria and their commands. Rewording the rest of the plan earns no new attempts. */
  commands: string;
  /** The criteria whose command failed without the change, and passed with it. */
  redToGreen: string[];
}

export interface ReviewEvidence extends Attempt {
  kind: 'review';
  /** `incomplete` is an APPROVED that leaves a criterion unmet or a bug open. */
  outcome: 'approved' | 'incomplete' | 'rejected';
}

interface ApprovalEvidence extends Attempt {
  kind: 'approval';
  outcome: 'approved';
}

interface ArtifactEvidence extends Attempt {
  kind: 'artifact';
  outcome: 'attached';
  artifact: { id: string; kind: ArtifactKind; name: string; mediaType: string; size: number; shown?: Shown };
}

export type CheckEvidence = FitnessEvidence | CriteriaEvidence;
export type Evidence = CheckEvidence | ReviewEvidence | ApprovalEvidence | ArtifactEvidence;

/** Whether the commands ran, and did not pass. */
export const hasFailed = (outcome: CheckFinding['outcome']) => outcome === 'fail' || outcome === 'base_red';

/** Oldest first. */
export const evidenceOf = <Kind extends Evidence['kind']>(kind: Kind, { evidence = [] }: Facts) =>
  evidence.filter((record): record is Extract<Evidence, { kind: Kind }> => record.kind === kind);

export const specOf = ({ story, plan }: Sections) => digest(JSON.stringify([story, plan]));

/** What decides whether the card has been done. The order in which keys were written makes no difference. */
export const commandsDigest = ({ story, plan }: Sections) =>
  digest(
    JSON.stringify([story?.acceptance_criteria, plan?.verify], ['id', 'text', 'criterion', 'command', 'already_holds']),
  );

export const subjectOf = (
  sections: Sections,
  { commit, tree, baseTree, policy }: Pick<Change, 'commit' | 'tree' | 'baseTree' | 'policy'>,
): Subject => ({
  commit,
  tree,
  baseTree,
  spec: specOf(sections),
  policy: policy.usable ? policy.digest : null,
});
