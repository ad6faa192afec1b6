import { comparesWithBase } from '../../fitness/budget.js';
import { metricsOf } from '../../fitness/dimension.js';
import { countLines, covers, describeOverBudget, overBudget } from '../../fitness/file-budgets.js';
import type { Metric } from '../../fitness/metric.js';
import {
  resultsOf,
  score,
  type DimensionResults,
  type FitnessReport,
  type MetricResult,
} from '../../fitness/report.js';
import { runDimensions } from '../../fitness/run.js';
import { summarize } from '../../fitness/summary.js';
import type { CheckFinding } from '../../protocol/evidence.js';
import { matcher } from '../../protocol/globs.js';
import { list, short } from '../../protocol/text.js';
import { waivedMetrics } from '../../protocol/waiver.js';
import { FILE_BUDGETS_METRIC } from '../boards/policy.js';
import type { Examination } from './examination.js';

/** A base can turn red or green without a commit, as when a service goes down, so its verdict is not kept for long. */
const BASE_VERDICT_MS = 30 * 60_000;

export interface FitnessFinding extends CheckFinding {
  detail: FitnessReport;
  /** The commands that fail on a base that is red. */
  redOnBase: string[];
}

/** Runs the base's checks on the commit. A first attempt may use, and leave, results that other attempts share. */
export async function checkFitness(exam: Examination, isFirstAttempt: boolean): Promise<FitnessFinding> {
  // Git counts the lines while the commands run. Neither may outlive this call, even if the other fails.
  const jobs = [runOnCommit(exam, isFirstAttempt), fileBudgets(exam)] as const;
  await Promise.allSettled(jobs);
  const [measured, lengths] = await Promise.all(jobs);
  const detail = { ...measured, ...score([...measured.dimensions, ...lengths]) };
  const { passed, ...words } = summarize(detail);
  if (passed || summarize(measured).passed)
    return { outcome: passed ? 'pass' : 'fail', ...words, detail, redOnBase: [] };

  const base = await runOnBase(exam, Math.max(exam.card.retriedAt, Date.now() - BASE_VERDICT_MS));
  const inherited = summarize(base).passed ? new Set<MetricResult>() : inheritedFailures(detail, base);
  if (inherited.size === 0) return { outcome: 'fail', ...words, detail, redOnBase: [] };

  const names = list([...inherited].map(({ name }) => name));
  const where = `${exam.board.base} (${short(exam.change.mergeBase)})`;
  const metrics = metricsOf(exam.policy.local);
  const redOnBase = resultsOf(detail).flatMap((one, index) =>
    inherited.has(one) ? (metrics[index]?.command ?? []) : [],
  );
  const own = summarize(excusing(inherited, detail));
  if (own.passed) {
    const noSetup = exam.policy.config.setup ? '' : ' The board has no set-up command, so nothing was installed.';
    const summary = `The base is already red. Failing on ${where} too, without this change: ${names}.${noSetup} ${words.summary}`;
    return { outcome: 'base_red', summary, output: words.output, detail, redOnBase };
  }
  const summary = `${words.summary} Not this change's doing, since it already fails on ${where}: ${names}.`;
  return { outcome: 'fail', summary, output: own.output, detail, redOnBase };
}

async function runOnCommit(exam: Examination, isFirstAttempt: boolean): Promise<FitnessReport> {
  const { board, card, change, policy, bench, store, mask } = exam;
  const waived = waivedMetrics(card);
  const needsBase = metricsOf(policy.local).some(comparesWithBase);
  const treeKey = exam.keyOf('tree', change.tree, change.baseTree, policy.digest, waived);
  const [whole] = isFirstAttempt ? (await store.find<FitnessReport>(board.key, [treeKey])).values() : [];
  if (whole) return { ...whole, ...score(whole.dimensions.map(asReused)) };

  const keys = await keysByInputs(exam);
  const earlier = await store.find<MetricResult>(board.key, [...keys.values()]);
  const base = needsBase ? await runOnBase(exam, card.retriedAt) : undefined;
  const fresh: [string, MetricResult][] = [];
  const report = await runDimensions(policy.local, await bench.commit(), {
    ...{ today: policy.today, waived, base, signal: bench.signal },
    reuse: (metric) => earlier.get(keys.get(metric) ?? ''),
    onResult(metric, result) {
      const key = keys.get(metric);
      if (key && result.state === 'pass' && !result.reused) fresh.push([key, mask.fields(result)]);
    },
  }).then((found) => mask.fields(found));

  // A pass that follows a failure is flaky, which sharing it would hide.
  const wholly: [string, FitnessReport][] = summarize(report).passed ? [[treeKey, report]] : [];
  if (isFirstAttempt) await store.keep(board.key, [...fresh, ...wholly]);
  return report;
}

const asReused = ({ results, ...dimension }: DimensionResults) => ({
  ...dimension,
  results: results.map((result) => ({ ...result, reused: true })),
});

/** For each metric that names its inputs, a key that holds while they and the dependencies are unchanged. */
async function keysByInputs({ board, change, policy, bench, keyOf }: Examination): Promise<Map<Metric, string>> {
  const metrics = metricsOf(policy.local).filter(({ inputs }) => inputs.length > 0);
  if (metrics.length === 0) return new Map();
  const files = [...(await board.repository.mirror.snapshots.list(change.commit))];
  const dependencies = await bench.dependenciesAt(change.commit);
  return new Map(
    metrics.flatMap((metric) => {
      const isInput = matcher(metric.inputs);
      const inputs = files.filter(([path]) => isInput(path));
      // A mistyped glob would otherwise make one pass stand for ever.
      return inputs.length > 0 ? [[metric, keyOf('inputs', metric, dependencies, inputs)]] : [];
    }),
  );
}

/** All the checks run there, and in order, because one may rely on what an earlier one built. */
async function runOnBase(exam: Examination, since: number): Promise<FitnessReport> {
  const { board, card, change, policy, bench, store, mask } = exam;
  const waived = waivedMetrics(card);
  const key = exam.keyOf('base', change.baseTree, policy.digest, waived);
  const [known] = (await store.find<FitnessReport>(board.key, [key], since)).values();
  if (known) return known;

  const options = { today: policy.today, waived, base: 'self', signal: bench.signal } as const;
  const report = mask.fields(await runDimensions(policy.local, await bench.base(), options));
  await store.keep(board.key, [[key, report]]);
  return report;
}

/** The failures that the base has too. One that names a test that does not fail there is the change's own. */
function inheritedFailures(report: FitnessReport, base: FitnessReport): Set<MetricResult> {
  const onBase = resultsOf(base);
  return new Set(
    resultsOf(report).filter(({ passed, failed_tests = [] }, index) => {
      const there = onBase[index];
      return !passed && there?.passed === false && failed_tests.every((test) => there.failed_tests?.includes(test));
    }),
  );
}

const excusing = (excused: Set<MetricResult>, { dimensions }: FitnessReport) =>
  score(
    dimensions.map(({ results, ...dimension }) => ({
      ...dimension,
      results: results.map((result) => (excused.has(result) ? { ...result, state: 'waived' as const } : result)),
    })),
  );

/** As one more hard gate. Only a file that the card changed can have grown past its length on the base. */
async function fileBudgets({ board, card, change, policy: { budgets } }: Examination): Promise<DimensionResults[]> {
  if (!budgets) return [];
  const { snapshots } = board.repository.mirror;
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
