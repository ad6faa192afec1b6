import { evidenceOf } from '../evidence.js';
import { tidyPath } from '../globs.js';
import type { Review } from '../sections.js';
import { clip, counted, list, short } from '../text.js';
import { commitGate, failed, machineFault, met, missing, stale, type Finding, type Gate } from './gate.js';
import { isPlaceholder } from './placeholder.js';

const REWRITE = 'Correct this, and write the whole `review` again.';

/** Each file that is cited is read. */
export const MAX_FINDINGS = 200;

const gate = commitGate(
  '`review` is of this commit, and each finding names a file and a line that exist in it. A `bug` means REJECTED. ' +
    'With no finding, `criteria` says what was checked. Either verdict moves the card on.',
  ({ card, facts, change: { commit } }): Finding => {
    const [{ review }, last] = [card.sections, evidenceOf('review', facts).at(-1)];
    if (!review || !last) return missing('Nobody has reviewed the change.', 'Write the `review` section.');
    if (last.commit !== commit) {
      const message = `The review is of ${short(last.commit)}, and the change is now at ${short(commit)}.`;
      return { ...stale(message, 'Review it again.'), commit: last.commit };
    }
    if (!facts.lineCounts) return machineFault('the files that the review cites were not read.');

    const faults = faultsIn(review, facts.lineCounts);
    if (faults.length > 0) return { ...failed(`${list(faults, 10)}.`, REWRITE), commit };
    const count = review.findings?.length ?? 0;
    return { ...met(`${last.by.name}: ${review.verdict}, with ${counted(count, 'finding')}.`), commit };
  },
);

export const findings: Gate = { ...gate, needs: { ...gate.needs, lineCounts: true } };

function faultsIn({ verdict, findings = [], criteria = [] }: Review, lineCounts: Map<string, number>): string[] {
  if (findings.length > MAX_FINDINGS) return [`A review holds at most ${MAX_FINDINGS} findings`];
  if (verdict === 'APPROVED' && findings.some(({ kind }) => kind === 'bug')) return ['It approves a change with a bug'];
  if (findings.length === 0) {
    if (verdict === 'REJECTED') return ['It rejects the change, and has no finding'];
    const saysWhat = criteria.some(({ note = '' }) => !isPlaceholder(note));
    return saysWhat ? [] : ['It has no finding, and no note in `criteria` on what was checked'];
  }
  return findings.flatMap(({ file, line, text }, index) => {
    const which = `findings[${index}]`;
    if (file === undefined || line === undefined) return [`${which} needs a file and a line`];
    const lines = lineCounts.get(tidyPath(file));
    if (lines === undefined) return [`${which} cites ${clip(file, 200)}, which does not exist`];
    if (line > lines) return [`${which} cites line ${line} of ${clip(file, 200)}, which has ${lines}`];
    return isPlaceholder(text) ? [`${which} is a placeholder`] : [];
  });
}
