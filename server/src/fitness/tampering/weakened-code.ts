import { countBy } from 'es-toolkit';
import { clip } from '../../protocol/text.js';
import { CONTROL, outline, type Statement } from './outline.js';
import type { Syntax } from './tokens.js';

type Signs = [what: string, code: RegExp][];

/** These silence other tests wherever they stand, even in a new file. */
const ANYWHERE: Signs = [
  ['runs only some tests', /\b(test|it|describe|suite|context)(\.\w+)?\.only\b|^(fit|fdescribe)\(""|^only:true/],
  [
    'ends the test run',
    /\b(process\.(exit|reallyExit)|os\.(Exit|_exit)|sys\.exit|process::exit)\(0?\)|\bpytest\.exit\(/,
  ],
  ['takes over the test run', /^func TestMain\(|^def load_tests\(|^pytest_plugins=/],
  ['replaces an assertion', /^((global|globalThis)\.expect|assert\.\w+|(\w+\.)?TestCase\.\w+)=(?!=)/],
];

/** These matter only where they run as part of a test that was there before. */
const AMONG_OLD_TESTS: Signs = [
  [
    'leaves a test early',
    /(^|[):&|]|else )(return|continue|break|exit(?! [1-9]))\b(?![:=])|^(process|sys|os)\.exit\((?![1-9])/i,
  ],
  [
    'skips a test',
    /(^|[):]|else |raise )(?!(test|it|describe|suite)\.\w+\("")([\w.]+\.)?(skip(f|Now|Test)?|todo|xfail|fixme|importorskip)($|\()/i,
  ],
  ['skips a test', /^(skip|todo):(?!false)|^(pytestmark|([\w.]+\.)?__test__|__unittest_skip__)=|^del test/],
  ['limits when its tests are built', /^\/\/(go:build| ?\+build|\s?@ts-nocheck)|^#!\[cfg/],
  ['replaces a test function', /^(((const|let|var) )?(?=\w+=[^=])|function )(test|it|describe|expect|assert)\b/],
  ['hides a failure', /^(set\+e|trap\b)|^process\.(exitCode=0|on\()|\brecover\(\)/],
];

/** New blocks whose code runs with the old tests. The body of a new test or function does not. */
const HOOK = /^((test\.)?before(Each|All)?\(|def (setUp|setup)\w*\(|func init\(|defer\b)|\bautouse=True/;
const DEFINITION = /^(async )?(def test|class Test|class \w+\(.*TestCase)/;
const RUST_TEST = /#!?\[(cfg\((all\()?test\b|(\w+::)?(rs)?test\b)/;

export const hasInlineTests = (source: string) => RUST_TEST.test(source);

/** How the tests in `after` are weaker than those in `before`, if they are. `inline` looks only at Rust's test items. */
export function weakeningOf(before: string, after: string, syntax: Syntax, inline = false): string | null {
  const testsIn = (source: string) => (inline ? rustTests(outline(source, syntax)) : outline(source, syntax));
  const [old, now] = [testsIn(before), testsIn(after)];

  const [lost] = surplus(old, now);
  if (lost) return `removes or alters ${quote(before, lost)}`;

  const oldKeys = new Set(old.map(({ key }) => key));
  const runWithOld = new Set<Statement>();
  for (const added of surplus(now, old)) {
    const { parent, code, key } = added;
    const joinsOld = parent ? oldKeys.has(parent.key) || runWithOld.has(parent) : old.length > 0;
    if (joinsOld && (CONTROL.test(code) || HOOK.test(code))) runWithOld.add(added);

    const sign = (joinsOld ? [...ANYWHERE, ...AMONG_OLD_TESTS] : ANYWHERE).find(([, pattern]) => pattern.test(code));
    if (sign) return `${sign[0]}, with ${quote(after, added)}`;
    // In Python the later of two definitions wins.
    if (oldKeys.has(key) && DEFINITION.test(code)) return `replaces a test, with a second ${quote(after, added)}`;
  }
  return null;
}

/** The statements that `others` has no twin for. */
function surplus(statements: Statement[], others: Statement[]): Statement[] {
  const twins = countBy(others, ({ key }) => key);
  return statements.filter(({ key }) => (twins[key] = (twins[key] ?? 0) - 1) < 0);
}

function rustTests(statements: Statement[]): Statement[] {
  const tests = new Set<Statement>();
  for (const statement of statements) {
    if (RUST_TEST.test(statement.code) || (statement.parent && tests.has(statement.parent))) tests.add(statement);
  }
  return [...tests];
}

function quote(source: string, { offset }: Statement): string {
  const [line = ''] = source.slice(source.lastIndexOf('\n', offset) + 1).split('\n', 1);
  return `\`${clip(line.trim(), 80)}\``;
}
