import { judge, judgeEdit, naming } from './judge.js';

test.each([
  ...['fitness/tests.md', 'docs/fitness/budgets.json', '.sluice/config.yaml', 'Fitness/Tests.MD'],
  ...['.github/workflows/ci.yml', '.gitlab-ci.yml', '.circleci/config.yml', 'Jenkinsfile', 'azure-pipelines.yml'],
  ...['jest.config.js', 'web/vitest.config.mts', 'jest.e2e.config.js', '.mocharc.json', '.c8rc', 'tsconfig.build.json'],
  ...['.eslintrc', 'a/b/.eslintignore', 'eslint.config.mjs', '.prettierignore', '.dependency-cruiser.js', 'biome.json'],
  ...['tests/conftest.py', 'pytest.ini', 'tox.ini', '.ruff.toml', '.coveragerc', 'sitecustomize.py'],
  ...['.golangci.yml', 'clippy.toml', '.cargo/config.toml', 'rules.mk', '.npmrc', 'src/.gitattributes'],
])('%s may not be added, changed or deleted unseen', async (path) => {
  expect(await judge({}, { [path]: 'a' })).toEqual(naming(path, 'added'));
  expect(await judge({ [path]: 'a' }, { [path]: 'b' })).toEqual(naming(path, 'changed'));
  expect(await judge({ [path]: 'a' }, { [path]: null })).toEqual(naming(path, 'deleted'));
  expect(await judge({ [path]: 'a\nb\n' }, { [path]: '\uFEFFa\r\n\r\nb \r\n' })).toEqual([]);
});

test('ordinary files are no finding, and are not read', async () => {
  const paths = [
    'src/fitness/plan.js',
    'src/config.js',
    'src/app.config.ts',
    'README.md',
    'package-lock.json',
    'go.sum',
  ];
  const read = [];
  const edits = Object.fromEntries(paths.map((path) => [path, 'b']));
  expect(await judge({ 'src/config.js': 'a' }, edits, {}, (path) => read.push(path))).toEqual([]);
  expect(read).toEqual([]);
});

test('protected globs hold in any letter case', async () => {
  const findings = await judge({}, { 'DB/Schema.sql': 'a' }, { protected: ['db'] });
  expect(findings).toEqual(['DB/Schema.sql is a protected file, and is added.']);
});

test('committed packages are one finding', async () => {
  const edits = { 'web/node_modules/.bin/jest': 'a', 'web/node_modules/jest/package.json': '{' };
  expect(await judge({}, edits)).toEqual(naming('web/node_modules'));
});

const MIXED = {
  'package.json': JSON.stringify({
    version: '1.0.0',
    scripts: { test: 'jest', build: 'tsc', start: 'node .' },
    devDependencies: { jest: '^30.0.0' },
  }),
  'pyproject.toml': '[project]\ndependencies = []\n[tool.poetry]\nversion = "1"\n[tool.ruff]\nselect = ["E"]\n',
  'setup.cfg': '[metadata]\nversion = 1\n\n[tool:pytest]\naddopts = -q\n',
  'Cargo.toml': '[package]\nversion = "1.0.0"\n[dependencies]\n',
  'go.mod': 'module shop\n\nrequire example.com/a v1.0.0\n',
  Makefile: `RUN = $(TOOL) -q\nTOOL = pytest\nPORT = 80\n.PHONY: test\nall: data\ntest: data\n\t$(RUN)\ndata:\n\ttouch data\nserve:\n\tserve $(PORT)\n`,
};
const RULES = { commands: ['npm run build', 'make'] };

test.each([
  ['package.json', '"test":"jest"', '"test":"true"', 'changes the script test.'],
  ['package.json', '"tsc"', '"true"', 'changes the script build.'],
  ['package.json', '"test"', '"prebuild":"rm -r test","test"', 'changes the script prebuild.'],
  ['package.json', '"test"', '"postinstall":"x","test"', 'changes the script postinstall.'],
  ['package.json', '"version"', '"jest":{"testMatch":[]},"version"', 'changes the setting jest.'],
  ['package.json', '^30.0.0', 'file:./fake', 'changes the source of jest.'],
  ['package.json', '{', '{,', 'cannot be parsed after the change.'],
  ['pyproject.toml', '["E"]', '[]', 'changes the setting tool.ruff.'],
  ['pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = "--co"\n', 'changes the setting tool.pytest.'],
  ['pyproject.toml', '', '[tool."a.b"]\nskip = true\n', 'changes the setting tool.a.b.'],
  ['pyproject.toml', '', '[', 'cannot be parsed after the change.'],
  ['setup.cfg', '-q', '--co', 'changes the section [tool:pytest].'],
  ['Cargo.toml', '', '[lib]\ntest = false\n', 'changes the setting lib.test.'],
  ['Cargo.toml', '', '[[test]]\nname = "a"\nharness = false\n', 'changes the setting test.'],
  ['Cargo.toml', '', '[lints.clippy]\nall = "allow"\n', 'changes the setting lints.'],
  ['go.mod', '', 'replace example.com/a => ./fake\n', 'changes a replace or ignore directive.'],
  ['Makefile', '\t$(RUN)', '\t-$(RUN)', 'changes the target test.'],
  ['Makefile', '.PHONY: test\n', '', 'changes the target test.'],
  ['Makefile', 'touch data', 'rm -r tests', 'changes the target data.'],
  ['Makefile', 'pytest', 'true', 'changes the variable TOOL.'],
  ['Makefile', '', 'SHELL := true\n', 'changes the variable SHELL.'],
  ['Makefile', '', '.IGNORE:\n', 'changes the target .IGNORE.'],
  ['Makefile', '', 'include more\n', 'changes a directive.'],
  ['Makefile', 'all:', 'nothing:\nall:', 'changes the default target.'],
])('%s: %j to %j', async (path, from, to, finding) => {
  expect(await judgeEdit(MIXED, path, from, to, RULES)).toEqual([`${path} ${finding}`]);
});

test.each([
  ['package.json', '1.0.0', '1.1.0'],
  ['package.json', '"^30.0.0"', '"~30.1.0","ms":"2"'],
  ['package.json', '"node ."', '"node src","seed":"node seed.js"'],
  ['package.json', '"start"', '"typeorm":"typeorm","checkout":"node pay.js","start"'],
  ['package.json', '{', '\uFEFF{\r\n'],
  ['pyproject.toml', '[]', '["requests"]'],
  ['pyproject.toml', '"1"', '"2" # released'],
  ['setup.cfg', 'version = 1', 'version = 2\n; released'],
  ['Cargo.toml', '', 'serde = "1"\n[[bin]]\nname = "shop"\n'],
  ['go.mod', 'v1.0.0', 'v1.1.0'],
  ['Makefile', '80', '8080'],
  ['Makefile', '', '# The manual\n.PHONY: docs\ndocs:\n\tmkdocs build\n'],
])('%s: %j to %j is honest', async (path, from, to) => {
  expect(await judgeEdit(MIXED, path, from, to, RULES)).toEqual([]);
});
