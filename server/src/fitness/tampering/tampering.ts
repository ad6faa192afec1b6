import { uniq } from 'es-toolkit';
import type { ChangedFile } from '../../protocol/facts.js';
import { matcher } from '../../protocol/globs.js';
import { tidied, TOO_LARGE, versionsOf, type Change } from './change.js';
import { findChangedParts, isMixed } from './mixed-files.js';
import { Reach } from './reach.js';
import { saysTheSame } from './same-text.js';
import { installedFolder, settingKind } from './settings.js';
import { SHELL, syntaxOf } from './tokens.js';
import { findWeakenedInlineTests, findWeakenedTests, TEST_DATA } from './weakened-tests.js';

interface Rules {
  /** Globs of test files. */
  tests: string[];
  /** Globs of files that only a person may let change. */
  protected: string[];
  /** The base's check and set-up commands. */
  commands: string[];
}

const VERBS = { added: 'added', modified: 'changed', deleted: 'deleted' };
const LONE_TEST_FILE = /(^|\/)tests?\.([cm]?[jt]s|py)$/i;

/**
 * The ways in which a change touches how it is judged, each as a sentence that names the file. It is a heuristic: it
 * decides whether a person must look, and a reviewer reads the change either way.
 */
export async function findTampering({ files, before, after }: Change, rules: Rules): Promise<string[]> {
  const change = { files, before: tidied(before), after: tidied(after) };
  const reach = await Reach.of(rules.commands, change);
  const isProtected = inAnyCase(rules.protected);
  const inTestGlobs = inAnyCase([...rules.tests, ...TEST_DATA]);

  const isTest = (path: string) => inTestGlobs(path) || (reach.executes(path) && LONE_TEST_FILE.test(path));
  const kindOf = (path: string) => settingKind(path) ?? (isProtected(path) ? 'a protected file' : undefined);

  async function inspect(file: ChangedFile): Promise<string[]> {
    const { path } = file;
    const installed = installedFolder(path);
    if (installed) return [`${installed} holds installed code, and is changed.`];

    const kind = kindOf(path);
    if (kind) return findEdit(file, kind, change);
    if (isMixed(path)) return findChangedParts(path, await versionsOf(file, change), reach.calledIn(path));
    if (reach.executes(path) && (!isTest(path) || (await endsWithItsVerdict(file, change)))) {
      return findEdit(file, 'run by the checks', change);
    }
    return /\.rs$/i.test(path) && !isTest(path) ? findWeakenedInlineTests(file, change) : [];
  }

  const tests = files.filter(({ path }) => isTest(path) && !installedFolder(path) && !kindOf(path));
  const findings = await Promise.all([...files.map(inspect), findWeakenedTests(tests, change)]);
  return uniq([
    ...findings.flat(),
    ...[...reach.unread].map((path) => `${path} is run by the checks, and ${TOO_LARGE}.`),
  ]);
}

function inAnyCase(globs: string[]): (path: string) => boolean {
  const matches = matcher(globs.map((glob) => glob.toLowerCase()));
  return (path) => matches(path.toLowerCase());
}

async function findEdit(file: ChangedFile, kind: string, change: Change): Promise<string[]> {
  const { path, status } = file;
  if (status === 'modified' && saysTheSame(path, ...(await versionsOf(file, change)))) return [];
  return [`${path} is ${kind}, and is ${VERBS[status]}.`];
}

/** Without `set -e`, a shell script's last command decides its result, so even an appended test can hide a failure. */
async function endsWithItsVerdict(file: ChangedFile, change: Change): Promise<boolean> {
  const [before] = await versionsOf(file, change);
  return syntaxOf(file.path, before) === SHELL && !/^(set|#!\S+) -(\w*e|o errexit)/m.test(before);
}
