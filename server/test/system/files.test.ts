import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { runErrand } from '../../src/infra/files/errands.js';
import { account } from '../support/accounts.js';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { git } from '../support/repository.js';
import { scene } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const PRIVATE = 'not for the worktree';
const CHANGE = '... on FileChange { path version } ... on Refusal { code message }';

let sluice;
beforeAll(async () => {
  sluice = await Sluice.start();
});
afterAll(() => sluice.remove());

/** Calls one field, whose arguments are all plain values. */
function call(client, kind, field, args, fields) {
  const given = Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return client.request(`${kind} { ${field}(${given.join()}) { ${fields} } }`);
}

const filesOf = (cardId, client = sluice.owner) => ({
  place: () => call(client, 'query', 'worktreePlace', { cardId }, 'path'),
  list: (path, page) =>
    call(client, 'query', 'worktreeFolder', { cardId, path, ...page }, 'total entries { name kind }'),
  read: (path) => call(client, 'query', 'worktreeFile', { cardId, path }, 'kind text version note'),
  save: (path, text, replaces) => call(client, 'mutation', 'saveFile', { cardId, path, text, replaces }, CHANGE),
  create: (path) => call(client, 'mutation', 'createFile', { cardId, path }, CHANGE),
  rename: (path, to) => call(client, 'mutation', 'renameFile', { cardId, path, to }, CHANGE),
  remove: (path) => call(client, 'mutation', 'deleteFile', { cardId, path }, CHANGE),
});

const refused = (code, words = '') => ({ error: { code, message: expect.stringContaining(words) } });

/** A folder beside the worktrees, and a check that it is as it was made. */
function outsideFolder() {
  const path = scratchFolder(sluice.folder);
  writeFiles(path, { 'note.txt': PRIVATE, 'only.txt': PRIVATE });
  const contents = () => fs.readdirSync(path).map((name) => [name, fs.readFileSync(join(path, name), 'utf8')]);
  return {
    path,
    expectUntouched: () => expect(contents()).toEqual(['note.txt', 'only.txt'].map((name) => [name, PRIVATE])),
  };
}

test.each(['sandbox', 'host'])('the file browser cannot leave the worktree, on %s', async (executor) => {
  const board = await TestBoard.create(sluice, { executor });
  const files = filesOf(await board.card());
  const [{ path: worktree }, outside] = [await files.place(), outsideFolder()];
  fs.symlinkSync(outside.path, join(worktree, 'src/out'));
  fs.symlinkSync(join(outside.path, 'note.txt'), join(worktree, 'note.txt'));
  fs.symlinkSync(join(outside.path, 'new.txt'), join(worktree, 'dangling'));
  execFileSync('mkfifo', [join(worktree, 'pipe')]);

  for (const path of ['..', 'src/../..', outside.path, '.git', 'src/.GIT/x']) {
    const answers = [files.list(path), files.read(path), files.create(path), files.remove(path)];
    for (const answer of [...answers, files.save(path, '', ''), files.rename('src', path), files.rename(path, 'in')])
      expect(await answer).toMatchObject(refused('invalid'));
  }
  const through = 'src/out/note.txt';
  for (const answer of [
    files.list('src/out'),
    files.read(through),
    files.save(through, '', ''),
    files.create('src/out/deep/new.txt'),
    files.rename(through, 'in'),
    files.rename('package.json', 'src/out/new.txt'),
    files.remove(through),
  ])
    expect(await answer).toMatchObject(refused('invalid', 'out is a symbolic link'));
  expect(await files.read('note.txt')).toMatchObject({ kind: 'link', text: null });
  expect(await files.create('dangling')).toMatchObject(refused('conflict'));
  expect(await files.read('pipe')).toMatchObject({ kind: 'other', text: null });
  await must(files.remove('src'));

  const names = (await files.list('')).entries.map(({ name }) => name);
  expect(names).toEqual(['fitness', 'test', 'dangling', 'note.txt', 'package.json', 'pipe']);
  outside.expectUntouched();
});

test('nor by a folder that keeps changing places with a link', async () => {
  const [worktree, outside] = [scratchFolder(sluice.folder), outsideFolder()];
  writeFiles(worktree, { 'real/note.txt': 'inside' });
  fs.symlinkSync(outside.path, join(worktree, 'link'));
  const swap = `const { renameSync } = require('fs'); console.log();
    for (;;) for (const name of ['real', 'link']) { renameSync(name, 'd'); renameSync('d', name); }`;
  const swapper = spawn(process.execPath, ['-e', swap], { cwd: worktree });
  await once(swapper.stdout, 'data');

  const seen = new Set();
  try {
    for (let round = 0; round < 1500 || seen.size < 2; round++) {
      const { text, message } = runErrand(worktree, { do: 'read', path: 'd/note.txt' });
      if (text || message.includes('symbolic link')) seen.add(text ?? 'link');
      // Only the folder outside has this name, so only a call that strayed there can delete it.
      runErrand(worktree, { do: 'delete', path: 'd/only.txt' });
    }
  } finally {
    swapper.kill();
  }
  expect(seen).toEqual(new Set(['inside', 'link']));
  outside.expectUntouched();
});

test("a save keeps the file's form, never overwrites an agent's change, and is on the record", async () => {
  const latch = await Latch.create();
  const board = await TestBoard.create(sluice, { script: [scene('backlog', [{ run: latch.command }])] });
  const id = await board.card();
  await latch.reached();
  const files = filesOf(id);
  const { path: worktree } = await files.place();
  const stored = (path) => fs.readFileSync(join(worktree, path), 'utf8');
  fs.writeFileSync(join(worktree, 'run.bat'), '\uFEFFone\r\ntwo', { mode: 0o750 });

  const { text, version } = await files.read('run.bat');
  expect(text).toBe('one\ntwo');
  const saved = await must(files.save('run.bat', 'one\nnew\ntwo', version));
  expect(stored('run.bat')).toBe('\uFEFFone\r\nnew\r\ntwo');
  expect(fs.statSync(join(worktree, 'run.bat')).mode & 0o777).toBe(0o750);
  const [, { why, ref }] = await call(sluice.owner, 'query', 'checkpoints', { cardId: id }, 'why ref');
  expect([why, git(join(worktree, '../../mirror.git'), 'show', `${ref}:run.bat`)]).toEqual([
    'edit',
    expect.stringContaining('new'),
  ]);

  writeFiles(worktree, { 'run.bat': "the agent's" });
  expect(await files.save('run.bat', 'mine', saved.version)).toMatchObject(refused('conflict', 'has changed'));
  expect(stored('run.bat')).toBe("the agent's");
  expect(await files.rename('run.bat', 'package.json')).toMatchObject(refused('conflict', 'exists'));
  await must(files.rename('run.bat', 'bin/run.bat'));
  const told = (await sluice.owner.get(id)).history.filter(({ type }) => type === 'worktree_touched');
  expect(told.map((line) => line.text)).toEqual(['owner saved run.bat.', 'owner renamed run.bat to bin/run.bat.']);

  expect((await sluice.cli('card', 'files', id, 'bin')).stdout).toBe('run.bat\n');
  expect((await sluice.cli('card', 'files', id, 'bin/run.bat')).stdout).toBe("the agent's\n");
  expect((await sluice.cli('card', 'open', id, 'bin', '--editor', 'ls -1')).stdout).toMatch(/^run.bat\nOpened /);

  const index = git(worktree, 'rev-parse', '--path-format=absolute', '--git-path', 'index');
  const whole = fs.readFileSync(index);
  fs.writeFileSync(index, 'broken');
  expect(await files.remove('bin')).toMatchObject(refused('unavailable', 'No checkpoint'));
  expect(stored('bin/run.bat')).toBe("the agent's");
  fs.writeFileSync(index, whole);
  latch.open();
});

test('what is not text is said to be so and is never saved over, and a repository is not deleted', () => {
  const worktree = scratchFolder(sluice.folder);
  const contents = { binary: 'a\0b', not_utf8: Buffer.from('café', 'latin1'), too_large: 'a'.repeat(2 ** 21 + 1) };
  writeFiles(worktree, { ...contents, 'vendor/a': '', 'vendor/lib/.git': '' });
  for (const path of Object.keys(contents)) {
    expect(runErrand(worktree, { do: 'read', path })).toMatchObject({ kind: path, text: null, version: null });
    expect(runErrand(worktree, { do: 'save', path, text: '', replaces: '' })).toMatchObject({ code: 'conflict' });
  }
  const large = { do: 'create', path: 'new', isFolder: false, text: contents.too_large };
  expect(runErrand(worktree, large).message).toContain('limit of 2 MB');
  expect(runErrand(worktree, { do: 'delete', path: 'vendor' }).message).toContain('holds a git repository');
  expect(runErrand(worktree, { do: 'list', path: 'vendor', skip: 1, first: 1 })).toMatchObject({
    total: 2,
    entries: [{ name: 'a' }],
  });
});

test('a member needs a grant, which ends with the membership, and whoever saves may not review', async () => {
  const board = await TestBoard.create(sluice);
  const { id } = await board.cardInReview();
  const teammate = await account(sluice, 'teammate', { [board.key]: 'member' });
  const files = filesOf(id, teammate);
  const grant = (person, isGranted = true) => {
    const fields = '... on TerminalPermission { canOpenTerminal } ... on Refusal { code message }';
    return call(sluice.owner, 'mutation', 'setTerminalPermission', { boardId: board.key, person, isGranted }, fields);
  };
  const setRole = (role) =>
    call(sluice.owner, 'mutation', 'setRole', { boardId: board.key, person: teammate.id, role }, '__typename');

  expect(await files.list('')).toMatchObject(refused('forbidden', 'Ask one of its admins'));
  await sluice.cli('person', 'terminal', 'Teammate@example.com', '--board', board.key);
  await must(files.create('docs/'));
  expect(await teammate.claim(id)).toMatchObject(refused('forbidden', 'Someone else must review'));

  await setRole('viewer');
  expect(await grant(teammate.id)).toMatchObject(refused('conflict', 'is a viewer'));
  await setRole('member');
  expect(await files.list('')).toMatchObject(refused('forbidden'));

  const mayOpen = async () =>
    (await call(board.person, 'query', 'board', { key: board.key }, 'canOpenTerminal')).canOpenTerminal;
  await must(grant('member'));
  expect(await mayOpen()).toBe(true);
  await must(grant('member', false));
  expect(await mayOpen()).toBe(false);
  expect(await grant('builder')).toMatchObject(refused('not_found'));
});
