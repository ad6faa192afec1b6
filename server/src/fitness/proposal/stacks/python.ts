import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { Refusal } from '../../../protocol/refusal.js';
import { installCommands, isPackage, requirementFiles } from './python-install.js';
import { readManifest, tableAt, type Check, type Detector, type Project } from './stack.js';

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;
const NOT_ITS_OWN = /(^|\/)(node_modules|vendor|third_party|fixtures|testdata|examples?|\.?venv)\//;
const SAMPLED_TEST_FILES = 10;

export const python: Detector = async (project) => {
  const tests = project.paths.filter((path) => TEST_FILE.test(path) && !NOT_ITS_OWN.test(path));
  const declarations = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', ...requirementFiles(project)];
  if (!project.has(...declarations) && !tests.some((path) => /^(tests?\/|[^/]+$)/.test(path))) return null;

  const pyproject = await readManifest(project, 'pyproject.toml', parse);
  if (pyproject instanceof Refusal) return pyproject;
  const tool = tableAt(pyproject, 'tool');
  const declared = (await Promise.all(declarations.map(project.text))).join('\n');
  const mypyIni = (await Promise.all(['mypy.ini', '.mypy.ini', 'setup.cfg'].map(project.text))).join('\n');

  const uses = {
    pytest: tests.length > 0 && (await needsPytest(project, declared, tests)),
    mypy: 'mypy' in tool || /^\[mypy\]/m.test(mypyIni),
    ruff: 'ruff' in tool || project.has('ruff.toml', '.ruff.toml'),
  };
  const tools = Object.entries(uses).flatMap(([name, isUsed]) => (isUsed ? name : []));
  const setup = await installCommands(project, pyproject, tools);
  const run = setup.length > 0 ? '.venv/bin/python -m' : 'python3 -m';

  const checks: Check[] = [];
  if (uses.pytest) checks.push({ name: 'tests', command: `${run} pytest`, hard: true });
  else if (tests.length > 0) checks.push(unittest(run, project, tests));
  const mypyHasFiles = 'files' in tableAt(tool, 'mypy') || /^files\s*=/m.test(mypyIni);
  if (uses.mypy) checks.push({ name: 'types', command: `${run} mypy${mypyHasFiles ? '' : ' .'}` });
  if (uses.ruff) checks.push({ name: 'lint', command: `${run} ruff check .` });

  // Left to find packages by itself, setuptools takes fitness/ for a second one, and refuses to build.
  const backend = tableAt(pyproject, 'build-system')['build-backend'] ?? 'setuptools';
  const findsPackages =
    typeof backend === 'string' && backend.startsWith('setuptools') && isPackage(project, pyproject);
  const needsTidyRoot = findsPackages && !project.paths.some((path) => path.startsWith('src/'));
  return { name: 'Python', setup, checks, tools: /\b(pytest|unittest|ruff|mypy|tox)\b/, needsTidyRoot };
};

async function needsPytest(project: Project, declared: string, tests: string[]): Promise<boolean> {
  const isConfigured = project.paths.some((path) => /(^|\/)(conftest\.py|\.?pytest\.(ini|toml))$/.test(path));
  if (isConfigured || /\bpytest\b/.test(declared)) return true;
  const sources = await Promise.all(tests.slice(0, SAMPLED_TEST_FILES).map(project.text));
  return sources.some((source) => /^(async )?def test|^(import|from) pytest|^class Test\w*:/m.test(source));
}

function unittest(run: string, project: Project, tests: string[]): Check {
  // Discovery enters only packages, so a plain folder of tests must be named.
  const folder = ['tests', 'test'].find(
    (name) => tests.some((path) => posix.dirname(path) === name) && !project.has(`${name}/__init__.py`),
  );
  const options = [folder && `-s ${folder}`, tests.every((path) => path.endsWith('_test.py')) && "-p '*_test.py'"];
  const command = [run, 'unittest discover', ...options].filter(Boolean).join(' ');
  // Before Python 3.12, finding no tests counts as a pass.
  return { name: 'tests', command, hard: true, pattern: 'Ran [1-9]' };
}
