import { list, short } from '../text.js';
import { failed, machineFault, met, missing, policyGate, running, type Finding } from './gate.js';

export const ci = policyGate(
  'CI has posted passing results for this very commit. The move waits for them.',
  ({ card, from, facts: { ci, noCi }, change: { commit } }): Finding => {
    if (!ci) return machineFault("CI's results were not read.");
    if (ci.state === 'passed') {
      return { ...met(`CI: ${ci.summary}${ci.flaky ? ' Flaky: this commit failed before.' : ''}`), commit };
    }
    if (ci.state === 'failed') {
      const remedy = from.builds ? 'Fix the cause, commit, and ask again.' : 'Send the card back to be mended.';
      return { ...failed(`CI: ${ci.summary}`, remedy), commit, output: ci.output };
    }

    if (noCi) return met(noCi);

    const what = ci.awaited.length > 0 ? list(ci.awaited) : 'anything';
    const message = `CI has not reported ${what} for ${short(commit)}. It sees the commit only once that is pushed.`;
    const finding =
      card.request?.commit === commit
        ? running(message, 'Wait. The move is decided when the results arrive.')
        : missing(message, 'Ask for the move. It waits for the results.');
    return { ...finding, waitsFor: 'ci', opensOnRequest: true };
  },
  { ci: true },
);
