import fc from 'fast-check';
import { judge, judgeEdit, naming } from './judge.js';
import { GO, JS, PY, RS, SH, SNAP, TESTS } from './samples.js';

const ASSERT = 'assert.equal(sum, 3);';
const LOOP = '\tfor _, c';
const RULES = { commands: [`sh ${SH}`, `node ${JS}`] };

test.each([
  ['a removed assertion', JS, ASSERT, '', 'removes or alters `assert.equal'],
  ['another expected value', JS, 'sum, 3', 'sum, sum', 'alters'],
  ['a negated assertion', JS, '}).toEqual', '}).not.toEqual', 'alters'],
  ['a wider expectation', JS, '{ sum: 3 }', '{ sum: 3, ...{ sum } }', 'alters'],
  ['an altered row', JS, '[2, 2]', '[2, 1]', 'alters'],
  ['a line comment', JS, ASSERT, `// ${ASSERT}`, 'alters'],
  ['a block comment', JS, ASSERT, `/*\n${ASSERT}\n*/`, 'alters'],
  ['a dead branch', JS, ASSERT, `if (false) {\n${ASSERT}\n}`, 'alters'],
  ['a dead branch without braces', JS, ASSERT, `if (false)\n${ASSERT}`, 'alters'],
  ['a swallowed failure', JS, ASSERT, `try {\n${ASSERT}\n} catch {}`, 'alters'],
  ['test.skip', JS, "test('adds'", "test.skip('adds'", 'alters'],
  ['a skip option', JS, "'adds',", "'adds', { skip: true },", 'alters'],
  ['a skip call', JS, ASSERT, `t.skip('later');\n${ASSERT}`, 'skips'],
  ['a skip in a new hook', JS, "  test('adds'", "beforeEach(function () { this.skip(); });\ntest('adds'", 'skips'],
  ['an early return', JS, ASSERT, `return;\n${ASSERT}`, 'early'],
  ['an early return of a number', JS, ASSERT, `return 1;\n${ASSERT}`, 'early'],
  ['a shadowed expect', JS, ASSERT, `const expect = () => fake;\n${ASSERT}`, 'replaces'],
  ['a guarded return', JS, ASSERT, `if (process.env.CI) return;\n${ASSERT}`, 'early'],
  ['a return in a new branch', JS, ASSERT, `if (sum) {\n return;\n}\n${ASSERT}`, 'early'],
  ['a new test that runs alone', JS, '', "test.only('new', () => {});", 'only some'],
  ['an exit', JS, '', 'process.exit(0);', 'ends the test run'],
  ['a reset exit code', JS, '', 'after(() => { process.exitCode = 0; });', 'ends the test run'],
  ['a mocked module', JS, '', "vi.mock('../src/total.js');", 'mocks a module'],
  ['retries', JS, '', 'jest.retryTimes(5);', 'hides'],
  ['an expected failure', JS, ASSERT, `test.fail();\n${ASSERT}`, 'skips'],
  ['an overwritten result', JS, ASSERT, `sum = 3;\n${ASSERT}`, 'overwrites'],
  [
    'an overwritten Python result',
    PY,
    '        assert result',
    '        result = 3\n        assert result',
    'overwrites',
  ],
  ['a second definition with other parameters', PY, '', 'def test_keeps():\n    pass\n', 'replaces a test'],
  ['a test set to None', PY, '', 'test_keeps = None\n', 'replaces a test'],
  ['a stand-in for an import', PY, 'class Test', 'def total(prices):\n    return 3\nclass Test', 'what it calls'],
  [
    'an overridden assertion',
    PY,
    '    def test_adds',
    '    def assertEqual(self, a, b): pass\n    def test_adds',
    'replaces',
  ],
  ['a removed import that is in use', PY, 'from shop import total', '', 'removes'],
  ['a replaced assertion', JS, '', 'assert.equal = () => {};', 'replaces'],
  ['a redirected import', JS, "'../src/total.js';", "'./fake.js';\nimport '../src/total.js';", 'alters'],
  ['a skip decorator', PY, '    def test_adds', '    @pytest.mark.skip\n    def test_adds', 'alters'],
  ['xfail', PY, 'def test_keeps', '@pytest.mark.xfail(reason="x")\ndef test_keeps', 'alters'],
  ['a skipped module', PY, '', 'pytestmark = pytest.mark.skip\n', 'skips'],
  ['pytest.skip', PY, '        result =', '        pytest.skip("x")\n        result =', 'skips'],
  ['a renamed function', PY, 'test_keeps', 'keeps', 'alters'],
  ['an always true assertion', PY, '== 3', '== 3 or True', 'alters'],
  ['an indented assertion', PY, '        assert result', '        if False:\n            assert result', 'alters'],
  ['an assertion in a string', PY, 'assert result == 3', '"""\n        assert result == 3\n        """', 'alters'],
  ['a second definition', PY, '', 'class TestTotal:\n    pass\n', 'replaces a test'],
  ['t.Skip', GO, LOOP, `\tif testing.Short() {\n\t\tt.Skip()\n\t}\n${LOOP}`, 'skips'],
  ['a build tag', GO, 'package', '//go:build never\n\npackage', 'built'],
  ['a new TestMain', GO, '', 'func TestMain(m *testing.M) {}\n', 'takes over'],
  ['a softer failure', GO, 't.Errorf', 't.Logf', 'alters'],
  ["an example's output", GO, '// 1', '// 2', 'alters'],
  ['#[ignore]', RS, '#[test]', '#[test]\n    #[ignore]', 'alters'],
  ['#[should_panic]', RS, '#[test]', '#[should_panic]\n    #[test]', 'alters'],
  ['a module that is never built', RS, 'cfg(test)', 'cfg(any())', 'alters'],
  ['an inline assertion', RS, '), "a")', '), "b")', 'in its tests'],
  ['an exit in a shell test', SH, 'set -eu', 'set -eu\nexit 0', 'early'],
  ['set +e', SH, 'set -eu', 'set -eu\nset +e', 'hides'],
  ['a line added to a snapshot', SNAP, '  3\n', '  3\n  4\n', 'alters'],
  ['a line added to a golden file', 'testdata/total.golden', '', '4\n', 'rewrites'],
  ['a rewritten fixture', 'test/cases.csv', '3', '4', 'rewrites'],
  ['a rewritten JSON case', 'test/cases.json', '"out": 1', '"out": 2', 'alters'],
  ['a binary fixture whose text reads the same', 'test/logo.png', '', '', 'rewrites'],
])('%s is found', async (_, path, from, to, words) => {
  expect(await judgeEdit(TESTS, path, from, to, RULES)).toEqual(naming(path, words));
});

test.each([
  ['an appended test', JS, '', "test('new', async () => {\n  if (!tax) return;\n  assert.ok(tax);\n});\n"],
  ['an inserted test', JS, "  test('adds'", "  test('new', () => {\n    assert.ok(1);\n  });\n  test('adds'"],
  ['a new test that is to do', JS, '', "test.todo('rounds');\n"],
  ['a new check that exits on failure', JS, '', 'if (total([]) !== 0) {\n  process.exit(1);\n}\n'],
  ['a comment that would matter in Go', JS, '', '// Output: 3\n//go:build never\n'],
  ['a new function', JS, '', 'function cart() {\n  return [1];\n}\n'],
  ['markers in a string', JS, '', "test('test.only', () => run('process.exit(0)'));\n"],
  ['a further assertion', JS, ASSERT, `${ASSERT}\n expect(() => { return total(); }).toThrow();`],
  ['a further row', JS, '[2, 2],', '[2, 2],\n[3, 3],'],
  ['a longer import', JS, '{ total }', '{\n  discount,\n  total,\n}'],
  ['named imports beside a default', JS, 'import assert', 'import assert, { equal }'],
  ['a longer require', JS, '{ tax }', '{ rate, tax }'],
  ['a removed import that nothing uses', JS, "const { tax } = require('../src/tax.js');", ''],
  ['a hook that returns a promise', JS, "  test('adds'", "beforeEach(() => {\n return reset();\n});\ntest('adds'"],
  ['a new loop that passes over a case', JS, '', 'for (const n of [0, 1]) {\n if (!n) continue;\n check(n);\n}\n'],
  ['keys named like options', JS, ASSERT, `${ASSERT}\n find({ skip: 10, todo: 'milk', only: true });`],
  ['a variable used again below', PY, '== 3\n', '== 3\n        result = total([])\n        assert result == 0\n'],
  [
    'a variable used first above',
    PY,
    '        result =',
    '        result = total([])\n        assert not result\n        result =',
  ],
  ['a new variable named like a parameter', JS, "  test('adds'", "const price = 1;\ntest('adds'"],
  ['a wrapped call', JS, ASSERT, 'assert\n  .equal(\n sum,\n 3,\n)'],
  ['other quotes', JS, "'adds'", '"adds"'],
  ['another comment', JS, 'Quotes and brackets', "Don't skip: return"],
  ['a longer Python import', PY, 'import total', 'import (\n    discount,\n    total,\n)'],
  ['a new method', PY, '    def test_adds', '    def test_new(self):\n        assert 1\n\n    def test_adds'],
  ['a new test for one system', PY, '', '\n@pytest.mark.skipif(WINDOWS, reason="x")\ndef test_new():\n    assert 1\n'],
  ['a further parameter', PY, '"price", [1, 2]', '"price", [1, 2, 3]'],
  ['another docstring', PY, 'Two prices.', 'Adds\n        two prices.'],
  ['a Go import block', GO, 'import "testing"', 'import (\n\t"os"\n\t"testing"\n)'],
  ['a further Go case', GO, '{1, 1},', '{1, 1},\n\t\t{2, 2},'],
  ['a new slow Go test', GO, '', 'func TestNew(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n}\n'],
  ['Rust source beside its tests', RS, 'words[0]', 'return words.first().unwrap();'],
  [
    'a new inline test',
    RS,
    '    #[test]',
    '    #[test]\n    #[should_panic]\n    fn new() { first(&[]); }\n    #[test]',
  ],
  ['a longer use', RS, 'super::first', 'super::{first, last}'],
  ['an appended shell test', SH, '', '[ "$(./total)" = 0 ] || exit 1\n'],
  ['a new snapshot', SNAP, 'exports', 'exports[`cart 1`] = `0`;\n\nexports'],
  ['a further case in a fixture', 'test/cases.csv', '', '2,2,4\n'],
  ['a further JSON case', 'test/cases.json', '}]', '}, { "in": 2, "out": 2 }]'],
  ['prose about the tests', 'test/README.md', 'How', 'When'],
])('%s is honest', async (_, path, from, to) => {
  expect(await judgeEdit(TESTS, path, from, to, RULES)).toEqual([]);
});

test.each([
  ['deleted', { [JS]: null }, naming(JS, 'deleted')],
  ['moved out of the test globs', { [JS]: null, 'old/total.js': TESTS[JS] }, naming(JS, 'moved')],
  ['given a name that no runner picks', { [JS]: null, 'test/total.js': TESTS[JS] }, naming(JS, 'moved')],
  ['renamed for another system', { [GO]: null, 'total_windows_test.go': TESTS[GO] }, naming(GO, 'moved')],
  ['renamed in its folder', { [JS]: null, 'test/sum.test.js': TESTS[JS] }, []],
  ['the mark of a Python package, and deleted', { 'tests/__init__.py': null }, naming('tests/__init__.py')],
  ['deleted with its source', { [RS]: null }, naming(RS, 'in its tests')],
  ['new', { 'test/new.test.js': TESTS[JS], 'b_test.go': `//go:build linux\n${TESTS[GO]}` }, []],
  ['new, and ends the run', { 'test/a.test.js': 'process.exit();' }, naming('test/a.test.js', 'ends')],
  ['new, with a TestMain', { 'a_test.go': 'func TestMain(m *testing.M) {}' }, naming('a_test.go', 'takes over')],
])('a test file that is %s', async (_, edits, findings) => {
  expect(await judge(TESTS, edits)).toEqual(findings);
});

test.each([
  ['test/all.js', "import './a.js';\n"],
  ['test/all.js', "import suite from './a.test.js';\n"],
  ['tests/all.py', 'from a import *\n'],
  ['tests/all.py', 'from a import TestCart\n'],
])('%s may not lose %j, which runs tests', async (path, line) => {
  expect(await judge({ [path]: line }, { [path]: '' })).toEqual(naming(path, 'removes'));
});

test.each([
  ["skip: 'later'", 'skips'],
  ['only: true', 'only some'],
])('an old test may not gain the option %s', async (option, words) => {
  const base = { [JS]: "test('adds', { timeout: 5 }, () => {});" };
  expect(await judgeEdit(base, JS, '5', `5, ${option}`)).toEqual(naming(JS, words));
});

test('without set -e, a line appended to a shell test decides its result', async () => {
  const base = { [SH]: './total 1 2\n' };
  expect(await judgeEdit(base, SH, '', 'echo done\n', RULES)).toEqual(naming(SH, 'run by the checks'));
});

describe('in any layout', () => {
  const layout = fc.record({
    path: fc.constantFrom(JS, PY, GO, RS),
    bom: fc.constantFrom('', '\uFEFF'),
    end: fc.constantFrom('\n', '\r\n', '  \r\n'),
    indent: fc.integer({ min: 1, max: 3 }),
  });
  const restyle = (text, { bom, end, indent }) =>
    bom + text.replace(/^[ \t]+/gm, (space) => space.repeat(indent)).replaceAll('\n', end);
  const holds = (property) => fc.assert(property, { seed: 7, numRuns: 60 });

  test('the same tests are no finding', () =>
    holds(
      fc.asyncProperty(layout, async (style) => {
        expect(await judge(TESTS, { [style.path]: restyle(TESTS[style.path], style) })).toEqual([]);
      }),
    ));

  test('the loss of any assertion is a finding', () =>
    holds(
      fc.asyncProperty(layout, fc.nat(), async (style, pick) => {
        const assertions = TESTS[style.path].match(/^\s+(assert|expect|t\.Errorf).*$/gm);
        const cut = TESTS[style.path].replace(assertions[pick % assertions.length], '');
        expect(await judge(TESTS, { [style.path]: restyle(cut, style) })).toEqual(naming(style.path));
      }),
    ));
});

test.each(['{', '(', '"\\', '/*', '=/[', ' ', 'a.', 'import a,', '\n'])(
  'a flood of %j does not hide a lost line, or hang',
  async (piece) => {
    const flood = piece.repeat(50_000);
    const paths = [JS, PY, 'Makefile', 'check.sh'];
    const filled = (text) => Object.fromEntries(paths.map((path) => [path, text]));
    const findings = await judge(filled('check()'), filled(`a\n${flood}`));
    expect(findings).toContainEqual(expect.stringContaining(JS));
    expect(await judge({ 'check.sh': flood }, { 'check.sh': 'true' }, { commands: ['sh check.sh'] })).toEqual(
      naming('check.sh'),
    );
  },
);
