import { groupBy } from 'es-toolkit';
import { metricsOf, type Dimension } from '../../fitness/dimension.js';
import { canFail } from '../../fitness/policy.js';
import {
  resultsOf,
  score,
  type DimensionResults,
  type FitnessReport,
  type MetricResult,
} from '../../fitness/report.js';
import { isAmong, plainName } from '../../fitness/selection.js';
import { summarize } from '../../fitness/summary.js';
import { isWaived } from '../../fitness/waiver.js';
import type { CiVerdict } from '../../protocol/facts.js';
import type { Policy } from '../boards/policy.js';

interface Standing {
  dimension: DimensionResults;
  result: MetricResult;
  hasFailed: boolean;
}

/**
 * What CI's reports on one commit come to. They are given oldest first, and the newest result of each metric counts,
 * so jobs may report apart. CI runs the branch's own fitness files, so weights, hard gates and waivers are the base's.
 */
export function judgeCi(reports: FitnessReport[], policy: Pick<Policy, 'ci' | 'today'>, waived: string[]): CiVerdict {
  const standing = latest(reports);
  const judged = policy.ci.length > 0 ? byBase(standing, policy, waived) : asPosted(standing, reports.at(-1), waived);
  if ('awaited' in judged) return { state: 'awaited', ...judged };

  const { passed, summary, output } = summarize(judged);
  if (!passed) return { state: 'failed', summary, output };
  const passing = resultsOf(judged).flatMap(({ name, state }) => (state === 'pass' ? [name] : []));
  const flaky = standing.some(({ result, hasFailed }) => hasFailed && isAmong(passing, result.name));
  return { state: 'passed', summary, flaky };
}

/** The newest result of each metric. Namesakes in one report are one metric, which passes only if they all do. */
function latest(reports: FitnessReport[]) {
  const found = new Map<string, Standing>();
  for (const { dimensions } of reports) {
    const posted = dimensions.flatMap((dimension) => dimension.results.map((result) => ({ dimension, result })));
    for (const one of posted.sort((a, b) => Number(b.result.passed) - Number(a.result.passed))) {
      const key = keyOf(one.result);
      found.set(key, { ...one, hasFailed: one.result.state === 'fail' || found.get(key)?.hasFailed === true });
    }
  }
  return [...found.values()];
}

const keyOf = ({ name }: { name: string }) => plainName(name);

const UNPOSTED = { passed: true, state: 'waived', tier: 'normal', duration_ms: 0, output: '' } as const;

function byBase(standing: Standing[], { ci, today }: Pick<Policy, 'ci' | 'today'>, waived: string[]) {
  const posted = new Map(standing.map(({ result }) => [keyOf(result), result]));
  const isExcused = (metric: Dimension['metrics'][number]) => isWaived(metric, today) || isAmong(waived, metric.name);
  const awaited = metricsOf(ci).filter((metric) => !isExcused(metric) && !posted.has(keyOf(metric)));
  if (awaited.length > 0) return { awaited: awaited.map(({ name }) => name) };

  const dimensions = ci.map(({ name, weight, metrics }) => ({
    name,
    weight,
    results: metrics.map((metric): MetricResult => {
      const result = isExcused(metric) ? undefined : posted.get(keyOf(metric));
      if (!result) return { ...UNPOSTED, name: metric.name, hard_gate: metric.hard };
      return { ...result, hard_gate: metric.hard || !canFail(ci), state: result.state === 'pass' ? 'pass' : 'fail' };
    }),
  }));
  const known = [...metricsOf(ci).map(({ name }) => name), ...waived];
  const otherBlocks = [...posted.values()].filter((one) => one.hard_gate && !one.passed && !isAmong(known, one.name));
  return score([...dimensions, { name: 'other', weight: 0, results: otherBlocks }]);
}

/** For a base that names no metric for CI. Whatever CI runs then counts, by its own weights. */
function asPosted(standing: Standing[], newest: FitnessReport | undefined, waived: string[]) {
  if (!newest) return { awaited: [] };
  const groups = Object.values(groupBy(standing, ({ dimension }) => `#${dimension.name}`));
  const report = score(
    groups.map((group) => ({
      name: group[0]?.dimension.name ?? '',
      weight: group[0]?.dimension.weight ?? 0,
      results: group.map(({ result }) => (isAmong(waived, result.name) ? { ...result, state: 'waived' } : result)),
    })),
  );
  // CI may ask for a higher score than Sluice does.
  const isBlocked = waived.length === 0 && (newest.hard_gate_blocked || newest.score_blocked);
  return { ...report, hard_gate_blocked: report.hard_gate_blocked || isBlocked };
}
