import { evidenceOf, specOf } from '../evidence.js';
import { verifyOf } from '../sections.js';
import { short } from '../text.js';
import { waiverOf } from '../waiver.js';
import { attemptsAt, isFlaky } from './attempts.js';
import { machineFault, met, missing, policyGate, stale, type Finding, type PolicyInput } from './gate.js';

const REMEDY = 'Nothing needs mending. An admin or a member is asked, once the other gates are met.';
const REASONS_SHOWN = 10;

export const approval = policyGate(
  'A person approves the commit, if it touches how it is judged (tests, checks, CI) or its proof is weak. Sluice asks.',
  (input): Finding => {
    const { card, facts, change } = input;
    const given = evidenceOf('approval', facts);
    const standing = given.findLast(
      ({ commit, baseTree, spec }) =>
        commit === change.commit && baseTree === change.baseTree && spec === specOf(card.sections),
    );
    if (standing) return { ...met(`${standing.by.name} approved ${short(standing.commit)}.`), commit: standing.commit };
    if (!facts.concerns || !facts.ci) return machineFault('the change was not examined.');

    const reasons = [...weaknessesOfProof(input), ...facts.concerns];
    if (reasons.length === 0) return met('Nothing here needs a person.');

    const more = reasons.length > REASONS_SHOWN ? [`And ${reasons.length - REASONS_SHOWN} more.`] : [];
    const why = [`A person must approve ${short(change.commit)}.`, ...reasons.slice(0, REASONS_SHOWN), ...more];
    const earlier = given.at(-1);
    const finding = earlier
      ? stale(`The card has changed since ${earlier.by.name} approved it. ${why.join(' ')}`, REMEDY)
      : missing(why.join(' '), REMEDY);
    return { ...finding, waitsFor: 'approval', commit: earlier?.commit, watch: change.commit };
  },
  { concerns: true, ci: true },
);

function weaknessesOfProof(input: PolicyInput): string[] {
  const { card, from, to, facts } = input;
  const criteria = attemptsAt('criteria', input);
  const last = criteria.at(-1);

  // On a move that also has the criteria gate, that gate speaks for commands that have yet to pass.
  const leftToGate = [...from.exit, ...to.entry].includes('criteria') && !waiverOf(card, 'criteria');
  const mayTurn = leftToGate && verifyOf(card.sections)?.some(({ already_holds }) => !already_holds);
  const turned = last?.outcome === 'pass' ? last.redToGreen.length > 0 : mayTurn;

  const weaknesses = {
    [`${to.name} asks for it.`]: to.needsApproval,
    'No criterion went from red to green.': !turned && !(to.needsApproval && !card.sections.plan),
    'A check was flaky.': isFlaky(attemptsAt('fitness', input), card),
    'A verify command was flaky.': isFlaky(criteria, card),
    'A check in CI was flaky.': facts.ci?.state === 'passed' && facts.ci.flaky,
    [`${card.rewrittenBy} changed the criteria or their commands after the work began.`]: card.rewrittenBy !== null,
  };
  return Object.keys(weaknesses).filter((reason) => weaknesses[reason]);
}
