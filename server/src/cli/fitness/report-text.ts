import { resultsOf, type FitnessReport } from '../../fitness/report.js';
import { formatScore, summarize } from '../../fitness/summary.js';
import { table } from '../output.js';
import { account, type Verbosity } from './progress.js';

export const FORMATS = ['text', 'ascii', 'rich'] as const;
export type Format = (typeof FORMATS)[number];

const BAR_WIDTH = 20;
const BARS = { text: ['', ''], ascii: ['#', '.'], rich: ['█', '░'] } as const;

export const exitCodeOf = ({ hard_gate_blocked, score_blocked }: FitnessReport) =>
  hard_gate_blocked ? 2 : score_blocked ? 1 : 0;

/** What a person reads at the end of a run. */
export function reportText(report: FitnessReport, options: Verbosity & { format: Format }): string {
  if (report.dimensions.length === 0) return 'No metric was selected, so nothing was checked.';
  const { format, stream, verbose } = options;
  const { passed, summary } = summarize(report);

  const unseen = stream === 'off' ? resultsOf(report).filter((result) => verbose || !result.passed) : [];
  const scores = table([
    ['DIMENSION', 'WEIGHT', 'PASSED', 'SCORE', ''],
    ...report.dimensions.map(({ name, weight, passed, total, score }) => [
      ...[name, String(weight), `${passed}/${total}`],
      ...(total > 0 ? [formatScore(score), bar(score, format)] : ['-']),
    ]),
  ]);
  const verdict = passed ? 'PASS' : exitCodeOf(report) === 0 ? 'NO VERDICT' : 'FAIL';
  const accounts = unseen.map((result) => account(result, verbose));
  return [...accounts, '', ...(report.dry_run ? [] : [scores, '']), `${verdict}: ${summary}`].join('\n');
}

function bar(score: number, format: Format): string {
  const [full, empty] = BARS[format];
  const filled = Math.floor((score / 100) * BAR_WIDTH);
  return full.repeat(filled) + empty.repeat(BAR_WIDTH - filled);
}
