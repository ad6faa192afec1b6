import type { Card } from '../card.js';
import { evidenceOf, specOf, type CheckEvidence, type Evidence } from '../evidence.js';
import { ranTheSameCommands } from '../gates/attempts.js';
import { standingRejection } from '../gates/review.gate.js';
import { endsFlaky } from '../standing.js';

/** The card's own commit that went in, and the files that the base then had. */
export interface Delivered {
  commit: string;
  /** Null if no evidence is of that commit. */
  tree: string | null;
  landedTree: string;
}

/** The evidence that speaks of what landed. All the rest is stale, and a receipt only counts it. */
export function witnessesOf(card: Card, evidence: Evidence[], delivered: Delivered) {
  const isCurrent = ({ commit, spec }: Evidence) => commit === delivered.commit && spec === specOf(card.sections);
  const attempts = evidence
    .filter((record) => record.kind === 'fitness' || record.kind === 'criteria')
    .filter(({ tree, forLanding }) => tree === delivered.tree || (forLanding && tree === delivered.landedTree));

  // Every failure is told. Of the passes, only the newest was under the rules that let the card through.
  const stands = (record: CheckEvidence) =>
    record === attempts.findLast((other) => isSameCheck(record, other)) &&
    (record.kind === 'fitness' || ranTheSameCommands(record, card));
  const checks = attempts
    .filter((record) => record.outcome !== 'pass' || stands(record))
    .map((record) => ({ record, flaky: endsFlaky(attempts.slice(0, attempts.indexOf(record) + 1), card) }));

  const review = standingRejection({ evidence }, delivered) ?? evidenceOf('review', { evidence }).findLast(isCurrent);
  const approval = evidenceOf('approval', { evidence }).findLast(isCurrent);
  // A rejection is of the files, and is told even if a person overruled it.
  const verdicts = evidence
    .filter((record) => record.kind === 'review' || record.kind === 'approval')
    .filter((record) => isCurrent(record) || (record.outcome === 'rejected' && record.tree === delivered.tree));
  const otherVerdicts = verdicts.filter((record) => record !== review && record !== approval);

  const superseded = evidence.filter(({ kind }) => kind !== 'artifact').length - checks.length - verdicts.length;
  return { checks, review, approval, otherVerdicts, superseded };
}

export type Witnesses = ReturnType<typeof witnessesOf>;

const isSameCheck = (one: CheckEvidence, other: CheckEvidence) =>
  one.kind === other.kind && one.tree === other.tree && one.forLanding === other.forLanding;
