import { execFileSync } from 'node:child_process';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { range } from 'es-toolkit';
import { Snapshots } from '../../src/infra/git/snapshots.js';
import { createRepository } from '../support/repository.js';
import { scratchFolder } from '../support/scratch.js';

function liveMegabytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

test('reading a small file of many large commits does not keep their listings', async () => {
  const cwd = createRepository(scratchFolder());
  const plumb = (input, ...args) => execFileSync('git', args, { cwd, input, encoding: 'utf8' }).trim();
  const blob = (text) => `100644 blob ${plumb(text, 'hash-object', '-w', '--stdin')}`;
  const empty = blob('');
  const megabyte = range(1000).map((n) => `${empty}\t${String(n).padEnd(1000, 'x')}\n`);
  const snapshots = new Snapshots(`${cwd}/.git`);
  async function read(from, to) {
    for (const text of range(from, to).map(String))
      expect(await snapshots.read(plumb(`${megabyte.join('')}${blob(text)}\town\n`, 'mktree'), 'own')).toBe(text);
    return liveMegabytes();
  }

  const before = await read(0, 15);

  expect((await read(15, 55)) - before).toBeLessThan(20);
});
