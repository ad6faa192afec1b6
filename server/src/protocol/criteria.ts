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
  /** Null if it did not run there: the criterion already holds, or the command fails on the commit. */
  red: CommandRun | null;
}

export interface CriteriaDetail {
  /** The card's test files, which were laid over the base. */
  testFiles: string[];
  criteria: Verified[];
}

export interface CriteriaFinding extends CheckFinding {
  redToGreen: string[];
}

/** What the runs prove of the criteria named in `all`. `redOnBase` holds the checks that the base itself fails. */
export function weighCriteria(criteria: Verified[], all: string[], redOnBase: string[]): CriteriaFinding {
  const idsOf = (some: Verified[]) => uniq(some.map(({ criterion }) => criterion));
  const unproven = criteria.filter((one) => flawOf(one) !== null);
  if (unproven.length === 0) {
    const redToGreen = idsOf(criteria.filter(({ red }) => red));
    const groups = {
      'Red, then green': redToGreen,
      'Still holding': difference(idsOf(criteria), redToGreen),
      'With no command, and left to the review': difference(all, idsOf(criteria)),
    };
    const sentences = Object.entries(groups).flatMap(([what, ids]) =>
      ids.length > 0 ? [`${what}: ${list(ids)}.`] : [],
    );
    return { outcome: 'pass', summary: sentences.join(' '), output: '', redToGreen };
  }

  // On a red base, a command that was to go on passing, or that is the red check itself, says nothing of the change.
  const isInherited = ({ green, command, already_holds }: Verified) =>
    green.outcome !== 'ok' && redOnBase.some((check) => already_holds || check.trim() === command.trim());
  const isBaseRed = unproven.every(isInherited);
  const shown = unproven.slice(0, 3);
  const sentences = [
    ...(isBaseRed ? ['The base is already red.'] : []),
    ...shown.map((one) => `${one.criterion}: \`${clip(one.command, 200)}\` ${flawOf(one)}`),
    ...(unproven.length > shown.length ? [`Also unproven: ${list(idsOf(unproven.slice(shown.length)))}.`] : []),
  ];
  const outputs = shown.map(({ criterion, green, red }) => {
    const heading = red ? `${criterion}, without the change` : criterion;
    return `[${heading}]\n${tail((red ?? green).output.trimEnd(), 2500).toWellFormed()}`;
  });
  return {
    outcome: isBaseRed ? 'base_red' : 'fail',
    summary: sentences.join(' '),
    output: outputs.join('\n\n'),
    redToGreen: [],
  };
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
