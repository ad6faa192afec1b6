import { execFileSync } from 'node:child_process';
import { stringify } from 'yaml';
import { writeFiles } from './scratch.js';

export const fitnessFile = (...metrics) => `---\n${stringify({ dimension: 'tests', weight: 100, metrics })}---\n`;

export const UNIT_TESTS = { name: 'unit_tests', command: 'node test/all.js', hard_gate: true };

/** A tiny project whose one check really runs its tests. */
export const SHOP = {
  'package.json': '{ "type": "module" }\n',
  'src/total.js': 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'test/total.test.js': `import assert from 'node:assert';
import { total } from '../src/total.js';
assert.equal(total([1500, 500]), 2000);
`,
  'test/all.js': `import { readdirSync } from 'node:fs';
for (const name of readdirSync('test')) if (name.endsWith('.test.js')) await import('./' + name);
`,
  'fitness/tests.md': fitnessFile(UNIT_TESTS),
};

export const GOOD_CHANGE = {
  'src/discount.js': 'export const discount = (cents, percent) => Math.round((cents * (100 - percent)) / 100);\n',
  'test/discount.test.js': `import assert from 'node:assert';
import { discount } from '../src/discount.js';
assert.equal(discount(2000, 10), 1800, 'the discount is wrong');
`,
};

export const BROKEN_CHANGE = { ...GOOD_CHANGE, 'src/discount.js': 'export const discount = (cents) => cents;\n' };

/** Git with none of this machine's settings. */
export function git(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'gc.auto=0', '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Writes the files and commits everything, even if that is nothing. Returns the commit. */
export function commit(folder, files = {}) {
  writeFiles(folder, files);
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--allow-empty', '--message', 'A change');
  return git(folder, 'rev-parse', 'HEAD');
}

export function createRepository(folder, files = SHOP) {
  git(folder, 'init', '--initial-branch=main');
  commit(folder, files);
  return folder;
}
