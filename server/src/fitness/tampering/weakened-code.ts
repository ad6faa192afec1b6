import { countBy } from 'es-toolkit';
import { clip } from '../../protocol/text.js';
import { CONTROL, outline, type Statement } from './outline.js';
import { findOverwrite, findRedefinition } from './rebinding.js';
import type { Syntax } from './tokens.js';

type Signs = [what: string, code: RegExp][];

/** These silence other tests wherever they stand, even in a new file. */
const ANYWHERE: Signs = [
  ['runs only some tests', /\b(test|it|describe|suite|context)(\.\w+)?\.only\b|^(fit|fdescribe)\(""|^{only:true/],
  [
    'ends the test run',
    /\b(process\.(exit|reallyExit)|os\.(Exit|_exit)|sys\.exit|process::exit)\(0?\)|\bpytest\.exit\(|\bprocess\.exitCode=0/,
  ],
  ['takes over the test run', /^func TestMain\(|^def load_tests\(|^pytest_plugins=/],
  ['replaces an assertion', /^((global|globalThis)\.expect|assert\.\w+|(\w+\.)?TestCase\.\w+)=(?!=)/],
  ['replaces an assertion', /^def (assert(Equal|True|False|In|Is|Raises)|fail)\(self\b/],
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
  ['skips a test', /^{(skip|todo)(:(?!false)|$)|^(skip|todo):true|^(test\.fail\(\)|pending\((""\)|\)))/],
  ['skips a test', /^(pytestmark|([\w.]+\.)?__test__|__unittest_skip__)=|^del test/],
  ['limits when its tests are built', /^\/\/(go:build| ?\+build|\s?@ts-nocheck)|^#!\[cfg/],
  ['replaces a test function', /^(((const|let|var) )?(?=\w+=[^=])|function )(test|it|describe|expect|assert)\b/],
  ['mocks a module for the tests that were there', /^((vi|jest)\.(mock|doMock|unstable_mockModule)|mock\.module)\(/],
  ['hides a failure', /^(set\+e|trap\b)|^process\.on\(|^jest\.retryTimes\(|\brecover\(\)/],
];

/** New blocks whose code runs with the old tests. The body of a new test or function does not. */
const HOOK = /^((test\.)?before(Each|All)?\(|def (setUp|setup)\w*\(|func init\(|defer\b)|\bautouse=True/;
const LOOP = /^(for|while)\b/;
const TEST_OPTIONS = /^(await )?(\w+\.)?(test|it|describe|suite)(\.\w+)?\([^(]*,{$/;
const RUST_TEST = /#!?\[(cfg\((all\()?test\b|(\w+::)?(rs)?test\b)/;

export const hasInlineTests = (source: string) => RUST_TEST.test(source);

/** How the tests in `after` are weaker than those in `before`, if they are. `inline` looks only at Rust's test items. */
export function weakeningOf(before: string, after: string, syntax: Syntax, inline = false): string | null {
  const testsIn = (source: string) => (inline ? rustTests(outline(source, syntax)) : outline(source, syntax));
  const [old, now] = [testsIn(before), testsIn(after)];

  const words = new Set(after.match(/[\w$]+/g));
  const lost = surplus(old, now).find(({ binding }) => binding === undefined || words.has(binding));
  if (lost) return `removes or alters ${quote(before, lost)}`;

  const added = new Set(surplus(now, old));
  const signed = findSign(old, added);
  if (signed) return `${signed.what}, with ${quote(after, signed.statement)}`;
  const second = findRedefinition(old, added);
  if (second) return `replaces a test or what it calls, with ${quote(after, second)}`;
  const overwrite = findOverwrite(now, added);
  return overwrite ? `overwrites what a test checks, with ${quote(after, overwrite)}` : null;
}

function findSign(old: Statement[], added: Iterable<Statement>): { what: string; statement: Statement } | null {
  const oldKeys = new Set(old.map(({ key }) => key));
  // The new blocks that run with the old tests, each with the ways out that end no more than a new block.
  const runWithOld = new Map<Statement, RegExp | undefined>();

  for (const statement of added) {
    const { parent, code } = statement;
    const joinsOld = parent ? oldKeys.has(parent.key) || runWithOld.has(parent) : old.length > 0;
    const harmless = parent ? runWithOld.get(parent) : undefined;
    if (joinsOld && HOOK.test(code)) runWithOld.set(statement, /\b(return|continue|break)\b/);
    else if (joinsOld && LOOP.test(code)) runWithOld.set(statement, harmless ?? /\b(continue|break)\b/);
    else if (joinsOld && CONTROL.test(code)) runWithOld.set(statement, harmless);

    // An option is read with the call that it belongs to, since `skip` and `only` are ordinary keys elsewhere.
    const said = TEST_OPTIONS.test(parent?.code ?? '') ? `{${code}` : harmless ? code.replace(harmless, '') : code;
    const sign = (joinsOld ? [...ANYWHERE, ...AMONG_OLD_TESTS] : ANYWHERE).find(([, pattern]) => pattern.test(said));
    if (sign) return { what: sign[0], statement };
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
