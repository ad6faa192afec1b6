import { format } from 'prettier';
import { metricsOf } from '../../src/fitness/dimension.js';
import { propose } from '../../src/fitness/proposal/propose.js';
import { fitnessFile, UNIT_TESTS } from '../support/repository.js';

const proposeFor = (files) => propose({ paths: Object.keys(files), read: async (path) => files[path] });
const packageJson = (scripts, more) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const pathsOf = ({ files }) => files.map(({ path }) => path);
/** A hard gate ends in `!`. */
const checksOf = ({ dimensions }) => metricsOf(dimensions).map(({ command, hard }) => command + (hard ? '!' : ''));

const JEST = packageJson({ test: 'jest' });
const NPM = 'npm install --no-package-lock --no-audit --no-fund';
const PYTEST = { 'tests/test_a.py': 'def test_a(): pass' };
const UNITTEST = 'import unittest\nclass A(unittest.TestCase): pass';
const VENV = '.venv/bin/python -m';
const pip = (...installs) =>
  ['python3 -m venv .venv', ...installs.map((one) => `${VENV} pip install ${one}`)].join(' && ');

test.each([
  [{ 'package-lock.json': '' }, 'npm ci --no-audit --no-fund', 'npm'],
  [{}, NPM, 'npm'],
  [{ 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm'],
  [{ 'yarn.lock': '' }, 'yarn install --frozen-lockfile', 'yarn'],
  [{ 'yarn.lock': '__metadata:\n' }, 'yarn install --immutable', 'yarn'],
  [{ 'bun.lock': '' }, 'bun install --frozen-lockfile', 'bun'],
  [packageJson({ test: 'jest' }, { packageManager: 'pnpm@9.0.0' }), 'pnpm install --no-lockfile', 'pnpm'],
  [packageJson({ test: 'jest' }, { packageManager: 'yarn@4.0.0' }), NPM, 'npm'],
])('Node with %j', async (files, setup, manager) => {
  const proposal = await proposeFor({ ...JEST, ...files });
  expect([proposal.config.setup, checksOf(proposal)]).toEqual([setup, [`${manager} run test!`]]);
});

test.each([
  [{ test: 'jest', lint: 'eslint .', 'type-check': 'tsc', build: 'tsc' }, ['test!', 'type-check', 'lint']],
  [{ test: 'echo "Error: no test specified" && exit 1', lint: 'eslint .' }, ['lint']],
  [{ test: 'jest --watchAll', 'test:ci': 'jest --watchAll=false' }, ['test:ci!']],
  [{ test: 'mocha --ui tdd', typecheck: 'tsc -w', lint: 'eslint --fix .' }, ['test!']],
  [{ test: 'npm run test:watch', 'test:unit': 'node --test' }, ['test:unit!']],
])('the scripts %j', async (scripts, names) => {
  expect(checksOf(await proposeFor(packageJson(scripts)))).toEqual(names.map((name) => `npm run ${name}`));
});

test.each([
  ['bare unittest', { 'tests/test_a.py': UNITTEST }, null, ['python3 -m unittest discover -s tests!']],
  ['a test package', { 'tests/test_a.py': UNITTEST, 'tests/__init__.py': '' }, null, ['python3 -m unittest discover!']],
  [
    'requirements',
    { ...PYTEST, 'requirements.txt': '', 'requirements-dev.txt': '', 'requirements-$(id).txt': '' },
    pip('-r requirements.txt -r requirements-dev.txt pytest'),
    [`${VENV} pytest!`],
  ],
  [
    'a package with ruff and mypy',
    { ...PYTEST, 'pyproject.toml': '[project.optional-dependencies]\ntest = []\n"a;b" = []\n[tool.ruff]\n[tool.mypy]' },
    pip('pytest mypy ruff', "-e '.[test]'"),
    [`${VENV} pytest!`, `${VENV} mypy .`, `${VENV} ruff check .`],
  ],
  [
    'uv',
    { ...PYTEST, 'pyproject.toml': '[dependency-groups]\ntest = []\n[tool.ruff]', 'uv.lock': '\nname = "pytest"' },
    'uv sync --locked --group test && uv pip install ruff',
    [`${VENV} pytest!`, `${VENV} ruff check .`],
  ],
  [
    'poetry',
    { ...PYTEST, 'pyproject.toml': '[tool.poetry.group.dev]', 'poetry.lock': '\nname = "pytest"' },
    'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction --with dev',
    [`${VENV} pytest!`],
  ],
  ['Go', { 'go.mod': '', 'go.sum': '' }, 'go mod download', ['go test ./...!', 'go vet ./...']],
  ['Rust', { 'Cargo.toml': '' }, null, ['cargo test --workspace!']],
  [
    'Rust with a lock file and lints',
    { 'Cargo.toml': '[lints.clippy]', 'Cargo.lock': '' },
    'cargo fetch --locked',
    ['cargo test --workspace --locked!', 'cargo clippy --workspace --locked --all-targets -- -D warnings'],
  ],
  ['Make', { Makefile: 'test:\n\t./t\nlint:\n\t./l\ncheck: test lint\n' }, null, ['make test!', 'make lint']],
  ['Make beside a folder of the same name', { Makefile: 'test:\n\t./t\n', 'test/a.c': '' }, null, ['make -B test!']],
  ["Make with GNU's name", { Makefile: 'check:\r\n\t./t\r\n' }, null, ['make check!']],
  [
    'Make around Node',
    { ...JEST, Makefile: 'test:\n\tnpm test\nlint:\n\tnpx eslint .\n' },
    NPM,
    ['npm run test!', 'make lint'],
  ],
])('%s', async (_, files, setup, checks) => {
  const proposal = await proposeFor(files);
  expect([proposal.config.setup, checksOf(proposal)]).toEqual([setup, checks]);
});

test('several stacks share one set-up and one dimension, in files that a formatter leaves alone', async () => {
  const proposal = await proposeFor({ ...JEST, ...PYTEST, 'Cargo.toml': '' });
  expect(proposal).toMatchObject({
    stacks: ['Node', 'Python', 'Rust'],
    config: { setup: `${NPM} && ${pip('pytest')}`, caches: ['target'] },
    dimensions: [{ weight: 100, metrics: [{ name: 'node_tests' }, { name: 'python_tests' }, { name: 'rust_tests' }] }],
  });
  for (const { path, text } of proposal.files) expect(await format(text, { filepath: path })).toBe(text);
});

test.each([
  ['nothing', JEST, ['.sluice/config.yaml', 'fitness/checks.md']],
  ['a BOM', { 'package.json': `\uFEFF${JEST['package.json']}` }, ['.sluice/config.yaml', 'fitness/checks.md']],
  ['checks', { ...JEST, 'fitness/own.md': fitnessFile(UNIT_TESTS) }, ['.sluice/config.yaml']],
  ['a config', { ...JEST, '.sluice/config.yaml': '' }, ['fitness/checks.md']],
  ['prose in docs/fitness', { 'go.mod': '', 'docs/fitness/README.md': '' }, ['docs/fitness/checks.md']],
  ['packages that setuptools finds', { ...PYTEST, 'setup.py': '' }, ['.sluice/config.yaml', 'docs/fitness/checks.md']],
])('a repository with %s gets only what it lacks', async (_, files, paths) => {
  expect(pathsOf(await proposeFor(files))).toEqual(paths);
});

test.each([
  [{ 'README.md': '' }, 'not_found', 'has no package.json'],
  [packageJson({ test: 'vitest watch' }), 'not_found', 'uses Node, but'],
  [{ 'package.json': '{' }, 'invalid', 'package.json cannot be parsed'],
  [{ 'Cargo.toml': '[' }, 'invalid', 'Cargo.toml cannot be parsed'],
  [{ ...JEST, '.sluice/config.yaml': 'setpu: x' }, 'invalid', '.sluice/config.yaml:1'],
  [{ ...JEST, 'fitness/a.md': '---\nmetrics: 1\n---' }, 'invalid', 'fitness/a.md:2'],
  [{ ...JEST, '.sluice/config.yaml': '', 'fitness/a.md': fitnessFile(UNIT_TESTS) }, 'conflict', 'already has'],
  [{ ...JEST, 'fitness/Checks.md': 'Prose.' }, 'conflict', 'fitness/Checks.md is in the way'],
  [{ ...JEST, fitness: 'a file or a link' }, 'conflict', 'fitness is in the way'],
  [{ ...JEST, 'fitness/manifest.yaml': 'evidence_files: []' }, 'conflict', 'lists no checks'],
])('%j is refused', async (files, code, words) => {
  expect(await proposeFor(files)).toMatchObject({ code, message: expect.stringContaining(words) });
});
