import { memoize } from 'es-toolkit';
import { runCommand, type CommandResult } from '../../fitness/commands/command.js';
import type { Place } from '../../fitness/commands/shell.js';
import { weighCriteria, type CriteriaDetail, type CriteriaFinding } from '../../protocol/criteria.js';
import { matcher } from '../../protocol/globs.js';
import { criterionIds, verifyOf, type Verify } from '../../protocol/sections.js';
import type { Examination } from './examination.js';

/** Runs each verify command on the commit, and then on the base with only the card's tests. */
export async function checkCriteria(
  exam: Examination,
  isFirstAttempt: boolean,
  redOnBase: string[],
): Promise<CriteriaFinding & { detail: CriteriaDetail }> {
  const { board, card, change, policy, store } = exam;
  const entries = verifyOf(card.sections) ?? [];
  const key = exam.keyOf('criteria', change.tree, change.baseTree, policy.digest, entries);
  const [known] = isFirstAttempt ? (await store.find<CriteriaDetail>(board.repositoryKey, [key])).values() : [];
  // On its way to Done, each was seen to fail without the change. To land, it only has to hold.
  const asked = exam.forLanding ? entries.map((entry) => ({ ...entry, already_holds: true })) : entries;
  const detail = known ?? exam.mask.fields(await verify(exam, asked, redOnBase.length > 0));

  const finding = weighCriteria(detail, criterionIds(card.sections), redOnBase);
  const isWhole = !exam.forLanding && detail.criteria.every(({ red, already_holds }) => red ?? already_holds);
  if (!known && isFirstAttempt && isWhole && finding.outcome === 'pass') exam.worthKeeping.push([key, detail]);
  return { ...finding, detail: known ? { ...known, reused: true } : detail };
}

async function verify(exam: Examination, entries: Verify[], isBaseRed: boolean): Promise<CriteriaDetail> {
  const { change, policy, bench, signal } = exam;
  const testFiles = change.files.map(({ path }) => path).filter(matcher(policy.config.tests));
  const options = { timeoutSeconds: policy.config.verifyTimeoutSeconds, signal };
  // Without the change a failure is what is wanted, so no time goes on a search for its reports.
  const run = (command: string, place: Place) => runCommand(command, place, { ...options, junit: false });

  // Each command gets clean files, so that none passes or fails by what another left behind.
  const onCommit = memoize(async (command: string) => runCommand(command, await bench.commit(), options));
  const withoutChange = memoize(async (command: string): Promise<CommandResult | null> => {
    // A change of nothing but tests has the same files in both halves.
    if (testFiles.length === change.files.length) return onCommit(command);
    const place = await bench.base(testFiles);
    const result = place && (await run(command, place));
    if (!place?.isHalfBuilt || result?.outcome === 'ok') return result;

    // After a broken build any command may fail. That shows nothing of one that passes before the new tests come.
    const bare = await bench.base();
    return bare && (await run(command, bare)).outcome !== 'ok' ? result : null;
  });

  const criteria: CriteriaDetail['criteria'] = [];
  for (const entry of entries) criteria.push({ ...entry, green: await onCommit(entry.command), red: null });
  for (const one of criteria) {
    // One that should hold and does not is tried without the change too, to see whose failure that is.
    const needsRed = one.green.outcome === 'ok' ? !one.already_holds : one.already_holds && isBaseRed;
    if (needsRed) one.red = await withoutChange(one.command);
  }
  return { testFiles, criteria };
}
