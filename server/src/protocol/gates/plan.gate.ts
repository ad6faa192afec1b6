import { difference } from 'es-toolkit';
import { describeProblems } from '../documents/problem.js';
import { criterionIds, planSchema } from '../sections.js';
import { list } from '../text.js';
import { failed, met, missing, type Gate } from './gate.js';
import { isPlaceholder } from './placeholder.js';
import { faultsInStory } from './story.gate.js';

const REWRITE = 'Correct this, and write the whole `plan` again.';

export const plan: Gate = {
  rule: '`plan` has steps, paths and risks, and each entry of `verify` names a criterion of the story, if any.',
  judge({ card: { sections } }) {
    const { plan, story } = sections;
    if (!plan) return missing('The card has no plan.', 'Write the `plan` section.');
    if (!planSchema.accepts(plan)) return failed(`${describeProblems(planSchema.problems(plan)).join('; ')}.`, REWRITE);
    if (plan.steps.some(isPlaceholder)) return failed('A step is a placeholder.', REWRITE);

    // A person may edit the story after its own gate, and this is the last gate before it freezes.
    const faults = story ? faultsInStory(story) : [];
    if (faults.length > 0) {
      return failed(`The story that it plans is not sound: ${faults.join('; ')}.`, 'Send the card back to mend it.');
    }

    const named = (plan.verify ?? []).map(({ criterion }) => criterion);
    // With no story, the plan names its own.
    const unknown = story ? difference(named, criterionIds(sections)) : [];
    if (unknown.length > 0) return failed(`verify names criteria that the story lacks: ${list(unknown)}.`, REWRITE);
    return met('The plan has steps, paths and risks.');
  },
};
