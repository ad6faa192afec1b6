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
  const detail = known ?? exam.mask.fields(await verify(exam, entries));

  const finding = weighCriteria(detail.criteria, criterionIds(card.sections), redOnBase);
  if (!known && isFirstAttempt && finding.outcome === 'pass') await store.keep(board.key, [[key, detail]]);
  return { ...finding, detail };
}

async function verify({ change, policy: { config }, bench }: Examination, entries: Verify[]): Promise<CriteriaDetail> {
  const options = { timeoutSeconds: config.verifyTimeoutSeconds, signal: bench.signal };
  /** Each command gets clean files, so that none passes or fails by what another left behind. */
  const runEach = async (some: Verify[], clean: () => Promise<Place>) => {
    const results = new Map<string, CommandResult>();
    for (const command of uniq(some.map((one) => one.command))) {
      results.set(command, await runCommand(command, await clean(), options));
    }
    return results;
  };

  const testFiles = change.files.map(({ path }) => path).filter(matcher(config.tests));
  const green = await runEach(entries, () => bench.commit());
  const turning = entries.filter(
    ({ command, already_holds }) => !already_holds && green.get(command)?.outcome === 'ok',
  );
  const red = await runEach(turning, () => bench.base(testFiles));

  const criteria = entries.flatMap((entry) => {
    const onCommit = green.get(entry.command);
    const onBase = turning.includes(entry) ? red.get(entry.command) : undefined;
    return onCommit ? [{ ...entry, green: onCommit, red: onBase ?? null }] : [];
  });
  return { testFiles, criteria };
}
