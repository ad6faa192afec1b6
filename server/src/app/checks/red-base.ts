import { metricsOf } from '../../fitness/dimension.js';
import { resultsOf, score, type FitnessReport, type MetricResult } from '../../fitness/report.js';
import { summarize } from '../../fitness/summary.js';
import type { CheckFinding } from '../../protocol/evidence.js';
import { list, short } from '../../protocol/text.js';
import type { Examination } from './examination.js';

const LOCK_FILE = /^(package-lock\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry)\.lock|requirements\.txt)$/;

export interface Blame extends CheckFinding {
  /** The commands that fail on a base that is red. */
  redOnBase: string[];
}

/** Says whose a failure is. Both reports list the policy's metrics in its order, so they are paired by place. */
export async function blame(exam: Examination, report: FitnessReport, base: FitnessReport | null): Promise<Blame> {
  const { board, change, policy } = exam;
  const { summary, output } = summarize(report);
  const onBase = base && !summarize(base).passed ? resultsOf(base) : [];
  const metrics = metricsOf(policy.local);
  const inherited = resultsOf(report).flatMap((result, place) =>
    failsAlike(result, onBase[place])
      ? [{ result, command: metrics[place]?.command ?? '', baseValue: onBase[place]?.value }]
      : [],
  );
  const redOnBase = inherited.map(({ command }) => command);
  if (inherited.length === 0) return { outcome: 'fail', summary, output, redOnBase };

  const results = inherited.map(({ result }) => result);
  const failing = `Failing on ${board.base} (${short(change.mergeBase)}) too, without this change: ${list(results.map(({ name }) => name))}.`;
  const own = summarize(excusing(results, report));
  if (!own.passed) return { outcome: 'fail', summary: `${summary} ${failing}`, output: own.output, redOnBase };

  const tests = results.flatMap(({ failed_tests = [] }) => failed_tests);
  const named = tests.length > 0 ? ` Failing tests: ${list(tests)}.` : '';
  const uncompared = inherited.some(({ result, baseValue }) => result.value !== undefined && baseValue === undefined)
    ? ' The base gives no value for a budget to compare with, so even a card that mends it needs that metric waived.'
    : '';
  const paths = policy.config.setup ? [] : [...(await board.repository.mirror.snapshots.list(change.mergeBase)).keys()];
  const hint = paths.some((path) => LOCK_FILE.test(path)) ? ' No set-up command installs its dependencies.' : '';
  return {
    outcome: 'base_red',
    summary: `The base is already red. ${failing}${named}${hint}${uncompared}`,
    output,
    redOnBase,
  };
}

/** A failure that names a test that does not fail on the base is the change's own. */
const failsAlike = ({ passed, failed_tests = [] }: MetricResult, onBase?: MetricResult) =>
  !passed && onBase?.passed === false && failed_tests.every((test) => onBase.failed_tests?.includes(test));

const excusing = (excused: MetricResult[], { dimensions }: FitnessReport) =>
  score(
    dimensions.map(({ results, ...dimension }) => ({
      ...dimension,
      results: results.map((result) => (excused.includes(result) ? { ...result, state: 'waived' as const } : result)),
    })),
  );
