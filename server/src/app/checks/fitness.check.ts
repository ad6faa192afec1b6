import { comparesWithBase } from '../../fitness/budget.js';
import { metricsOf } from '../../fitness/dimension.js';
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
import { settled } from '../../infra/settled.js';
import { matcher } from '../../protocol/globs.js';
import { waivedMetrics } from '../../protocol/waiver.js';
import type { Examination } from './examination.js';
import { checkFileBudgets } from './file-budgets.check.js';
import { blame, type Blame } from './red-base.js';

/** A base can turn red or green without a commit, as when a service goes down, so its verdict is not kept for long. */
const BASE_VERDICT_MS = 30 * 60_000;

/** Runs the base's checks on the commit. A first attempt may use, and leave, results that other attempts share. */
export async function checkFitness(
  exam: Examination,
  isFirstAttempt: boolean,
): Promise<Blame & { detail: FitnessReport }> {
  const [measured, lengths] = await settled(runOnCommit(exam, isFirstAttempt), checkFileBudgets(exam));
  const detail = { ...measured, ...score([...measured.dimensions, ...lengths]) };
  const { passed, ...words } = summarize(detail);
  if (passed) return { outcome: 'pass', ...words, redOnBase: [], detail };

  const base = summarize(measured).passed ? null : await runOnBase(exam, lately(exam));
  return { ...(await blame(exam, detail, base)), detail };
}

async function runOnCommit(exam: Examination, isFirstAttempt: boolean): Promise<FitnessReport> {
  const { board, card, change, policy, bench, store, mask } = exam;
  const waived = waivedMetrics(card);
  const needsBase = metricsOf(policy.local).some(comparesWithBase);
  const treeKey = exam.keyOf('tree', change.tree, change.baseTree, policy.digest, waived);
  const [whole] = isFirstAttempt ? (await store.find<FitnessReport>(board.repositoryKey, [treeKey])).values() : [];
  if (whole) return { ...whole, ...score(whole.dimensions.map(asReused)) };

  const keys = await keysByInputs(exam);
  const earlier = await store.find<MetricResult>(board.repositoryKey, [...keys.values()]);
  const base = needsBase ? await measureBase(exam) : undefined;
  const fresh: [string, MetricResult][] = [];
  const report = await runDimensions(policy.local, await bench.commit(), {
    ...{ today: policy.today, waived, base, signal: exam.signal },
    reuse: (metric) => earlier.get(keys.get(metric) ?? ''),
    onResult(metric, result) {
      const key = keys.get(metric);
      if (key && result.state === 'pass' && !result.reused) fresh.push([key, mask.fields(result)]);
    },
  }).then((found) => mask.fields(found));

  // A pass that follows a failure is flaky, which sharing it would hide.
  const wholly: [string, FitnessReport][] = summarize(report).passed ? [[treeKey, report]] : [];
  if (isFirstAttempt) exam.worthKeeping.push(...fresh, ...wholly);
  return report;
}

const asReused = ({ results, ...dimension }: DimensionResults) => ({
  ...dimension,
  results: results.map((result) => ({ ...result, reused: true })),
});

/** For each metric that names its inputs, a key that holds while they and the dependencies are unchanged. */
async function keysByInputs({ board, change, policy, setup, keyOf }: Examination): Promise<Map<Metric, string>> {
  const metrics = metricsOf(policy.local).filter(({ inputs }) => inputs.length > 0);
  if (metrics.length === 0) return new Map();
  const files = [...(await board.repository.mirror.snapshots.list(change.commit))];
  const dependencies = await setup.nameAt(change.commit);
  return new Map(
    metrics.flatMap((metric) => {
      const isInput = matcher(metric.inputs);
      const inputs = files.filter(([path]) => isInput(path));
      // A mistyped glob would otherwise make one pass stand for ever.
      return inputs.length > 0 ? [[metric, keyOf('inputs', metric, dependencies, inputs)]] : [];
    }),
  );
}

const lately = ({ card }: Examination) => Math.max(card.retriedAt, Date.now() - BASE_VERDICT_MS);

/** A number that was measured on the base stays true. A failure to measure one may have passed. */
async function measureBase(exam: Examination): Promise<FitnessReport | undefined> {
  const known = await runOnBase(exam, exam.card.retriedAt);
  const isWhole = known && resultsOf(known).every(({ passed, value }) => passed || value !== undefined);
  return (isWhole ? known : await runOnBase(exam, lately(exam))) ?? undefined;
}

/** All the checks run there, and in order, because one may rely on what an earlier one built. */
async function runOnBase(exam: Examination, since: number): Promise<FitnessReport | null> {
  const { board, card, change, policy, bench, store, mask } = exam;
  const waived = waivedMetrics(card);
  const key = exam.keyOf('base', change.baseTree, policy.digest, waived);
  const [known] = (await store.find<FitnessReport>(board.repositoryKey, [key], since)).values();
  if (known) return known;

  const place = await bench.base();
  if (!place) return null;
  const options = { today: policy.today, waived, base: 'self', signal: exam.signal } as const;
  const report = mask.fields(await runDimensions(policy.local, place, options));
  await store.keep(board.repositoryKey, [[key, report]]);
  return report;
}
