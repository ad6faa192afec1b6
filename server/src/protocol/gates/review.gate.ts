import { difference } from 'es-toolkit';
import { isPerson } from '../actor.js';
import { authorsOf } from '../authorship.js';
import { evidenceOf, specOf, type ReviewEvidence } from '../evidence.js';
import type { Facts } from '../facts.js';
import { criterionIds, type Review, type Sections } from '../sections.js';
import { clip, list, short } from '../text.js';
import { commitGate, failed, met, missing, stale, type Finding } from './gate.js';

const REVIEW_AGAIN = 'It needs a new review, by someone who did not write the change.';

export const review = commitGate(
  '`review` is APPROVED, finds every criterion met and has no `bug` finding. It is about this very commit, and by ' +
    'someone who did not write it. A REJECTED stands until the files change.',
  ({ card, facts, change }): Finding => {
    const last = standingRejection(facts, change) ?? evidenceOf('review', facts).at(-1);
    if (!last) return missing('Nobody has reviewed the change.', 'Someone who did not write it must write `review`.');
    const about = (finding: Finding) => ({ ...finding, commit: last.commit });
    const says = `${last.by.name}: ${last.summary}`;

    if (last.outcome === 'rejected' && last.tree === change.tree) {
      return about(failed(says, 'Send the card back with the findings as the reason. The files must change.'));
    }
    if (last.commit !== change.commit) {
      const message = `The review is of ${short(last.commit)}, and the card is now at ${short(change.commit)}.`;
      return about(stale(message, REVIEW_AGAIN));
    }
    if (last.spec !== specOf(card.sections)) {
      return about(stale('The story or plan has changed since the review.', REVIEW_AGAIN));
    }
    if (last.baseTree !== change.baseTree) {
      return about(
        stale('The base was rewritten since the review, so the change is no longer the same.', REVIEW_AGAIN),
      );
    }
    if (authorsOf(card, facts).includes(last.by.id)) {
      return about(failed(`${last.by.name} both worked on the change and reviewed it.`, REVIEW_AGAIN));
    }
    if (last.outcome !== 'approved') {
      return about(failed(says, 'Judge every criterion. If one is unmet or a bug is open, reject and send it back.'));
    }
    return about(met(says));
  },
);

/** A REJECTED on these files that no person has overruled since. */
export function standingRejection(facts: Facts, { tree }: { tree: string | null }): ReviewEvidence | undefined {
  const decisive = evidenceOf('review', facts).findLast(
    (record) =>
      record.tree === tree && (record.outcome === 'rejected' || (record.outcome === 'approved' && isPerson(record.by))),
  );
  return decisive?.outcome === 'rejected' ? decisive : undefined;
}

/** What a review amounts to, against the story that it judged. */
export function weighReview(review: Review, sections: Sections): Pick<ReviewEvidence, 'outcome' | 'summary'> {
  const { verdict, criteria = [], findings = [] } = review;
  const idsWhere = (isMet: boolean) => criteria.filter((one) => one.met === isMet).map(({ id }) => id);
  const unmet = idsWhere(false);
  const unjudged = difference(criterionIds(sections), [...idsWhere(true), ...unmet]);
  const bugs = findings.filter(({ kind }) => kind === 'bug').map(({ text }) => clip(text, 300));

  const faults = [
    unmet.length > 0 && `Not met: ${list(unmet)}.`,
    unjudged.length > 0 && verdict === 'APPROVED' && `Not judged: ${list(unjudged)}.`,
    bugs.length > 0 && `Open bugs: ${list(bugs, 3)}`,
  ].filter((fault) => fault !== false);

  const summary = [`${verdict}.`, ...faults].join(' ');
  if (verdict === 'REJECTED') return { outcome: 'rejected', summary };
  return { outcome: faults.length > 0 ? 'incomplete' : 'approved', summary };
}
