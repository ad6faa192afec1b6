import { fixedPartOf, missOf } from './budget.js';
import type { Place } from './commands/shell.js';
import type { Dimension } from './dimension.js';
import { judge, type Finding } from './judge.js';
import type { Metric } from './metric.js';
import { isPassing, score, type FitnessReport, type MetricResult } from './report.js';
import { schedule } from './schedule.js';
import { isAmong } from './selection.js';
import { isWaived, localDay } from './waiver.js';

export const DEFAULT_JOBS = 8;

export interface RunOptions {
  /** Lets every metric that is not `serial` run beside others. Without it, only those marked `parallel` do. */
  parallel?: boolean;
  jobs?: number;
  minScore?: number;
  /** The day that waivers are judged on, as YYYY-MM-DD. By default it is this machine's. */
  today?: string;
  /** Names of metrics that an admin has waived, in any letter case. */
  waived?: readonly string[];
  /** The base's report, for budgets to compare with. `'self'` says that this run is the base's, and compares nothing. */
  base?: FitnessReport | 'self';
  dryRun?: boolean;
  /** An earlier result that still stands for a metric. Its value is held to the budget afresh. */
  reuse?: (metric: Metric) => MetricResult | undefined;
  /** When it aborts, the commands are ended and the run throws. */
  signal?: AbortSignal;
  onStart?: (metric: Metric) => void;
  onOutput?: (metric: Metric, text: string) => void;
  onResult?: (metric: Metric, result: MetricResult) => void;
}

/** Runs every metric that it is given, whatever its scope. It throws only if a command cannot be started, or on abort. */
export async function runDimensions(
  dimensions: readonly Dimension[],
  place: Place,
  options: RunOptions = {},
): Promise<FitnessReport> {
  const { parallel = false, jobs = DEFAULT_JOBS, minScore, dryRun, onResult } = options;
  const runs = dimensions.map(({ name, weight, metrics }) => ({
    name,
    weight,
    metrics,
    results: [] as MetricResult[],
  }));

  await schedule(
    runs.flatMap((run) => run.metrics.map((metric, index) => ({ run, metric, index }))),
    { jobs, mayShare: ({ metric }) => !metric.serial && (parallel || metric.parallel) },
    async ({ run, metric, index }) => {
      const result = holdToBudget(await resultOf(metric, place, options), metric, run.name, options.base);
      run.results[index] = result;
      onResult?.(metric, result);
    },
  );
  return { ...score(runs, minScore), ...(dryRun && { dry_run: true }), finished_at: new Date().toISOString() };
}

async function resultOf(metric: Metric, place: Place, options: RunOptions): Promise<MetricResult> {
  const { today = localDay(), waived = [], dryRun, reuse, signal, onStart, onOutput } = options;
  const { name, tier, hard: hard_gate } = metric;
  const toResult = ({ state, ...rest }: Finding, duration_ms = 0): MetricResult => {
    return { name, passed: isPassing(state), state, tier, hard_gate, duration_ms, ...rest };
  };

  if (isWaived(metric, today)) return toResult({ state: 'waived', output: describeWaiver(metric) });
  if (isAmong(waived, name)) return toResult({ state: 'waived', output: 'Waived by an admin.' });
  if (dryRun) return toResult({ state: 'pass', output: `Would run: ${metric.command}` });
  const earlier = reuse?.(metric);
  if (earlier) return { ...earlier, name, tier, hard_gate, reused: true };

  onStart?.(metric);
  const began = Date.now();
  const finding = await judge(metric, place, { signal, onOutput: (text) => onOutput?.(metric, text) });
  return toResult(finding, Date.now() - began);
}

const describeWaiver = ({ waiver }: Metric) =>
  `Waived${waiver?.expiresAt ? ` through ${waiver.expiresAt}` : ''}${waiver?.reason ? `: ${waiver.reason}` : '.'}`;

/** A result has a value only if all else about it passed, so the budget alone decides its state. */
function holdToBudget(result: MetricResult, metric: Metric, dimension: string, base: RunOptions['base']): MetricResult {
  const { budget } = metric;
  if (!budget || result.value === undefined) return result;
  const miss =
    base === 'self'
      ? missOf(fixedPartOf(budget), result.value)
      : missOf(budget, result.value, base && valueIn(base, dimension, metric.name));

  const held: MetricResult = { ...result, passed: !miss, state: miss ? 'fail' : 'pass' };
  if (miss) held.missed_budget = miss;
  else delete held.missed_budget;
  return held;
}

/** Undefined also when two metrics go by these names, since either value could be the wrong one. */
function valueIn({ dimensions }: FitnessReport, dimension: string, metric: string): number | undefined {
  const namesakes = dimensions
    .filter(({ name }) => name === dimension)
    .flatMap(({ results }) => results.filter(({ name }) => name === metric));
  return namesakes.length === 1 ? namesakes[0]?.value : undefined;
}
