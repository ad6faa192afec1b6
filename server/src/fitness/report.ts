import { sumBy } from 'es-toolkit';

export const MIN_SCORE = 80;

/** `unknown` and `skipped` could not be judged. They do not score, and as hard gates they block. */
export const STATES = ['pass', 'fail', 'waived', 'unknown', 'skipped'] as const;

// The report has the shape, and so the spelling, of Entrix's JSON. The optional keys are Sluice's own.

export interface MetricResult {
  name: string;
  passed: boolean;
  state: (typeof STATES)[number];
  tier: string;
  hard_gate: boolean;
  duration_ms: number;
  output: string;
  /** The number that its budget captured. */
  value?: number;
  /** How it missed its budget. */
  missed_budget?: string;
  failed_tests?: string[];
  /** It did not run this time: an earlier result stands for it. */
  reused?: boolean;
}

export interface DimensionResults {
  name: string;
  weight: number;
  results: MetricResult[];
}

export interface FitnessReport {
  final_score: number;
  hard_gate_blocked: boolean;
  score_blocked: boolean;
  dimensions: ReturnType<typeof scoreDimension>[];
  min_score?: number;
  dry_run?: boolean;
  /** ISO 8601. */
  finished_at?: string;
}

export const isPassing = (state: MetricResult['state']) => state === 'pass' || state === 'waived';

export const resultsOf = ({ dimensions }: FitnessReport) => dimensions.flatMap(({ results }) => results);

/** Scores results by their `state` alone, so the dimensions of an edited report can be scored again. */
export function score(unscored: readonly DimensionResults[], minScore = MIN_SCORE): FitnessReport {
  const dimensions = unscored.map(scoreDimension);
  const counted = dimensions.filter(({ total }) => total > 0);
  const weight = sumBy(counted, (dimension) => dimension.weight);
  const final_score = weight > 0 ? sumBy(counted, (dimension) => dimension.score * dimension.weight) / weight : 0;
  return {
    final_score,
    hard_gate_blocked: dimensions.some(({ hard_gate_failures }) => hard_gate_failures.length > 0),
    score_blocked: weight > 0 && final_score < minScore,
    dimensions,
    min_score: minScore,
  };
}

function scoreDimension({ name, weight, results: given }: DimensionResults) {
  const results = given.map((result) => ({ ...result, passed: isPassing(result.state) }));
  const passed = results.filter((result) => result.passed).length;
  const total = passed + results.filter(({ state }) => state === 'fail').length;
  const hard_gate_failures = results.filter((result) => result.hard_gate && !result.passed).map(({ name }) => name);
  return { name, weight, score: total > 0 ? (passed / total) * 100 : 0, passed, total, hard_gate_failures, results };
}
