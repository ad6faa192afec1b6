import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/scratch.js';

const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

// Jest takes every word that follows --selectProjects for a project, so a script must end with another option.
test.each([
  ['test', 'server/test/protocol/rank.test.ts'],
  ['test:system', 'server/test/system/chaos.test.ts'],
])('npm run %s -- PATH picks that file alone', (script, path) => {
  const jest = scripts[script].split(' && ').at(-1);

  expect(execSync(`${jest} ${path} --listTests`, { cwd: ROOT, encoding: 'utf8' }).match(/\S+\.test\.ts/g)).toEqual([
    join(ROOT, path),
  ]);
});
