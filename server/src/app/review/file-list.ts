import { sumBy } from 'es-toolkit';
import { SUBMODULE, type FileChange } from '../../infra/git/diff-listing.js';
import type { Card } from '../../protocol/card.js';
import { tidyPath, unmatchedBy } from '../../protocol/globs.js';
import { planSchema, reportSchema } from '../../protocol/sections.js';
import type { Comparison } from './comparisons.js';

const MAX_FILES = 3000;

const KINDS: Partial<Record<string, string>> = { [SUBMODULE]: 'submodule', '120000': 'symlink' };

export type ChangesView = ReturnType<typeof viewOfChanges>;
export type FileView = ChangesView['files'][number];

export function viewOfChanges({ card, commit, base, since, files, whole }: Comparison) {
  const unplanned = reasonsBeyondPlan(card, whole);
  return {
    ...{ commit, base, since },
    fileCount: files.length,
    added: sumBy(files, ({ added }) => added),
    deleted: sumBy(files, ({ deleted }) => deleted),
    files: files.slice(0, MAX_FILES).map((file) => {
      const { path, oldPath, added, deleted } = file;
      const ends = [path, oldPath ?? path].filter((end) => unplanned.has(end));
      return {
        ...{ path, oldPath, added, deleted },
        status: statusOf(file),
        kind: KINDS[(file.new ?? file.old)?.mode ?? ''] ?? (file.binary ? 'binary' : 'text'),
        oldMode: file.old?.mode ?? null,
        newMode: file.new?.mode ?? null,
        outsidePlan: ends.length > 0,
        reason: ends.map((end) => unplanned.get(end)).find(Boolean) ?? null,
      };
    }),
  };
}

function statusOf(file: FileChange) {
  if (file.oldPath !== null) return 'renamed';
  if (!file.old) return 'added';
  return file.new ? 'modified' : 'deleted';
}

/** Each path that the plan does not cover, with what the report says of it. */
function reasonsBeyondPlan({ sections: { plan, report } }: Card, files: FileChange[]) {
  const ends = files.flatMap(({ path, oldPath }) => (oldPath === null ? [{ path }] : [{ path }, { path: oldPath }]));
  const unplanned = planSchema.accepts(plan) ? (unmatchedBy(plan.paths, ends) ?? ends) : [];
  const extras = reportSchema.accepts(report) ? (report.extra_paths ?? []) : [];
  const reasons = new Map(extras.map(({ path, reason }) => [tidyPath(path), reason]));
  return new Map(unplanned.map(({ path }) => [path, reasons.get(path)]));
}
