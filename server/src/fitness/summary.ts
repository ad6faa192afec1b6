import { list, tail } from '../protocol/text.js';
import { MIN_SCORE, resultsOf, type FitnessReport, type MetricResult } from './report.js';

/** Rounded down, so that a score just short of the minimum never reads as the minimum. */
export const formatScore = (score: number) => String(Math.floor(score * 10 + 1e-9) / 10);

/** Whether a report counts as a pass, its verdict in a few sentences, and the end of what the failing metrics printed. */
export function summarize(report: FitnessReport) {
  const { dimensions, final_score, hard_gate_blocked, score_blocked, min_score = MIN_SCORE, dry_run } = report;
  const results = resultsOf(report);
  const failing = results.filter(({ passed }) => !passed).sort((a, b) => Number(b.hard_gate) - Number(a.hard_gate));
  const waived = results.filter(({ state }) => state === 'waived');
  const tests = [...new Set(failing.flatMap(({ failed_tests = [] }) => failed_tests))];
  const budgets = failing.flatMap(({ name, missed_budget }) => (missed_budget ? [`${name} (${missed_budget})`] : []));

  const weighted = dimensions.filter(({ weight }) => weight > 0);
  const isScored = weighted.some(({ total }) => total > 0);
  const isUnjudged = weighted.length > 0 && !isScored;

  const sentences = [
    `${results.length - failing.length - waived.length} of ${results.length} checks pass.`,
    waived.length > 0 && `Waived: ${list(waived.map(({ name }) => name))}.`,
    failing.length > 0 && `Failing: ${list(failing.map(label))}.`,
    tests.length > 0 && `Failing tests: ${list(tests)}.`,
    budgets.length > 0 && `Missed budgets: ${list(budgets)}.`,
    isScored &&
      `The score is ${formatScore(final_score)}${score_blocked ? `, below the minimum of ${min_score}` : ''}.`,
    isUnjudged && 'None of the weighted checks could be judged.',
  ];
  return {
    passed: !hard_gate_blocked && !score_blocked && !isUnjudged && !dry_run && results.length > 0,
    summary: dry_run ? 'This was a dry run: nothing was checked.' : sentences.filter(Boolean).join(' '),
    output: failing
      .slice(0, 3)
      .map(({ name, output }) => `[${name}]\n${tail(output.trimEnd(), 2500).toWellFormed()}`)
      .join('\n\n'),
  };
}

function label({ name, hard_gate, state }: MetricResult): string {
  const notes = [hard_gate && 'hard gate', state !== 'fail' && 'not judged'].filter(Boolean);
  return notes.length > 0 ? `${name} (${notes.join(', ')})` : name;
}
