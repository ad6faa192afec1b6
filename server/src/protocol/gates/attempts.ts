import { isEqual } from 'es-toolkit';
import type { Card } from '../card.js';
import { commandsDigest, evidenceOf, hasFailed, type CheckEvidence } from '../evidence.js';
import type { Facts } from '../facts.js';
import { short } from '../text.js';
import { waivedMetrics } from '../waiver.js';
import { failed, machineFault, met, missing, running, stale, type Finding, type PolicyInput } from './gate.js';

// How the gates whose commands Sluice runs, `fitness` and `criteria`, read their evidence.

/** A failed check is rerun once for a tree, so that asking again does not wear the gate down. */
const ATTEMPTS_PER_TREE = 2;

const ASK = 'Ask for the move. Sluice runs them once the other gates are met.';
const NAMES = { fitness: 'The checks', criteria: 'The verify commands' };

type Kind = CheckEvidence['kind'];
type Standing = Pick<PolicyInput, 'card' | 'facts' | 'change' | 'policy'>;

const isFailure = ({ outcome }: CheckEvidence) => hasFailed(outcome);

const lacksRedHalf = ({ kind, forLanding, outcome }: CheckEvidence) =>
  kind === 'criteria' && forLanding && outcome === 'pass';

export const ranTheSameCommands = (record: CheckEvidence, card: Card) =>
  record.kind === 'fitness'
    ? isEqual(record.waived, waivedMetrics(card))
    : record.commands === commandsDigest(card.sections);

/** The attempts that speak of the card as it is now, oldest first. */
export function attemptsAt<Of extends Kind>(kind: Of, { card, facts, change, policy }: Standing) {
  return evidenceOf(kind, facts).filter(
    (record: CheckEvidence) =>
      record.tree === change.tree &&
      record.baseTree === change.baseTree &&
      record.policy === policy.digest &&
      ranTheSameCommands(record, card) &&
      !lacksRedHalf(record),
  );
}

/** A red base that a person has since seen to, and retried the card for, casts no doubt on the pass. */
export const isFlaky = (attempts: CheckEvidence[], { retriedAt }: Card) =>
  attempts.at(-1)?.outcome === 'pass' &&
  attempts.some(({ outcome, at }) => outcome === 'fail' || (outcome === 'base_red' && at > retriedAt));

export function judgeAttempts(kind: Kind, input: PolicyInput): Finding {
  const { card, facts, change } = input;
  const attempts = attemptsAt(kind, input);
  const last = attempts.at(-1);
  if (last?.outcome === 'pass') {
    const flaky = isFlaky(attempts, card) ? ' Flaky: the same files failed before.' : '';
    return { ...met(`${last.summary}${flaky}`), commit: last.commit };
  }

  const mayRun = attempts.filter((one) => isFailure(one) && one.at > card.retriedAt).length < ATTEMPTS_PER_TREE;
  if (mayRun && card.request?.commit === change.commit) {
    const message = `${NAMES[kind]} for ${short(change.commit)} are running, or waiting for their turn.`;
    const finding = running(message, 'Wait. The card moves by itself if they pass.');
    return { ...finding, waitsFor: 'check', opensOnRequest: true, commit: change.commit };
  }
  if (!last) return { ...notRunYet(kind, facts, change), waitsFor: 'check', opensOnRequest: true };
  if (last.outcome === 'fault') return { ...machineFault(last.summary), opensOnRequest: true };

  const finding = last.outcome === 'fail' ? ownFailure(last, input, mayRun) : redBase(last, input);
  return { ...finding, commit: last.commit, output: last.output, opensOnRequest: mayRun };
}

function notRunYet(kind: Kind, facts: Facts, { commit, tree }: PolicyInput['change']): Finding {
  const earlier = evidenceOf(kind, facts).findLast(({ forLanding }) => !forLanding);
  if (!earlier) return missing(`${NAMES[kind]} have not run on ${short(commit)}.`, ASK);
  const message =
    earlier.tree === tree
      ? `${NAMES[kind]}, or what they are measured against, have changed since they last ran.`
      : `${NAMES[kind]} last ran on ${short(earlier.commit)}, and the card is now at ${short(commit)}.`;
  return { ...stale(message, ASK), commit: earlier.commit };
}

const SEND_BACK = 'Send the card back to be mended, which also merges in the newest base.';

function ownFailure({ summary }: CheckEvidence, { from }: PolicyInput, mayRun: boolean): Finding {
  const remedy = from.builds ? 'Fix the cause, commit, and ask for the move again.' : SEND_BACK;
  return failed(summary, mayRun ? remedy : `${remedy} These files have failed twice, and asking runs nothing.`);
}

function redBase({ summary }: CheckEvidence, { from, change: { base, mergeBase } }: PolicyInput): Finding {
  if (base !== mergeBase && !from.builds) return failed(`${summary} The base has moved since.`, SEND_BACK);
  const remedy =
    base === mergeBase
      ? 'Leave the change as it is. The card can go on once the base branch is mended.'
      : `The base has moved since. Merge it in with \`git merge ${base.slice(0, 12)}\`, and ask again.`;
  return { ...failed(summary, remedy), waitsFor: 'base', watch: mergeBase };
}
