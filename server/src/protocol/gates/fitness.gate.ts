import { judgeAttempts } from './attempts.js';
import { policyGate, waitForPolicy } from './gate.js';

export const fitness = policyGate(
  "Sluice runs the base branch's checks on a clean checkout of the commit. Hard gates pass, the score reaches the " +
    'minimum, and file budgets hold. Your word counts for nothing, and nor do edits to the fitness files.',
  (input) => {
    const { policy, change } = input;
    return policy.lacksChecks ? waitForPolicy(policy.lacksChecks, change) : judgeAttempts('fitness', input);
  },
);
