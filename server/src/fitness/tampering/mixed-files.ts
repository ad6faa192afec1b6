import { posix } from 'node:path';
import { attempt, isEqual, isPlainObject, union } from 'es-toolkit';
import { parse as parseToml } from 'smol-toml';
import { field } from '../../protocol/documents/field.js';
import { list } from '../../protocol/text.js';
import { isUnread, TOO_LARGE } from './change.js';
import { readMakefile, variablesIn, withPrerequisites } from './makefile.js';
import { meaningfulLines } from './same-text.js';
import { CHECK_NAME } from './settings.js';

type Part = [name: string, value: unknown];

/** The parts of a file that bear on the checks. `called` has its scripts or targets that the checks reach. */
type Reader = (text: string, called: ReadonlySet<string>) => Part[];

const PACKAGE_KEYS = [
  ...['jest', 'vitest', 'mocha', 'ava', 'tap', 'jasmine', 'c8', 'nyc', 'babel', 'tsd', 'size-limit', 'knip'],
  ...['eslintConfig', 'eslintIgnore', 'prettier', 'stylelint', 'xo', 'standard', 'typeCoverage'],
  ...['config', 'workspaces', 'wireit', 'nx', 'overrides', 'resolutions', 'pnpm', 'patchedDependencies'],
];
const INSTALL_SCRIPT = /^(pre|post)?(install|prepare)$/;
/** A dependency that does not come from the registry under its own name can stand in for a tool. */
const SUBSTITUTE = /^(file:|link:|portal:|patch:|npm:|git|https?:|[./~]\/|\.\.|[\w-]+\/)/;

const PACKAGING_TOOLS = /^(poetry|uv|pdm|setuptools(_scm)?|flit|hatch|maturin|bumpversion|commitizen)$/;
const PYPROJECT_KEYS = [
  ...['project.entry-points.pytest11', 'tool.poetry.plugins', 'tool.pdm.scripts', 'tool.hatch.envs'],
  ...['tool.uv.sources', 'tool.uv.override-dependencies', 'build-system.backend-path'],
];

const CARGO_KEYS = [
  ...['test', 'lints', 'lib.test', 'lib.doctest', 'lib.harness', 'lib.path', 'package.autotests', 'features.default'],
  ...['profile.test', 'profile.dev.debug-assertions', 'profile.dev.overflow-checks', 'patch', 'replace'],
  ...['workspace.lints', 'workspace.members', 'workspace.default-members', 'workspace.exclude'],
];

const MAKE_VARIABLES = ['SHELL', '.SHELLFLAGS', 'MAKEFLAGS', 'PATH', '.DEFAULT_GOAL', '.RECIPEPREFIX'];

const entriesOf = (value: unknown): Part[] => (isPlainObject(value) ? Object.entries(value) : []);
const settings = (document: unknown, keys: string[]) =>
  keys.map((key): Part => [`the setting ${key}`, field(document, ...key.split('.'))]);

const packageJson: Reader = (text, called) => {
  const manifest: unknown = JSON.parse(text);
  return [
    ...entriesOf(field(manifest, 'scripts'))
      .filter(([name]) => called.has(name) || CHECK_NAME.test(name) || INSTALL_SCRIPT.test(name))
      .map(([name, script]): Part => [`the script ${name}`, script]),
    ...settings(manifest, PACKAGE_KEYS),
    ...['dependencies', 'devDependencies', 'optionalDependencies']
      .flatMap((key) => entriesOf(field(manifest, key)))
      .filter(([, source]) => SUBSTITUTE.test(String(source)))
      .map(([name, source]): Part => [`the source of ${name}`, source]),
  ];
};

const pyproject: Reader = (text) => {
  const project = parseToml(text);
  const tools = entriesOf(project.tool).filter(([name]) => !PACKAGING_TOOLS.test(name));
  return [
    ...tools.map(([name, tool]): Part => [`the setting tool.${name}`, tool]),
    ...settings(project, PYPROJECT_KEYS),
  ];
};

const cargo: Reader = (text) => {
  const manifest = parseToml(text);
  const binaries = Array.isArray(manifest.bin) ? manifest.bin : [];
  const untested = binaries.filter((binary) => field(binary, 'test') === false || field(binary, 'harness') === false);
  return [...settings(manifest, CARGO_KEYS), ...untested.map((binary): Part => ['the setting bin.test', binary])];
};

const setupCfg: Reader = (text) =>
  meaningfulLines(text)
    .filter((line) => !/^\s*;/.test(line))
    .join('\n')
    .split(/^(?=\[)/m)
    .filter((section) => section && (!/^\[(metadata|options|bdist_wheel)\b/i.test(section) || /pytest11/.test(section)))
    .map((section) => {
      const name = /^\[.+\]/.exec(section)?.[0];
      if (!name) throw new SyntaxError('A setting is outside any section.');
      return [`the section ${name}`, section.replace(/[ \t]+/g, '').trim()];
    });

const goMod: Reader = (text) =>
  text
    .split('\n')
    .map(
      (line) =>
        line
          .replace(/\/\/.*/, '')
          .match(/\S+/g)
          ?.join(' ') ?? '',
    )
    .filter((line) => /=>|^ignore\b/.test(line))
    .map((line) => ['a replace or ignore directive', line]);

const make: Reader = (text, called) => {
  const makefile = readMakefile(text);
  const { rules, variables, directives } = makefile;
  const phony = new Set(rules.get('.PHONY')?.needs);
  const bearsOnAll = (target: string) => /^\.(?!PHONY$)|[%$]/.test(target);
  const roots = [...rules.keys()].filter((name) => called.has(name) || CHECK_NAME.test(name) || bearsOnAll(name));
  const targets = [...withPrerequisites(roots, makefile)].filter((name) => rules.has(name));

  const usedText = JSON.stringify([targets.map((name) => rules.get(name)), directives]);
  const used = new Set([...MAKE_VARIABLES, ...variablesIn(usedText)]);
  for (const name of used) for (const inner of variablesIn(variables.get(name)?.join() ?? '')) used.add(inner);

  return [
    ...targets.map((name): Part => [`the target ${name}`, [rules.get(name), phony.has(name)]]),
    ...[...used].map((name): Part => [`the variable ${name}`, variables.get(name)]),
    ...directives.map((line): Part => ['a directive', line]),
    ['the default target', called.has('') ? [...rules.keys()].find((name) => !name.startsWith('.')) : undefined],
  ];
};

const READERS = new Map([
  ['package.json', packageJson],
  ['pyproject.toml', pyproject],
  ['setup.cfg', setupCfg],
  ['cargo.toml', cargo],
  ['go.mod', goMod],
  ['makefile', make],
  ['gnumakefile', make],
]);

const readerOf = (path: string) => READERS.get(posix.basename(path).toLowerCase());

/** Whether a file holds both settings of the checks and ordinary things, such as dependencies. */
export const isMixed = (path: string) => readerOf(path) !== undefined;

export function findChangedParts(path: string, texts: [string, string], called: ReadonlySet<string>): string[] {
  if (texts.some(isUnread)) return [`${path} ${TOO_LARGE}.`];
  const [before, after] = texts.map(
    (text) => attempt(() => valuesByName(text ? readerOf(path)?.(text, called) : []))[1],
  );
  if (!after) return [`${path} cannot be parsed after the change.`];
  if (!before) return [`${path} is changed, and could not be parsed before.`];

  const changed = union([...before.keys()], [...after.keys()]).filter(
    (name) => !isEqual(before.get(name), after.get(name)),
  );
  return changed.length > 0 ? [`${path} changes ${list(changed)}.`] : [];
}

function valuesByName(parts: Part[] = []): Map<string, unknown[]> {
  const values = new Map<string, unknown[]>();
  for (const [name, value] of parts.filter((part) => part[1] !== undefined)) {
    if (!values.has(name)) values.set(name, []);
    values.get(name)?.push(value);
  }
  return values;
}
