import type { FitnessEvidence } from '../evidence.js';
import { short } from '../text.js';
import { commitGate, failed, machineFault, met, missing, running, stale, type Finding } from './gate.js';

/** A failed check is rerun once for a tree, so that asking again does not wear the gate down. */
const ATTEMPTS_PER_TREE = 2;

const ASK = 'Ask for the move. Sluice runs the checks once the other gates are met.';

export const fitness = commitGate(
  "Sluice runs the base branch's checks itself, on a clean checkout of the commit. Every hard gate passes, and the " +
    'score reaches the minimum. What you say about tests counts for nothing, and nor do edits to the fitness files.',
  ({ card, from, facts, change: { commit, tree, policy } }): Finding => {
    if (!policy.usable) {
      const remedy = 'Nothing in this change can mend that. The base branch needs working checks first.';
      return { ...missing(policy.why, remedy), waitsFor: 'person' };
    }

    const all = (facts.evidence ?? []).filter((record): record is FitnessEvidence => record.kind === 'fitness');
    const attempts = all.filter((record) => record.tree === tree && record.policy === policy.digest);
    const failures = attempts.filter(({ outcome }) => outcome === 'fail');
    const mayRun = failures.filter(({ at }) => at > card.retriedAt).length < ATTEMPTS_PER_TREE;
    const last = attempts.at(-1);

    if (last?.outcome === 'pass') {
      const flaky = failures.length > 0 ? ' Flaky: the same files failed before.' : '';
      return { ...met(`${last.summary}${flaky}`), commit: last.commit };
    }
    if (card.request?.commit === commit && mayRun) {
      const message = `The checks for ${short(commit)} are running, or waiting for their turn.`;
      return { ...running(message, 'Wait. The card moves by itself if they pass.'), waitsFor: 'check', commit };
    }
    if (last?.outcome === 'fault') return { ...machineFault(last.summary), waitsFor: 'check' };
    if (last) {
      const remedy = from.builds
        ? 'Fix the cause, commit, and ask for the move again.'
        : 'Send the card back to be mended, which also merges in the newest base.';
      return {
        ...failed(
          last.summary,
          mayRun ? remedy : `${remedy} These files have failed twice, and asking does not run them again.`,
        ),
        commit: last.commit,
        output: last.output,
        ...(mayRun && { waitsFor: 'check' }),
      };
    }

    const earlier = all.at(-1);
    if (!earlier) return { ...missing(`The checks have not run on ${short(commit)}.`, ASK), waitsFor: 'check' };
    const message =
      earlier.tree === tree
        ? "The base branch's checks have changed since they last ran."
        : `The checks last ran on ${short(earlier.commit)}, and the card is now at ${short(commit)}.`;
    return { ...stale(message, ASK), waitsFor: 'check', commit: earlier.commit };
  },
);
