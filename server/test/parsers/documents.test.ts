import { sumBy } from 'es-toolkit';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { failedTestsIn } from '../../src/fitness/junit/junit-xml.js';
import { invocationsIn } from '../../src/fitness/tampering/invocations.js';
import { readMakefile, withPrerequisites } from '../../src/fitness/tampering/makefile.js';
import { JsonGauge } from '../../src/protocol/documents/json-gauge.js';
import { parseJson } from '../../src/protocol/documents/json.js';
import { parseYaml } from '../../src/protocol/documents/yaml.js';
import { Rule } from '../../src/protocol/permissions/rule.js';
import { secretsIn } from '../../src/protocol/secrets.js';
import { shellLine } from '../../src/protocol/shell-word.js';
import { holds, textOf } from '../support/fuzz.js';

const json = fc.jsonValue({ maxDepth: 4, stringUnit: fc.constantFrom(...'a"\\[]{},\n') });

test('JSON is measured as it parses, wherever it is cut into pieces', () => {
  const childrenOf = (value) => (typeof value === 'object' && value ? Object.values(value) : undefined);
  const depthOf = (value) => (childrenOf(value) ? 1 + Math.max(0, ...childrenOf(value).map(depthOf)) : 0);
  const countOf = (value) => 1 + (childrenOf(value) ? sumBy(childrenOf(value), countOf) || 1 : 0);
  const property = fc.property(json, fc.nat(60), (inner, cut) => {
    const [text, depth, values] = [JSON.stringify([inner]), depthOf([inner]), countOf([inner])];
    const excessOf = (most) => {
      const gauge = new JsonGauge(most);
      return gauge.add(text.slice(0, cut)) ?? gauge.add(text.slice(cut));
    };
    expect(excessOf({ depth, values })).toBeUndefined();
    expect(excessOf({ depth: depth - 1, values })).toMatch('nested deeper');
    expect(excessOf({ depth, values: values - 1 })).toMatch('more JSON values');
  });
  holds(property);
});

test('a stray word in JSON is reported on its own line', () => {
  const property = fc.property(json, fc.nat(), (value, place) => {
    const lines = JSON.stringify([value], null, 2).split('\n');
    const at = place % lines.length;
    const { message } = parseJson(lines.with(at, `oops${lines[at]}`).join('\r\n'), 'a.json');
    expect(message).toMatch(`a.json:${at + 1}: is not valid JSON`);
  });
  holds(property);
});

test('YAML with aliases reads as the library reads it, or is refused by name', () => {
  const shared = fc.property(json, json, (one, other) => {
    const twice = [[one], { other }].flatMap((value) => [value, value]);
    const yaml = stringify({ twice, again: twice });
    expect(parseYaml(yaml, 'a.yaml').value).toEqual(parse(yaml));
  });
  const pieces = ['&a ', '&b ', '*a ', '*b ', '[', ']', '{', '}', ',', 'k: ', '<<: ', '? ', '- ', '\n', '  ', '!!set '];
  const tangled = fc.property(textOf(pieces, 10), fc.constantFrom('1.1', '1.2'), (yaml, version) => {
    const { value, message } = parseYaml(yaml, 'a.yaml', { version });
    if (message) expect(message).toMatch(/^a\.yaml(?!.*(call stack|Cannot read|is not a function))/);
    else expect(() => JSON.stringify(value)).not.toThrow();
  });
  holds(shared, 50);
  holds(tangled, 300);
});

test('a JUnit report names its failed tests, and one that is cut short names the first of them', () => {
  const escaped = (text) => text.replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const testCase = fc.record({
    name: textOf([...'ab<>&"\'/商'], 8).filter(Boolean),
    end: fc.constantFrom('', '<skipped/>', '<failure message="a > b"/>', '<error>x</error>'),
    printed: textOf(['<failure/>', '</testcase>', '<!--', ']', '\n'], 4),
  });
  const property = fc.property(fc.array(testCase), fc.nat(1000), (cases, cut) => {
    const rows = cases.map(
      ({ name, end, printed }) =>
        `<testcase name="${escaped(name)}" classname="C."><system-out><![CDATA[${printed} ]]></system-out>${end}</testcase>`,
    );
    const xml = `> npm test\n<?xml version="1.0"?><testsuite name="all">${rows.join('\r\n')}</testsuite>`;
    const failed = cases.filter(({ end }) => /failure|error/.test(end)).map(({ name }) => `C. > ${name}`);
    expect(failedTestsIn(xml)).toEqual(failed);
    const early = failedTestsIn(xml.slice(0, cut));
    expect(early).toEqual(failed.slice(0, early.length));
  });
  holds(property);
});

test('the script that a shell line runs is found however it is quoted, and no line is a crash', () => {
  const name = textOf([...'ab ;&|#<>()"\'\\'], 8);
  const quoted = fc.property(name, fc.constantFrom('', 'true && ', 'A=1 ', '# x\n'), (rest, lead) => {
    const path = `./${rest}`;
    expect(invocationsIn(`${lead}${shellLine(['sh', path])} > log`)).toEqual([{ kind: 'file', path, byShell: true }]);
  });
  const words = ['sh ', '-c ', 'yarn ', 'make ', 'node ', '-m ', 'concurrently ', 'a:', '$(', ...'"\'`\\);\n '];
  holds(quoted);
  holds(fc.property(textOf(words), (line) => invocationsIn(line).every(({ kind }) => kind)));
});

test("a Makefile's targets need what it says, however its lines are continued and commented", () => {
  const target = fc.constantFrom(...'abcdef');
  const gap = fc.constantFrom(' ', '\t', ' \\\n\t');
  const property = fc.property(fc.array(fc.tuple(target, fc.array(target, { maxLength: 2 }), gap)), (rules) => {
    const text = rules.map(([name, needs, by]) => `${name}:${by}${needs.join(by)} # f\n\techo a: f\n`).join('\n');
    const reached = new Set('a');
    for (const one of reached)
      for (const [name, needs] of rules) if (name === one) needs.forEach((need) => reached.add(need));
    expect(withPrerequisites(['a'], readMakefile(text))).toEqual(reached);
  });
  holds(property);
});

test("a permission rule's stars mean what a regular expression's would, without its backtracking", () => {
  const covers = (pattern, name) => new Rule(`env ${pattern}`).covers({ kind: 'env', name });
  const property = fc.property(textOf([...'ab*'], 6).filter(Boolean), textOf([...'ab'], 6), (pattern, name) => {
    expect(covers(pattern, name)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name));
  });
  holds(property, 500);
  expect(covers(`${'*a'.repeat(20)}b`, 'a'.repeat(500))).toBe(false);
});

test("each value of a settings file is a secret, whatever its line's form", () => {
  const value = textOf([...'aZ9=:/+-_.@'], 12).map((rest) => `password${rest}`);
  const form = fc.constantFrom('A=%', 'export A="%"', "A = '%' # note", '  a: %', '"a": "%",', 'A=% # note');
  const property = fc.property(fc.array(fc.tuple(form, value)), fc.constantFrom('\n', '\r\n'), (settings, end) => {
    const text = settings.map(([line, secret]) => line.replace('%', secret)).join(end);
    expect(secretsIn(text)).toEqual(settings.map(([, secret]) => secret));
  });
  holds(property);
});
