import { judge, judgeEdit, naming } from './judge.js';

const scripts = (scripts) => JSON.stringify({ scripts });

const BASE = {
  'package.json': scripts({
    pregate: 'node tools/before.js',
    gate: 'npm run inner -- --fast && npm run gate',
    inner: 'cross-env A=1 bash scripts/outer.sh',
    all: 'run-s part:*',
    'part:one': 'node tools/part.js',
    prepare: 'node tools/prepare.js',
  }),
  'web/package.json': scripts({ gate: 'node check.js' }),
  'scripts/outer.sh': '# node tools/comment.js\n. "$(dirname "$0")/lib.sh"\nif ! ./scripts/inner; then exit 1; fi\n',
  'scripts/inner': '#!/usr/bin/env bash\nout="$(python3 tools/deep.py)"\nbash scripts/outer.sh\n',
  Makefile: 'PY = python3\ngate: data\n\t@$(MAKE) -C web\ndata:\n\t$(PY) tools/data.py\nother:\n\tsh other.sh\n',
  'web/Makefile': 'first:\n\t./first.sh\n',
};

const change = (command, path) => judge({ [path]: 'old', ...BASE }, { [path]: 'new' }, { commands: [command] });

test.each([
  ['bash scripts/test.sh', 'scripts/test.sh'],
  ['bash -euo pipefail "my scripts/Test.sh" 2>&1 | tee log', 'my scripts/test.sh'],
  ['CI=1 timeout 60 node --no-warnings check.js src/a.js', 'check.js'],
  ['node -r ./hook.js check.js', 'hook.js'],
  ['node --import ./hook.js check.js', 'check.js'],
  ['npx eslint --config=tools/rules.js src', 'tools/rules.js'],
  ['sh -c "cd web && ./gate"', 'web/gate'],
  ['uv run --frozen python -m tools.gate', 'tools/gate.py'],
  ['.venv/bin/python -m pytest', 'pytest.py'],
  ['go run ./tools/gate', 'tools/gate/main.go'],
  ['npm run gate', 'tools/before.js'],
  ['yarn gate', 'scripts/outer.sh'],
  ['pnpm run gate', 'scripts/lib.sh'],
  ['npm run gate', 'tools/deep.py'],
  ['npm run all', 'tools/part.js'],
  ['npm ci', 'tools/prepare.js'],
  ['npm --prefix web run gate', 'web/check.js'],
  ['npm run gate --workspaces', 'web/check.js'],
  ['make -j 2 gate', 'tools/data.py'],
  ['make', 'web/first.sh'],
])('%s runs %s', async (command, path) => {
  expect(await change(command, path)).toEqual([`${path} is run by the checks, and is changed.`]);
});

test.each([
  ['node --check src/a.js', 'src/a.js'],
  ['grep x src/a.js', 'src/a.js'],
  ['node check.js src/a.js', 'src/a.js'],
  ['node check.js < src/a.js', 'src/a.js'],
  ['echo "node src/a.js"', 'src/a.js'],
  ['bash -n src/a.sh', 'src/a.sh'],
  ['python -m py_compile src/a.py', 'src/a.py'],
  ['gcc -c src/a.c', 'src/a.c'],
  ['npm run gate', 'tools/comment.js'],
  ['npm run gate', 'tools/part.js'],
  ['npm run gate', 'web/check.js'],
  ['make gate', 'other.sh'],
])('%s does not run %s', async (command, path) => {
  expect(await change(command, path)).toEqual([]);
});

test.each([
  ['a folder', 'cd web', 'web/lint.js'],
  ['the folder above', 'cd ..', 'lint.js'],
])('a script that calls itself from %s is followed there, and not for ever', async (_, cd, path) => {
  const script = `if [ "$1" = lint ]; then node lint.js; exit; fi\n${cd}\n"$ROOT/ci.sh" lint\n`;
  const findings = await judge({ 'ci.sh': script, [path]: 'old' }, { [path]: 'new' }, { commands: ['sh ci.sh'] });
  expect(findings).toEqual(naming(path, 'is run by the checks'));
});

test("a script's comments may change", async () => {
  expect(await judgeEdit(BASE, 'scripts/outer.sh', 'comment', 'other', { commands: ['npm run gate'] })).toEqual([]);
});

test('a lone test.js may gain tests, and not lose them', async () => {
  const edit = (from, to) => judgeEdit({ 'test.js': 'assert(a);\n' }, 'test.js', from, to, { commands: ['node test'] });
  expect(await edit('', 'assert(b);\n')).toEqual([]);
  expect(await edit('(a)', '(true)')).toEqual(naming('test.js', 'alters'));
});

test.each([
  ['sh scripts/all.sh', 'scripts/all.sh'],
  ['make', 'Makefile'],
  ['npm test', 'package.json'],
])('what %s runs is unknown if %s is too large to read, so a person must look', async (command, path) => {
  const base = { [path]: `\0${'a'.repeat(40)}`, 'lib.sh': 'old' };
  expect(await judge(base, { 'lib.sh': 'new' }, { commands: [command] })).toEqual(naming(path, 'too large'));
});

test('a recipe is seen even after lines that are too costly to copy', async () => {
  const targets = Array.from({ length: 2000 }, (_, index) => `t${index}`).join(' ');
  const costly = `${targets}:\n\t${'x'.repeat(1998)}\nlast:\n\t${'x'.repeat(1992)}\n`;
  const base = { Makefile: 'test:\n\tpytest\n' };
  const findings = await judgeEdit(base, 'Makefile', '', `${costly}test:\n\tA=1\n`, { commands: ['make test'] });
  expect(findings).toEqual(naming('Makefile', 'changes'));
});

test('nothing outside the repository is read', async () => {
  const read = [];
  await judge({}, {}, { commands: ['sh /etc/a.sh; sh ../b.sh; cd ..; cd /tmp'] }, (path) => read.push(path));
  expect(read).toEqual([]);
});
