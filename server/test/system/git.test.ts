import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { deliveryOnce, hasLanded } from '../support/delivery.js';
import { Latch } from '../support/latch.js';
import { BROKEN_CHANGE, commit, createRepository, fitnessFile, git, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { APPROVAL, DEFAULT_WORKFLOW, PLAN, REJECTION, REPORT } from '../support/sample.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { mirrorOf, reclaim } from '../support/worktrees.js';

let sluice, sshTrouble;
beforeAll(async () => {
  sluice = new Sluice();
  // In place of ssh, this runs the remote command here, after whatever trouble a test has written down.
  sshTrouble = join(sluice.folder, 'trouble.sh');
  writeFiles(sluice.folder, {
    'trouble.sh': '',
    'ssh.sh': `. ${sshTrouble}; for last; do :; done; exec sh -c "$last"`,
  });
  sluice.env.GIT_SSH_COMMAND = `sh ${join(sluice.folder, 'ssh.sh')}`;
  await sluice.up();
});
afterAll(() => sluice.remove());

describe('the worktree', () => {
  test('must be on its own branch, and a half-done rebase is named as such', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    git(worktree, 'checkout', '--detach');

    const { unmet } = await board.builder.move(id, 'review');
    expect(unmet[0]).toMatchObject({ gate: 'committed', message: expect.stringContaining('detached') });

    git(worktree, 'checkout', '-');
    expect(() => git(worktree, 'rebase', '--exec', 'false', 'main')).toThrow();
    expect((await board.builder.move(id, 'review')).unmet[0].message).toContain('a half-done rebase');
  });

  test('gets the fresh base on each entry to Dev, with conflicts left to the developer', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardInReview();
    commit(board.repo, { 'NEWS.md': 'From the base.\n', 'src/discount.js': '// A rival.\n' });
    await must(board.person.move(id, 'dev', { reason: 'The base has moved.' }));
    const { brief } = await board.builder.claim(id);

    expect(readFileSync(join(worktree, 'NEWS.md'), 'utf8')).toBe('From the base.\n');
    expect(brief).toContain('CONFLICT (add/add)');
    expect(brief).toContain('The base has moved.');
    expect(await board.builder.move(id, 'review')).toBeRefusedBy('committed');
  });

  test("that holds only the base's own new commits is no change", async () => {
    const board = await TestBoard.create(sluice);
    const { id } = await board.cardInDev();
    commit(board.repo, { 'NEWS.md': 'From the base.\n' });
    await must(board.person.steer('stop', id));
    await must(board.builder.claim(id));
    await must(board.builder.update(id, { report: REPORT }));

    expect(await board.builder.move(id, 'review')).toBeRefusedBy('committed');
  });

  test('is made again from its branch if it was deleted', async () => {
    const board = await TestBoard.create(sluice);
    const card = await board.cardBuilt();
    rmSync(card.worktree, { recursive: true });
    expect(await board.builder.move(card.id, 'review')).toBeRefusedBy('committed', 'missing');

    await must(board.builder.claim(card.id));
    expect(git(card.worktree, 'rev-parse', 'HEAD')).toBe(card.commit);
  });

  test('is judged and saved without its ignored folder, which holds a cycle of links', async () => {
    const board = await TestBoard.create(sluice, { files: { ...SHOP, '.gitignore': 'out/\n' } });
    const { id, worktree } = await board.cardBuilt();
    writeFiles(worktree, { 'out/deep/a.o': '' });
    for (const name of ['up', 'again']) symlinkSync('..', join(worktree, 'out/deep', name));
    expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });

    writeFiles(worktree, { 'draft.txt': '' });
    const [{ savedWork }] = (await must(reclaim(board.person, id))).worktrees;
    const saved = git(mirrorOf(worktree), 'diff', '--name-only', 'main', savedWork);
    expect(saved.split('\n')).toEqual(['draft.txt', ...Object.keys(GOOD_CHANGE)]);
  });

  test("20 are made at once on the newest base, and the person's repository is untouched", async () => {
    const board = await TestBoard.create(sluice);
    const tip = commit(board.repo, { 'NEWS.md': 'Newer than the board.\n' });
    const cards = await Promise.all(Array.from({ length: 20 }, () => board.cardInDev()));

    expect(cards.map(({ worktree }) => git(worktree, 'rev-parse', 'HEAD'))).toEqual(Array(20).fill(tip));
    expect(git(board.repo, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
    expect(git(board.repo, 'worktree', 'list').split('\n')).toHaveLength(1);
  });
});

test('an agent that planned and rejected, and wrote no code, may still approve', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardReviewed({ review: REJECTION, plan: PLAN });
  await must(board.reviewer.move(id, 'todo', { reason: 'The plan missed a case.' }));
  commit(board.repo, { 'NEWS.md': 'The base moves meanwhile.\n' });
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { plan: PLAN }));
  await must(board.reviewer.move(id, 'dev'));
  commit(worktree, { 'test/limit.js': '// Committed before the claim.\n' });
  await must(board.builder.claim(id));
  await must(board.builder.move(id, 'review'));

  renameSync(board.repo, `${board.repo}-away`);
  expect((await board.reviewer.claim(id)).error.code).toBe('unavailable');
  renameSync(`${board.repo}-away`, board.repo);
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { review: APPROVAL }));
  expect(await board.reviewer.move(id, 'done')).toMatchObject({ outcome: 'moved' });
});

test('a card of a shallow repository gets through, and its proven commit can be fetched as the docs say', async () => {
  const origin = createRepository(scratchFolder(sluice.folder));
  commit(origin, { 'NEWS.md': 'A second commit.\n' });
  const repo = scratchFolder(sluice.folder);
  git(repo, 'clone', '--depth=1', `file://${origin}`, '.');
  const board = await TestBoard.create(sluice, { repo });
  const card = await board.cardReviewed();
  await must(board.reviewer.move(card.id, 'done'));
  commit(card.worktree, BROKEN_CHANGE);
  await board.person.update(card.id, { review: APPROVAL });

  const { delivery } = await board.person.get(card.id);
  git(repo, 'fetch', join(card.worktree, '../../mirror.git'), `${delivery.commit}:refs/heads/proven`);
  expect(git(repo, 'show', 'proven:src/discount.js')).toBe(GOOD_CHANGE['src/discount.js'].trim());
});

test("a remote that stops answering is the machine's fault, within 20 seconds", async () => {
  const [origin, latch] = [createRepository(scratchFolder(sluice.folder)), await Latch.create()];
  const board = await TestBoard.create(sluice, { repo: `shop:${origin}` });
  const { id } = await board.cardBuilt();
  writeFileSync(sshTrouble, latch.command);

  const asked = Date.now();
  const { unmet } = await board.builder.move(id, 'review');
  expect(Date.now() - asked).toBeLessThan(20_000);
  expect(unmet[0].message).toMatch(/fault of the machine.*no answer within/);
  expect(await board.builder.move(id, 'todo', { reason: 'A move back needs no remote.' })).toMatchObject({
    outcome: 'moved',
  });
  latch.open();
  writeFileSync(sshTrouble, '');
});

test('a shallow repository that is cut again still gives its newest checks', async () => {
  const origin = createRepository(scratchFolder(sluice.folder));
  commit(origin, { 'NEWS.md': 'One.\n' });
  const repo = scratchFolder(sluice.folder);
  git(repo, 'clone', '--depth=1', `file://${origin}`, '.');
  const board = await TestBoard.create(sluice, { repo });
  await board.cardInDev();
  commit(origin, { 'NEWS.md': 'Two.\n' });
  const tip = commit(origin, {
    'fitness/new.md': fitnessFile({ name: 'new_check', command: 'false', hard_gate: true }),
  });
  git(repo, 'fetch', '--depth=1');
  git(repo, 'reset', '--hard', 'origin/main');

  const { id, worktree } = await board.cardBuilt();
  expect(git(worktree, 'log', '--format=%H')).toContain(tip);
  expect((await board.builder.move(id, 'review')).unmet[0].message).toContain('new_check');
});

test.each([
  [
    'someone commits after its claim was stopped',
    async (board, { id, worktree }) => {
      await must(board.person.steer('stop', id));
      commit(worktree, { 'NOTES.md': 'By hand.\n' });
      await must(board.reviewer.claim(id));
    },
  ],
  [
    'the base catches up with the branch',
    async (board, { worktree }) => {
      git(board.repo, 'pull', '--ff-only', worktree, 'HEAD');
      await board.person.gates(`${board.key}-1`);
    },
  ],
])('a reviewer is not taken for an author when %s', async (_, happen) => {
  const board = await TestBoard.create(sluice);
  const card = await board.cardInReview();
  await must(board.reviewer.claim(card.id));
  await happen(board, card);

  expect((await board.reviewer.update(card.id, { review: APPROVAL })).review).toEqual(APPROVAL);
});

test('a lane after Done delivers the commit that went through the gates, and was approved to land', async () => {
  const workflowYaml = DEFAULT_WORKFLOW.replace('  - id: blocked', '  - id: released\n  - id: blocked');
  const board = await TestBoard.create(sluice, { workflowYaml });
  const card = await board.cardReviewed();
  await sluice.cli('card', 'approve', card.id, '--land');
  await must(board.reviewer.move(card.id, 'done'));
  commit(card.worktree, BROKEN_CHANGE);
  await must(board.person.move(card.id, 'released'));

  await deliveryOnce(board.person, card.id, hasLanded);
  expect(git(board.repo, 'rev-parse', 'main^2')).toBe(card.commit);
});

test('a submodule that the base gains after the card began is there for the agent and for the gates', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt();
  const library = createRepository(scratchFolder(sluice.folder), { 'rate.txt': '10' });
  git(board.repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', `../${basename(library)}`, 'lib/rates');
  commit(board.repo, { 'test/rates.test.js': "import fs from 'node:fs';\nfs.readFileSync('lib/rates/rate.txt');\n" });

  await must(board.person.steer('stop', id));
  await must(board.builder.claim(id));
  expect(readFileSync(join(worktree, 'lib/rates/rate.txt'), 'utf8')).toBe('10');
  expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
});

test("where git-lfs is set up, a repository's pointers stay pointers, and a new file is committed whole", async () => {
  // As `git lfs install` leaves it, with a program that fails as git-lfs does when it finds no object.
  writeFiles(sluice.env.HOME, {
    '.gitconfig': '[filter "lfs"]\nprocess = false\nsmudge = false\nclean = false\nrequired\n',
  });
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`;
  const files = { '.gitattributes': '*.bin filter=lfs -text\n', 'a.bin': pointer };
  const library = createRepository(scratchFolder(sluice.folder), files);
  const repo = createRepository(scratchFolder(sluice.folder), { ...SHOP, ...files });
  git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', `../${basename(library)}`, 'lib');
  commit(repo);
  const { worktree } = await (await TestBoard.create(sluice, { repo })).cardInReview();

  for (const path of ['a.bin', 'lib/a.bin']) expect(readFileSync(join(worktree, path), 'utf8')).toBe(pointer);
  writeFiles(worktree, { 'b.bin': 'Whole.' });
  execFileSync('git', ['add', 'b.bin'], { cwd: worktree, env: sluice.env });
  expect(git(worktree, 'show', ':b.bin')).toBe('Whole.');
});

test('a card that moves a submodule needs a person', async () => {
  const board = await TestBoard.create(sluice);
  const library = createRepository(scratchFolder(sluice.folder), { 'check.sh': '' });
  commit(library, { 'check.sh': 'Stricter.' });
  git(board.repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'test/suite');
  commit(board.repo);
  const { id, worktree } = await board.cardBuilt();
  git(join(worktree, 'test/suite'), 'checkout', 'HEAD~1');
  commit(worktree);
  await must(board.builder.move(id, 'review'));

  const approval = (await board.person.gates(id)).at(-1);
  expect(approval).toMatchObject({ state: 'missing', message: expect.stringContaining('submodule test/suite') });
});

test('a review does not cover what a rewritten base adds to the change', async () => {
  const board = await TestBoard.create(sluice);
  commit(board.repo, { 'test/oops.js': '' });
  const { id } = await board.cardReviewed();
  git(board.repo, 'reset', '--hard', 'HEAD~1');

  expect(await board.reviewer.move(id, 'done')).toBeRefusedBy('review', 'stale');
});
