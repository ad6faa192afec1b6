import { readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { lockFolder } from '../../src/infra/config/folder-lock.js';
import { birthOf } from '../../src/infra/executors/tagged-processes.js';
import { scratchFolder } from '../support/scratch.js';

const LIVING = `${process.ppid} ${birthOf(process.ppid)}`;
const FORMER = `${process.ppid} born-before`;

let home;
beforeEach(() => {
  home = scratchFolder();
  symlinkSync(FORMER, join(home, 'node.lock'));
});
afterEach(() => rmSync(home, { recursive: true }));

test('a stale lock is left to the start that is already clearing it', () => {
  symlinkSync(LIVING, join(home, 'node.lock.clearing'));
  expect(() => lockFolder(home)).toThrow(`as process ${process.ppid}`);
  expect(readlinkSync(join(home, 'node.lock'))).toBe(FORMER);
});

test('a stale lock is taken, though its id is in use again and a start was killed while clearing it', () => {
  symlinkSync(FORMER, join(home, 'node.lock.clearing'));
  const unlock = lockFolder(home);
  expect(readdirSync(home)).toEqual(['node.lock']);
  unlock();
  expect(readdirSync(home)).toEqual([]);
});
