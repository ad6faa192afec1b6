import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readInside } from '../../src/infra/git/worktree-file.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const SWAP = `
  const { renameSync: rename } = require('fs');
  console.log('Swapping.');
  for (;;) for (const name of ['folder', 'link']) { rename(name, 'logs'); rename('logs', name); }`;

const onLinux = process.platform === 'linux' ? test : test.skip;

onLinux('a folder that keeps being swapped for a link never leads to a file outside the worktree', async () => {
  const folder = scratchFolder();
  const worktree = join(folder, 'tree');
  writeFiles(folder, { 'tree/folder/out.log': 'inside', 'private/out.log': 'outside' });
  symlinkSync(join(folder, 'private'), join(worktree, 'link'));
  const swapper = spawn(process.execPath, ['-e', SWAP], { cwd: worktree });
  await once(swapper.stdout, 'data');

  const seen = new Set();
  for (let count = 0; count < 5000; count++)
    seen.add((await readInside(worktree, 'logs/out.log', 100)).bytes?.toString());
  swapper.kill();
  await once(swapper, 'exit');
  rmSync(folder, { recursive: true });

  expect(seen).not.toContain('outside');
});
