import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { cardInDone } from './delivery.js';
import { commit, createRepository, git } from './repository.js';
import { scratchFolder, writeFiles } from './scratch.js';

/** A change of its own for each name: a module, and a test that holds it to `value`. */
export const feature = (name, value = 1) => ({
  [`src/${name}.js`]: `export const ${name} = ${value};\n`,
  [`test/${name}.test.js`]: `import assert from 'node:assert';
import { ${name} } from '../src/${name}.js';
assert.equal(${name}, ${value}, '${name} is wrong');
`,
});

export const planFor = (name) => ({
  paths: ['**'],
  verify: [{ criterion: 'AC1', command: `node test/${name}.test.js` }],
});

export const featureInDone = (board, name, more = {}) =>
  cardInDone(board, { ...feature(name), ...more }, planFor(name));

/** A bare repository, and a teammate who pushes to it. */
export function bareRepository(sluice, files) {
  const [repo, clone] = [scratchFolder(sluice.folder), createRepository(scratchFolder(sluice.folder), files)];
  git(clone, 'clone', '--bare', '.', repo);
  const pushes = (changed) => {
    git(clone, 'pull', '--ff-only', repo, 'main');
    const head = commit(clone, changed);
    git(clone, 'push', repo, 'main');
    return head;
  };
  return { repo, clone, pushes };
}

export function setHook(gitFolder, name, script) {
  writeFiles(gitFolder, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(gitFolder, 'hooks', name), 0o755);
}

/** The cards that have landed on main, oldest first. */
export const trailersOn = (repo) =>
  git(repo, 'log', '--reverse', '--format=%(trailers:key=Sluice-Card,valueonly)', 'main').split('\n').filter(Boolean);
