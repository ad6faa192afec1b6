import { countLines, covers, describeOverBudget, overBudget } from '../../fitness/file-budgets.js';
import type { DimensionResults } from '../../fitness/report.js';
import { waivedMetrics } from '../../protocol/waiver.js';
import { FILE_BUDGETS_METRIC } from '../boards/policy.js';
import type { Examination } from './examination.js';

/** As one more hard gate. Only a file that the card changed can have grown past its length on the base. */
export async function checkFileBudgets({
  board,
  card,
  change,
  policy: { budgets },
}: Examination): Promise<DimensionResults[]> {
  if (!budgets) return [];
  const { snapshots } = board.repository.mirror;
  // With both listings at hand, all the reads share one git process.
  await Promise.all([snapshots.list(change.commit), snapshots.list(change.mergeBase)]);
  const linesAt = async (commit: string, path: string) => countLines((await snapshots.read(commit, path)) ?? '');
  const lengths = change.files
    .filter(({ path, status }) => status !== 'deleted' && covers(budgets, path))
    .map(async ({ path }) => {
      const [lines, baseLines] = await Promise.all([linesAt(change.commit, path), linesAt(change.mergeBase, path)]);
      return { path, lines, baseLines };
    });
  const over = overBudget(budgets, await Promise.all(lengths)).map(describeOverBudget);

  const state = waivedMetrics(card).includes(FILE_BUDGETS_METRIC) ? 'waived' : over.length > 0 ? 'fail' : 'pass';
  const result = { state, passed: state !== 'fail', tier: 'fast', hard_gate: true, duration_ms: 0 } as const;
  const output = over.slice(0, 50).join('\n');
  return [{ name: FILE_BUDGETS_METRIC, weight: 0, results: [{ name: FILE_BUDGETS_METRIC, ...result, output }] }];
}
