import { stripVTControlCharacters } from 'node:util';
import { toRegExp, type Metric } from './dimension.js';
import type { Policy } from './policy.js';
import { scoreDimension, scoreReport, type DimensionResult, type FitnessReport, type MetricResult } from './report.js';

const KEPT_AT_EACH_END = 4_000;

/** Runs a shell command in the checkout until it ends or `timeUp` aborts. */
export type Shell = (command: string, timeUp: AbortSignal) => Promise<{ code: number | null; output: string }>;

/** Runs every metric, one at a time and in order, because configurations rely on that. */
export async function runPolicy({ dimensions }: Policy, shell: Shell): Promise<FitnessReport> {
  const scored: DimensionResult[] = [];
  for (const dimension of dimensions) {
    const results: MetricResult[] = [];
    for (const metric of dimension.metrics) results.push(await runMetric(metric, shell));
    scored.push(scoreDimension(dimension, results));
  }
  return scoreReport(scored);
}

async function runMetric(metric: Metric, shell: Shell): Promise<MetricResult> {
  const began = performance.now();
  const { state, output } = await judge(metric, shell);
  const isLong = output.length > 2 * KEPT_AT_EACH_END + 200;
  return {
    name: metric.name,
    passed: state === 'pass',
    state,
    tier: metric.tier,
    hard_gate: metric.hard,
    duration_ms: Math.round(performance.now() - began),
    output: isLong ? `${output.slice(0, KEPT_AT_EACH_END)}\n…\n${output.slice(-KEPT_AT_EACH_END)}` : output,
  };
}

async function judge(metric: Metric, shell: Shell): Promise<Pick<MetricResult, 'state' | 'output'>> {
  const { command, pattern, evidenceType, timeoutSeconds } = metric;
  if (evidenceType === 'sarif' || evidenceType === 'probe') {
    return { state: 'unknown', output: `Sluice cannot judge ${evidenceType} evidence.` };
  }

  const timeUp = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const result = await shell(command, timeUp);
  const output = stripVTControlCharacters(result.output);
  const fail = (why: string) => ({ state: 'fail', output: `${output.trimEnd()}\n${why}`.trimStart() }) as const;

  if (timeUp.aborted) return fail(`Timed out after ${timeoutSeconds} s.`);
  if (result.code !== 0) return fail(result.code === null ? 'Ended by a signal.' : `Exit code ${result.code}.`);
  // In Python, `$` also matches before a final newline.
  const matches = (text: string) => !pattern || toRegExp(pattern).test(text);
  if (!matches(output) && !matches(output.replace(/\n$/, ''))) return fail(`The output does not match ${pattern}.`);
  return { state: 'pass', output };
}
