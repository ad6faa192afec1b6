import { list, short } from '../text.js';
import { commitGate, failed, met } from './gate.js';

export const committed = commitGate(
  "The worktree is clean and on the card's branch, and the branch differs from its base. An empty commit is no change.",
  ({ from, change: { commit, offBranch, uncommitted, files, leaked, dropped, unmerged } }) => {
    if (offBranch) {
      return failed(
        `The worktree is on ${offBranch}, not on the card's branch.`,
        "Finish or abort any rebase, and bring the work back to the card's branch.",
      );
    }
    if (uncommitted.length > 0) {
      const remedy = from.builds
        ? 'Commit what belongs to the change, and remove the rest.'
        : `Remove or revert these, or send the card back. Whoever commits in ${from.name} can no longer approve.`;
      return failed(`Not committed: ${list(uncommitted)}.`, remedy);
    }
    // Otherwise going back to an older base would be a way to drop a test, with no deletion in the diff.
    if (dropped) {
      const remedy = from.builds ? `Merge it in with \`git merge ${dropped.slice(0, 12)}\`.` : 'Send the card back.';
      return failed(`The branch lacks ${short(dropped)}, the base that it was given.`, remedy);
    }
    // Publishing the branch would take that commit off the pull request.
    if (unmerged) {
      const remedy = from.builds ? `Merge ${unmerged.slice(0, 12)} in, or rebase onto it.` : 'Send the card back.';
      return failed(`The branch lacks ${short(unmerged)}, which someone else pushed to the pull request.`, remedy);
    }
    if (files.length === 0) {
      return failed('The branch does not differ from its base.', 'Make the change, and commit it in the worktree.');
    }
    if (leaked.length > 0) {
      const remedy =
        'Rewrite the branch so that none of its commits holds them. Deleting them in a new one is not enough.';
      return failed(`The branch holds files that must never be committed: ${list(leaked)}.`, remedy);
    }
    return { ...met(`The work is committed as ${short(commit)}.`), commit };
  },
);
