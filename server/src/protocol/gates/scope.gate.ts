import { tidyPath, unmatchedBy } from '../globs.js';
import { planSchema, reportSchema } from '../sections.js';
import { list } from '../text.js';
import { commitGate, failed, met, missing } from './gate.js';
import { isPlaceholder } from './placeholder.js';

export const scope = commitGate(
  'Every added, changed, renamed or deleted file matches `plan.paths`, or is in `report.extra_paths` with a reason.',
  ({ card: { sections }, from, change }) => {
    const { plan, report } = sections;
    if (!planSchema.accepts(plan)) return missing('The card has no whole plan.', 'Send the card back to be planned.');

    const unplanned = unmatchedBy(plan.paths, change.files);
    if (!unplanned) return failed('`plan.paths` takes too long to match.', 'Send the card back for simpler globs.');
    const extras = reportSchema.accepts(report) ? (report.extra_paths ?? []) : [];
    const explained = new Set(extras.filter(({ reason }) => !isPlaceholder(reason)).map(({ path }) => tidyPath(path)));
    const strays = unplanned.filter(({ path }) => !explained.has(path));

    if (strays.length > 0) {
      const remedy = from.builds
        ? 'Revert these, or list each in `report.extra_paths` as {path, reason} for the reviewer to judge.'
        : 'Send the card back to have these reverted or explained.';
      const named = strays.map(({ path, status }) => `${path} (${status})`);
      return failed(`Outside the plan: ${list(named, 20)}.`, remedy);
    }
    if (unplanned.length === 0) return met('Every changed file is within the plan.');
    return met(`Beyond the plan, with a reason in the report: ${list(unplanned.map(({ path }) => path))}.`);
  },
);
