import type { Signature } from './actor.js';
import type { Sections } from './sections.js';
import { digest } from './text.js';

/** What a piece of evidence judged. It counts only while these still hold. */
export interface Subject {
  commit: string;
  tree: string;
  /** Digest of the story and plan. */
  spec: string;
  /** Digest of the base branch's fitness rules, if it had any. */
  policy: string | null;
}

interface Attempt extends Subject {
  by: Signature;
  at: number;
  summary: string;
}

export interface FitnessEvidence extends Attempt {
  kind: 'fitness';
  /** A `fault` is the machine's, and says nothing about the change. */
  outcome: 'pass' | 'fail' | 'fault';
  /** The end of what the failing checks printed. */
  output: string;
}

export interface ReviewEvidence extends Attempt {
  kind: 'review';
  /** `incomplete` is an APPROVED that leaves a criterion unmet or a bug open. */
  outcome: 'approved' | 'incomplete' | 'rejected';
}

export type Evidence = FitnessEvidence | ReviewEvidence;

export const specOf = ({ story, plan }: Sections) => digest(JSON.stringify([story, plan]));
