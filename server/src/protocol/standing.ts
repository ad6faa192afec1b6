import { isEqual } from 'es-toolkit';
import type { Card } from './card.js';
import { specOf, type CheckEvidence, type Evidence } from './evidence.js';
import type { Change } from './facts.js';
import { isFlaky, ranTheSameCommands } from './gates/attempts.js';
import { short } from './text.js';

const isCheck = (record: Evidence): record is CheckEvidence => record.kind === 'fitness' || record.kind === 'criteria';

/** Why a record no longer speaks of the card. A check is of files, wherever they are committed; all else is of a commit. */
export function whyStale(record: Evidence, card: Card, change: Change): string | null {
  if (isCheck(record) && record.forLanding && record.tree !== change.tree) {
    const { landing, push } = card.delivery ?? {};
    return (landing ?? push)?.tree === record.tree ? null : 'It was of a merge with the base that has not landed.';
  }
  const hasMoved = isCheck(record) ? record.tree !== change.tree : record.commit !== change.commit;
  if (hasMoved) return `The card is now at ${short(change.commit)}.`;
  // What was delivered stays proven, though the base takes it in or changes its rules.
  if (record.kind === 'artifact' || card.delivery?.commit === change.commit) return null;
  if (record.baseTree !== change.baseTree) return 'The base that it was compared with has changed.';
  if (!isCheck(record)) return record.spec === specOf(card.sections) ? null : 'The story or plan has changed.';
  if (!change.policy.usable || record.policy !== change.policy.digest) return "The base's rules have changed.";
  if (ranTheSameCommands(record, card)) return null;
  return record.kind === 'fitness'
    ? 'The waived metrics have changed.'
    : 'The criteria or their commands have changed.';
}

const trialOf = (record: CheckEvidence) => [
  ...[record.kind, record.tree, record.baseTree, record.policy],
  record.kind === 'fitness' ? record.waived : record.commands,
];

/** Whether the last of these records is a pass of a trial that had failed. */
export function endsFlaky(records: Evidence[], card: Card): boolean {
  const last = records.at(-1);
  if (!last || !isCheck(last)) return false;
  const attempts = records.filter(isCheck).filter((one) => isEqual(trialOf(one), trialOf(last)));
  return isFlaky(attempts, card);
}
