import { inWords, isPlanned, plannedIn, planningOf } from '../planning.js';
import { clip } from '../text.js';
import { failed, met, missing, stale, type Gate } from './gate.js';

const REMEDY = 'Nothing needs mending. Sluice asks an admin or a member.';

export const planApproval: Gate = {
  rule: 'A person approves what is written, as it stands. Sluice asks them.',
  judge({ card, from }) {
    const covered = Object.keys(plannedIn(card.sections));
    if (covered.length === 0) {
      if (from.writes.some(isPlanned))
        return missing('The card has nothing to approve yet.', "Write this lane's section.");
      const message = `The card needs a story or a plan to approve, and ${from.name} writes neither.`;
      return { ...missing(message, 'A person can write one on the card.'), waitsFor: 'person' };
    }

    const { revision, verdict } = planningOf(card);
    if (verdict?.revision === revision) {
      if (!verdict.note) return met(`${verdict.by} approved revision ${revision}.`);
      return failed(
        `${verdict.by} asked for changes to revision ${revision}: ${clip(verdict.note, 2000)}`,
        'Write the section again, changed so that it answers this.',
      );
    }
    const ask = `A person must approve the ${inWords(covered)}.`;
    const finding =
      verdict && !verdict.note
        ? stale(`${ask} ${verdict.by} approved revision ${verdict.revision}, which has been edited since.`, REMEDY)
        : missing(ask, REMEDY);
    return { ...finding, waitsFor: 'plan_approval' };
  },
};
