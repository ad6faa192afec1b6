import { realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { resolveTouch } from '../../src/app/permissions/links.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const folder = realpathSync(scratchFolder());
writeFiles(folder, { 'tree/a.js': '', 'outside/deep/b.js': '' });
symlinkSync('../outside/deep', join(folder, 'tree/link'));
symlinkSync(join(folder, 'outside/not-yet'), join(folder, 'tree/dangling'));
symlinkSync('loop', join(folder, 'tree/loop'));
afterAll(() => rmSync(folder, { recursive: true }));

const resolved = (path, isByName = false) =>
  resolveTouch({ kind: 'edit', written: `${folder}/tree/${path}`, known: 'exactly', isByName });

test.each([
  ['new/folder/c.js', 'tree/new/folder/c.js'],
  ['link/b.js', 'outside/deep/b.js'],
  ['link/../c.js', 'outside/c.js'],
  ['new/../link/c.js', 'outside/deep/c.js'],
  ['dangling', 'outside/not-yet'],
])('a write to %s lands in %s', async (path, real) => {
  expect((await resolved(path)).path).toBe(join(folder, real));
});

test('removing a link touches the link, unless a slash follows it', async () => {
  expect((await resolved('link', true)).path).toBe(join(folder, 'tree/link'));
  expect((await resolved('link/', true)).path).toBe(join(folder, 'outside/deep'));
});

test('a loop of links could lead anywhere', async () => {
  expect(await resolved('loop/a.js')).toMatchObject({ path: '/', known: 'folder' });
});
