import { difference, uniq } from 'es-toolkit';
import type { CheckFinding } from './evidence.js';
import type { Verify } from './sections.js';
import { clip, list, tail } from './text.js';

interface CommandRun {
  outcome: 'ok' | 'failed' | 'timed_out' | 'flooded';
  output: string;
  failedTests: string[];
}

/** One entry of `plan.verify`, with how its command ran on the commit and without the change. */
interface Verified extends Verify {
  green: CommandRun;
  /** Null if there was no need to run it without the change, or a failing set-up kept that from showing anything. */
  red: CommandRun | null;
}

export interface CriteriaDetail {
  /** The card's test files, which were laid over the base. */
  testFiles: string[];
  criteria: Verified[];
  /** Nothing ran this time: these are the results of an earlier pass on the same files. */
  reused?: true;
}

export interface CriteriaFinding extends CheckFinding {
  redToGreen: string[];
}

/** What the runs prove of the criteria named in `all`. `redOnBase` holds the checks that the base itself fails. */
export function weighCriteria(
  { criteria, testFiles }: CriteriaDetail,
  all: string[],
  redOnBase: string[],
): CriteriaFinding {
  const unproven = criteria.filter((one) => flawOf(one) !== null);
  if (unproven.length === 0) return passed(criteria, all);

  const shown = unproven.slice(0, 3);
  const outputs = shown.map(({ criterion, green, red }) => {
    const [heading, run] =
      green.outcome === 'ok' && red ? [`${criterion}, without the change`, red] : [criterion, green];
    return `[${heading}]\n${tail(run.output.trimEnd(), 2500).toWellFormed()}`;
  });
  const finding = { output: outputs.join('\n\n'), redToGreen: [] };

  // A card with no tests of its own, whose command is the red check itself, is there to mend that check.
  const isInherited = ({ green, red, command, already_holds }: Verified) =>
    green.outcome !== 'ok' &&
    (already_holds
      ? red !== null && red.outcome !== 'ok'
      : testFiles.length > 0 && redOnBase.some((check) => check.trim() === command.trim()));
  if (unproven.every(isInherited)) {
    return {
      outcome: 'base_red',
      summary: `The base is already red, so ${list(idsOf(unproven))} cannot be judged.`,
      ...finding,
    };
  }
  const sentences = shown.map((one) => `${one.criterion}: \`${clip(one.command, 200)}\` ${flawOf(one)}`);
  if (unproven.length > shown.length) sentences.push(`Also unproven: ${list(idsOf(unproven.slice(shown.length)))}.`);
  return { outcome: 'fail', summary: sentences.join(' '), ...finding };
}

const idsOf = (criteria: Verified[]) => uniq(criteria.map(({ criterion }) => criterion));

function passed(criteria: Verified[], all: string[]): CriteriaFinding {
  const redToGreen = idsOf(criteria.filter(({ red }) => red));
  const groups = {
    'Red, then green': redToGreen,
    'Still holding': idsOf(criteria.filter(({ already_holds }) => already_holds)),
    'Green, but not shown to fail, since the set-up fails without the change': idsOf(
      criteria.filter((one) => !one.red && !one.already_holds),
    ),
    'With no command, and left to the review': difference(all, idsOf(criteria)),
  };
  const sentences = Object.entries(groups).flatMap(([what, ids]) => (ids.length > 0 ? [`${what}: ${list(ids)}.`] : []));
  return { outcome: 'pass', summary: sentences.join(' '), output: '', redToGreen };
}

function flawOf({ green, red }: Verified): string | null {
  if (green.outcome !== 'ok') {
    return `fails on the commit.${green.failedTests.length > 0 ? ` Failing tests: ${list(green.failedTests)}.` : ''}`;
  }
  if (red?.outcome === 'ok') {
    return 'passes without the change, so it proves nothing. It needs a test that fails on the base, or else another plan.';
  }
  // A command that was cut short might have passed.
  return red && red.outcome !== 'failed' ? 'does not finish without the change. Make it fail there by itself.' : null;
}
