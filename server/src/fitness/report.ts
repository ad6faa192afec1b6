import { sumBy } from 'es-toolkit';
import { list, tail } from '../protocol/text.js';
import type { Dimension } from './dimension.js';

export const MIN_SCORE = 80;

// The report has the shape, and so the spelling, of Entrix's JSON.

export interface MetricResult {
  name: string;
  passed: boolean;
  /** `unknown` could not be judged. It does not score, and as a hard gate it blocks. */
  state: 'pass' | 'fail' | 'unknown';
  tier: string;
  hard_gate: boolean;
  duration_ms: number;
  output: string;
}

export type DimensionResult = ReturnType<typeof scoreDimension>;
export type FitnessReport = ReturnType<typeof scoreReport>;

export function scoreDimension({ name, weight }: Dimension, results: MetricResult[]) {
  const passed = results.filter((result) => result.passed).length;
  const total = results.filter(({ state }) => state !== 'unknown').length;
  const hard_gate_failures = results.filter((result) => result.hard_gate && !result.passed).map(({ name }) => name);
  return { name, weight, score: total > 0 ? (passed / total) * 100 : 0, passed, total, hard_gate_failures, results };
}

export function scoreReport(dimensions: DimensionResult[]) {
  const counted = dimensions.filter(({ total }) => total > 0);
  const weight = sumBy(counted, (dimension) => dimension.weight);
  const final_score = weight > 0 ? sumBy(counted, (dimension) => dimension.score * dimension.weight) / weight : 0;
  return {
    final_score,
    hard_gate_blocked: dimensions.some(({ hard_gate_failures }) => hard_gate_failures.length > 0),
    // Where there are weights and none of their metrics could be judged, nothing has passed.
    score_blocked: dimensions.some((dimension) => dimension.weight > 0) && final_score < MIN_SCORE,
    dimensions,
  };
}

/** The verdict in a sentence, and the end of what the failing metrics printed. */
export function summarize({ dimensions, final_score, hard_gate_blocked, score_blocked }: FitnessReport) {
  const results = dimensions.flatMap((dimension) => dimension.results);
  const failing = results.filter(({ passed }) => !passed).sort((a, b) => Number(b.hard_gate) - Number(a.hard_gate));
  const score = Math.floor(final_score * 10) / 10;
  const isScored = dimensions.some(({ weight }) => weight > 0);

  const summary = [
    `${results.length - failing.length} of ${results.length} checks pass.`,
    failing.length > 0 &&
      `Failing: ${list(failing.map(({ name, hard_gate }) => name + (hard_gate ? ' (hard gate)' : '')))}.`,
    isScored && `The score is ${score}${score_blocked ? `, below the minimum of ${MIN_SCORE}` : ''}.`,
  ];
  return {
    passed: !hard_gate_blocked && !score_blocked,
    summary: summary.filter(Boolean).join(' '),
    output: failing
      .slice(0, 3)
      .map(({ name, output }) => `[${name}]\n${tail(output.trimEnd(), 2500)}`)
      .join('\n\n'),
  };
}
