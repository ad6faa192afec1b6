import { uniq } from 'es-toolkit';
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
  const [known] = isFirstAttempt ? (await store.find<CriteriaDetail>(board.key, [key])).values() : [];
  const detail = known ?? exam.mask.fields(await verify(exam, entries, redOnBase.length > 0));

  const finding = weighCriteria(detail, criterionIds(card.sections), redOnBase);
  const isWhole = detail.criteria.every(({ red, already_holds }) => red ?? already_holds);
  if (!known && isFirstAttempt && isWhole && finding.outcome === 'pass') exam.worthKeeping.push([key, detail]);
  return { ...finding, detail };
}

async function verify(exam: Examination, entries: Verify[], isBaseRed: boolean): Promise<CriteriaDetail> {
  const { change, policy, bench, signal } = exam;
  const options = { timeoutSeconds: policy.config.verifyTimeoutSeconds, signal };
  /** Each command gets clean files, so that none passes or fails by what another left behind. */
  const runEach = async (some: Verify[], clean: () => Promise<Place | null>) => {
    const results = new Map<string, CommandResult>();
    for (const command of uniq(some.map((one) => one.command))) {
      const place = await clean();
      if (place) results.set(command, await runCommand(command, place, options));
    }
    return results;
  };

  const testFiles = change.files.map(({ path }) => path).filter(matcher(policy.config.tests));
  const green = await runEach(entries, () => bench.commit());
  // One that should hold and does not is tried without the change too, to see whose failure that is.
  const onBase = entries.filter(({ command, already_holds }) =>
    green.get(command)?.outcome === 'ok' ? !already_holds : already_holds && isBaseRed,
  );
  const red = await runEach(onBase, () => bench.base(testFiles));

  const criteria = entries.flatMap((entry) => {
    const [withChange, without] = [green.get(entry.command), onBase.includes(entry) && red.get(entry.command)];
    return withChange ? [{ ...entry, green: withChange, red: without || null }] : [];
  });
  return { testFiles, criteria };
}
