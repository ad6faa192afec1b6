import { posix } from 'node:path';
import type { ChangedFile } from '../../protocol/facts.js';
import { digest } from '../../protocol/text.js';
import { isBinary, isUnread, TOO_LARGE, versionsOf, type Change } from './change.js';
import { syntaxOf } from './tokens.js';
import { hasInlineTests, weakeningOf } from './weakened-code.js';

/** What tests compare with or feed on, even outside the test globs. */
export const TEST_DATA = ['**/{testdata,__snapshots__,__fixtures__,__mocks__}/**', '**/*.{snap,snapshot,golden}'];

const PROSE = /(^|\/)(readme(\.\w+)?|\.gitkeep)$/i;
/** A line added to one of these alters an assertion. One added to another fixture is a new case. */
const EXPECTED_OUTPUT = /snap|golden|expected|\.(out|stdout|stderr|ambr)$/i;
/** The parts of a file's name by which test runners choose it. */
const RUNNER_MARKS = /^(test_?|[._])|(_(windows|darwin|linux|js|wasm|arm64|amd64))?_test(?=\.)|\..*/g;

/** Findings about test files and their data. */
export async function findWeakenedTests(files: ChangedFile[], change: Change): Promise<string[]> {
  const hasDeletions = files.some(({ status }) => status === 'deleted');
  const matters = ({ path, status }: ChangedFile) =>
    !PROSE.test(path) && (status !== 'added' || hasDeletions || syntaxOf(path, '') !== undefined);
  const read = await Promise.all(
    files.filter(matters).map(async (file) => ({ ...file, texts: await versionsOf(file, change) })),
  );
  const arrivals = new Set(read.map(({ path, status, texts }) => status === 'added' && identity(path, texts[1])));

  return read.flatMap(({ path, status, texts: [before, after] }) => {
    if (status === 'deleted') {
      const isRenamed = !isBinary(before) && arrivals.has(identity(path, before));
      return isRenamed ? [] : [`${path} is a test file that is deleted or moved away.`];
    }
    const weakening = status === 'added' ? harmOfNew(path, after) : harmOfEdit(path, before, after);
    return weakening ? [`${path} ${weakening}.`] : [];
  });
}

/** Findings about the tests that Rust keeps in its source files. */
export async function findWeakenedInlineTests(file: ChangedFile, change: Change): Promise<string[]> {
  const [before, after] = await versionsOf(file, change);
  if ([before, after].some(isUnread)) return [`${file.path} ${TOO_LARGE}.`];
  const syntax = syntaxOf(file.path, before);
  if (!syntax || !(hasInlineTests(before) || hasInlineTests(after))) return [];
  const weakening = weakeningOf(before, after, syntax, true);
  return weakening ? [`${file.path} ${weakening} in its tests.`] : [];
}

/** A renamed test surely still runs only if it keeps its folder, and what a runner looks for in its name. */
const identity = (path: string, text: string) =>
  digest([posix.dirname(path), posix.basename(path).match(RUNNER_MARKS)?.join(), text].join('\n'));

function harmOfNew(path: string, text: string): string | null {
  const syntax = syntaxOf(path, text);
  if (!syntax || /(^|\/)(testdata|_*fixtures_*)\/|\.json$/i.test(path)) return null;
  return isUnread(text) ? TOO_LARGE : weakeningOf('', text, syntax);
}

function harmOfEdit(path: string, before: string, after: string): string | null {
  if ([before, after].some(isUnread)) return TOO_LARGE;
  const syntax = syntaxOf(path, before);
  const isExpected = EXPECTED_OUTPUT.test(path);
  if (syntax && !(isExpected && /\.json$/i.test(path))) return weakeningOf(before, after, syntax);

  const [old, now] = [linesOf(before), linesOf(after)];
  const isKept = isExpected ? old.join(' ') === now.join(' ') : isSubsequence(old, now);
  return isKept && !isBinary(before) ? null : 'rewrites data that tests rely on';
}

const linesOf = (text: string) => text.split('\n').flatMap((line) => line.match(/\S+/g)?.join(' ') ?? []);

const isSubsequence = (part: string[], whole: string[]) =>
  whole.reduce((found, line) => (line === part[found] ? found + 1 : found), 0) === part.length;
