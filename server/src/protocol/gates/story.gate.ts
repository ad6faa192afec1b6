import { describeProblems } from '../documents/problem.js';
import { storySchema, type Draft } from '../sections.js';
import { list } from '../text.js';
import { failed, met, missing, type Gate } from './gate.js';
import { isPlaceholder } from './placeholder.js';

const MUST_NOT_FAIL = ['independent', 'valuable', 'small', 'testable'] as const;

export const story: Gate = {
  rule:
    '`story` is complete. It has two or more acceptance criteria, with unique ids, each testable and none a ' +
    `placeholder. The INVEST checks ${MUST_NOT_FAIL.join(', ')} do not fail.`,
  judge({ card }) {
    if (!card.sections.story) return missing('The card has no story.', 'Write the `story` section.');
    const faults = faultsInStory(card.sections.story);
    if (faults.length > 0) return failed(`${faults.join('; ')}.`, 'Correct these, and write the whole `story` again.');
    return met('The story is complete, and its criteria are testable.');
  },
};

export function faultsInStory(draft: Draft): string[] {
  if (!storySchema.accepts(draft)) return describeProblems(storySchema.problems(draft));

  const criteria = draft.acceptance_criteria;
  const ids = criteria.map(({ id }) => id.trim().toUpperCase());
  const lastUse = new Map(ids.map((id, index) => [id, index]));
  const found = {
    'Criteria ids are repeated': ids.filter((id, index) => lastUse.get(id) !== index),
    'Criteria are placeholders': criteria.filter(({ text }) => isPlaceholder(text)).map(({ id }) => id),
    'Criteria are not testable': criteria.filter(({ testable }) => !testable).map(({ id }) => id),
    'INVEST checks fail': MUST_NOT_FAIL.filter((check) => draft.invest[check].status === 'fail'),
  };
  return Object.entries(found).flatMap(([fault, names]) => (names.length > 0 ? [`${fault}: ${list(names)}`] : []));
}
