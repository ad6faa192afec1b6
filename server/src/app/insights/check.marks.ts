import { groupBy, uniqBy } from 'es-toolkit';
import { pathsOverBudgetIn } from '../../fitness/file-budgets.js';
import type { FitnessReport } from '../../fitness/report.js';
import type { CriteriaDetail } from '../../protocol/criteria.js';
import { FILE_BUDGETS_METRIC } from '../boards/policy.js';
import { ALL, mark, type History, type Mark, type PastCheck } from './history.js';

/** The name under which a set-up command that fails, and then does not, is flaky. */
const SET_UP = 'set-up';

/** Scores, flaky checks and files over budget. A red base and a fault of the machine say nothing of a change. */
export function checkMarks({ checks }: History): Mark[] {
  const judged = checks.filter(({ outcome }) => outcome === 'pass' || outcome === 'fail');
  const series = Object.values(groupBy(judged, subjectOf));
  return [
    ...series.flatMap(scoreMarks),
    ...series.flatMap(flakeMarks),
    ...uniqBy(judged.flatMap(overrunMarks), ({ name }) => name),
  ];
}

/** The same for attempts that ran the same commands on the same files. */
const subjectOf = (check: PastCheck) =>
  [
    check.kind,
    check.tree,
    check.baseTree,
    check.policy,
    check.kind === 'fitness' ? check.waived : check.commands,
  ].join();

// When the set-up fails, the detail is empty.
const reportOf = ({ kind, detail }: PastCheck) => (kind === 'fitness' ? detail : {}) as Partial<FitnessReport>;
const metricsOf = (check: PastCheck) => reportOf(check).dimensions?.flatMap(({ results }) => results) ?? [];

/** A rerun replaces the score. The checks of a landing would count the same change twice. */
function scoreMarks(attempts: PastCheck[]): Mark[] {
  const check = attempts.findLast(({ forLanding }) => !forLanding);
  if (!check) return [];
  const { dimensions = [], final_score } = reportOf(check);
  const scored = dimensions.filter(({ total }) => total > 0);
  return [
    ...(scored.some(({ weight }) => weight > 0) ? [mark('score', ALL, check.at, final_score)] : []),
    ...scored.map(({ name, score }) => mark('score', name, check.at, score)),
  ];
}

function flakeMarks(attempts: PastCheck[]): Mark[] {
  const failed = new Set<string>();
  const flakes = attempts.flatMap((check) => {
    const verdicts = verdictsOf(check);
    const mended = verdicts.filter(({ name, passed }) => passed && failed.has(name));
    for (const { name, passed } of verdicts) if (!passed) failed.add(name);
    return mended.map(({ name }) => mark('flake', name, check.at));
  });
  return uniqBy(flakes, ({ name }) => name);
}

/** Of the commands that really ran: a result that was reused shows nothing new. */
function verdictsOf(check: PastCheck): { name: string; passed: boolean }[] {
  const { criteria, reused } = check.detail as Partial<CriteriaDetail>;
  if (reused) return [];
  // When it fails, both kinds of check record that.
  const setUp = check.kind === 'fitness' ? [{ name: SET_UP, passed: reportOf(check).dimensions !== undefined }] : [];
  return [
    ...setUp,
    ...metricsOf(check).filter(({ state, reused }) => !reused && (state === 'pass' || state === 'fail')),
    ...(criteria ?? []).map(({ command, green }) => ({ name: `verify: ${command}`, passed: green.outcome === 'ok' })),
  ];
}

const overrunMarks = (check: PastCheck) =>
  metricsOf(check)
    .filter(({ name }) => name === FILE_BUDGETS_METRIC)
    .flatMap(({ output }) => pathsOverBudgetIn(output).map((path) => mark('overrun', path, check.at)));
