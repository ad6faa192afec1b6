import { verifyOf } from '../sections.js';
import { judgeAttempts } from './attempts.js';
import { met, missing, policyGate } from './gate.js';

export const criteria = policyGate(
  "Each `verify` command passes on the commit, and fails on the base with only the card's test files laid over it. " +
    '`already_holds` skips the failing half.',
  (input) => {
    const commands = verifyOf(input.card.sections);
    if (!commands) return missing('The card has no whole plan.', 'Send the card back to be planned.');
    if (commands.length === 0) return met('The plan has no verify command, so only the review judges the criteria.');
    return judgeAttempts('criteria', input);
  },
);
