import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { omit } from 'es-toolkit';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import {
  BROKEN_CHANGE,
  commit,
  createRepository,
  fitnessFile,
  git,
  GOOD_CHANGE,
  SHOP,
  UNIT_TESTS,
} from '../support/repository.js';
import { APPROVAL, DEFAULT_WORKFLOW, PLAN, REJECTION, REPORT } from '../support/sample.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { CLI, Sluice } from '../support/sluice.js';

let sluice, sshTrouble;
beforeAll(async () => {
  sluice = new Sluice({ AWS_SECRET_ACCESS_KEY: 'not-for-checks' });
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

const boardChecking = (command, { via, ...metric } = {}) =>
  TestBoard.create(sluice, {
    via,
    files: { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command, ...metric }) },
  });

const outcomesOf = async (id) => (await sluice.owner.evidence(id)).map(({ outcome }) => outcome);

describe('a move that waits for its checks', () => {
  let latch, board, card, pending;
  beforeEach(async () => {
    latch = await Latch.create();
    board = await boardChecking(latch.command);
    card = await board.cardBuilt();
    pending = await board.builder.move(card.id, 'review', { wait: false });
    await latch.reached();
  });

  test('is pending, is joined by a second ask, and then happens by itself', async () => {
    expect(pending).toMatchObject({ outcome: 'pending', lane: 'dev', unmet: [{ gate: 'fitness', state: 'running' }] });
    expect(await board.builder.move(card.id, 'review', { wait: false })).toEqual(pending);
    latch.open();

    expect(await board.builder.awaitMove(card.id, pending.requestId)).toMatchObject({
      outcome: 'moved',
      lane: 'review',
    });
    expect(latch.arrivals).toHaveLength(1);
    expect(await board.builder.move(card.id, 'review')).toMatchObject({ outcome: 'moved', lane: 'review' });
  });

  test('is cancelled by a new commit', async () => {
    commit(card.worktree, BROKEN_CHANGE);
    latch.open();

    const answer = await board.builder.awaitMove(card.id, pending.requestId);
    expect(answer).toMatchObject({ outcome: 'refused', lane: 'dev' });
    expect(answer.unmet[0].message).toContain('new commit');
  });

  test('is refused if the worktree got dirty meanwhile', async () => {
    writeFileSync(join(card.worktree, 'late.txt'), 'late');
    latch.open();

    expect(await board.builder.awaitMove(card.id, pending.requestId)).toBeRefusedBy('committed');
  });

  test.each([
    ['another move', () => board.person.move(card.id, 'todo', { reason: 'Rethink it.' })],
    ['a stop', () => board.person.steer('stop', card.id)],
  ])('is cancelled by %s, which ends the check and records nothing', async (_, cancel) => {
    await must(cancel());
    await latch.deserted();

    expect(await board.builder.awaitMove(card.id, pending.requestId)).toBeRefusedBy('transition');
    expect(await outcomesOf(card.id)).toEqual([]);
  });

  test("waits its turn behind another card's checks", async () => {
    const second = await board.cardBuilt();
    const { requestId } = await board.builder.move(second.id, 'review', { wait: false });
    await board.person.gates(second.id);
    expect(latch.arrivals).toHaveLength(1);
    latch.open();

    expect(await board.builder.awaitMove(second.id, requestId)).toMatchObject({ outcome: 'moved' });
    expect(latch.arrivals).toHaveLength(2);
  });
});

test('move_card answers pending within 20 seconds', async () => {
  const latch = await Latch.create();
  const board = await boardChecking(latch.command, { via: 'mcp' });
  const { id } = await board.cardBuilt();

  expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'pending', lane: 'dev' });
  latch.open();
  await sluice.until(id, (card) => card.lane === 'review');
}, 30_000);

test('a failed check is rerun once for a tree, and then only after a person retries the card', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt(BROKEN_CHANGE);
  for (let ask = 0; ask < 4; ask++) {
    expect(await board.builder.move(id, 'review')).toBeRefusedBy('fitness', 'failed');
    commit(worktree);
  }
  expect(await outcomesOf(id)).toEqual(['fail', 'fail']);
  expect((await board.builder.move(id, 'review')).unmet[0].remedy).toContain('failed twice');

  await must(board.person.steer('stop', id));
  await must(board.person.steer('retry', id));
  await must(board.builder.claim(id));
  await board.builder.move(id, 'review');
  expect(await outcomesOf(id)).toEqual(['fail', 'fail', 'fail']);

  commit(worktree, GOOD_CHANGE);
  expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
});

test('a pass that follows a failure on the same files is shown as flaky', async () => {
  const marker = join(sluice.folder, 'ran-before');
  const board = await boardChecking(`test -e ${marker} || { touch ${marker}; false; }`);
  const { id } = await board.cardBuilt();
  await board.builder.move(id, 'review');
  await must(board.builder.move(id, 'review'));

  const fitness = (await board.person.gates(id)).find(({ gate }) => gate === 'fitness');
  expect(fitness).toMatchObject({ state: 'met', message: expect.stringContaining('Flaky') });
});

test("evidence goes stale when the base branch's checks change, and not when its prose does", async () => {
  const board = await TestBoard.create(sluice);
  const { id } = await board.cardReviewed();
  const fitness = async () => (await board.person.get(id)).gates.find(({ gate }) => gate === 'fitness').state;

  commit(board.repo, { 'fitness/tests.md': `${SHOP['fitness/tests.md']}\n# Why we test\n` });
  expect(await fitness()).toBe('met');

  commit(board.repo, { 'fitness/lint.md': fitnessFile({ name: 'lint', command: 'exit 1', hard_gate: true }) });
  expect(await fitness()).toBe('stale');
  expect((await board.reviewer.move(id, 'done')).unmet).toMatchObject([
    { gate: 'fitness', state: 'failed', remedy: expect.stringContaining('Send the card back') },
  ]);
});

test("a check sees a clean checkout, none of the server's secrets, and a token that opens nothing", async () => {
  const board = await boardChecking(`pwd; env; SLUICE_HOME=${sluice.home} node ${CLI} board list; true`);
  const { id, worktree } = await board.cardBuilt();
  await must(board.builder.move(id, 'review'));

  const [{ detail }] = await sluice.owner.evidence(id);
  const [{ output }] = detail.dimensions[0].results;
  const [checkout] = output.split('\n');
  expect(checkout).not.toBe(worktree);
  expect(output).not.toContain('not-for-checks');
  expect(output).toContain('needs a valid token');
  expect(existsSync(checkout)).toBe(false);
});

test('a check that hangs fails at its time-out, and its processes end', async () => {
  const latch = await Latch.create();
  const board = await boardChecking(`${latch.command} & ${latch.command}`, { timeout_seconds: 3 });
  const { id } = await board.cardBuilt();
  const answer = await board.builder.move(id, 'review');

  expect(answer).toBeRefusedBy('fitness', 'failed');
  expect(answer.unmet[0].output).toContain('Timed out after 3 s');
  await latch.deserted();
});

test('a check that prints 100 MB, NULs included, is judged by its end', async () => {
  const board = await boardChecking('head -c 100000000 /dev/zero; echo the very end; false');
  const { id } = await board.cardBuilt();
  const { unmet } = await board.builder.move(id, 'review');

  expect(unmet[0].output).toContain('the very end');
  expect(unmet[0].output.length).toBeLessThan(3000);
});

describe('failing closed', () => {
  test.each([
    ['has no checks', omit(SHOP, ['fitness/tests.md']), 'no metric was found'],
    ['has a broken fitness file', { ...SHOP, 'fitness/tests.md': fitnessFile({ name: 'x' }) }, 'fitness/tests.md:5:5'],
  ])('a base that %s leaves fitness missing', async (_, files, why) => {
    const board = await TestBoard.create(sluice, { files });
    const { id } = await board.cardBuilt({
      ...GOOD_CHANGE,
      'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command: 'true' }),
    });
    const answer = await board.builder.move(id, 'review');

    expect(answer).toBeRefusedBy('fitness', 'missing');
    expect(answer.unmet[0].message).toContain(why);
  });

  test("a checkout that cannot be made is the machine's fault, and uses up no attempt", async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    const checkouts = join(dirname(dirname(worktree)), 'checkouts');
    writeFileSync(checkouts, 'A file in the way.');
    for (let ask = 0; ask < 3; ask++) {
      const { unmet } = await board.builder.move(id, 'review');
      expect(unmet).toMatchObject([
        { gate: 'fitness', state: 'missing', message: expect.stringContaining('fault of the machine') },
      ]);
    }

    rmSync(checkouts);
    expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
    expect(await outcomesOf(id)).toEqual(['fault', 'fault', 'fault', 'pass']);
  });

  test.each([
    ['the repository is gone', (board) => board.repo],
    ["the worktree's link to git is gone", (_, card) => join(card.worktree, '.git')],
  ])('when %s, no gate about the commit is met', async (_, pathOf) => {
    const board = await TestBoard.create(sluice);
    const card = await board.cardReviewed();
    const path = pathOf(board, card);
    renameSync(path, `${sluice.folder}/aside`);

    const answer = await board.reviewer.move(card.id, 'done');
    for (const gate of ['review', 'committed', 'fitness']) expect(answer).toBeRefusedBy(gate, 'missing');
    expect((await board.reviewer.update(card.id, { review: APPROVAL })).error.code).toBe('unavailable');

    renameSync(`${sluice.folder}/aside`, path);
    expect(await board.reviewer.move(card.id, 'done')).toMatchObject({ outcome: 'moved' });
  });
});

describe('the worktree', () => {
  test('must be on its own branch', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    git(worktree, 'checkout', '--detach');

    const { unmet } = await board.builder.move(id, 'review');
    expect(unmet[0]).toMatchObject({ gate: 'committed', message: expect.stringContaining('detached') });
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
  const { id, worktree } = await board.cardReviewed(REJECTION);
  await must(board.reviewer.move(id, 'todo', { reason: 'The plan missed a case.' }));
  commit(board.repo, { 'NEWS.md': 'The base moves meanwhile.\n' });
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { plan: PLAN }));
  await must(board.reviewer.move(id, 'dev'));
  commit(worktree, { 'src/limit.js': '// Committed before the claim.\n' });
  await must(board.builder.claim(id));
  await must(board.builder.move(id, 'review'));

  renameSync(board.repo, `${board.repo}-away`);
  expect((await board.reviewer.claim(id)).error.code).toBe('unavailable');
  renameSync(`${board.repo}-away`, board.repo);
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { review: APPROVAL }));
  expect(await board.reviewer.move(id, 'done')).toMatchObject({ outcome: 'moved' });
});

test('a card of a shallow repository gets through, and its proven commit can be fetched as the README says', async () => {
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
  expect((await board.builder.move(id, 'review')).unmet[0].message).toContain('Failing: new_check');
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

test('a lane after Done delivers the commit that went through the gates', async () => {
  const workflowYaml = DEFAULT_WORKFLOW.replace('  - id: blocked', '  - id: released\n  - id: blocked');
  const board = await TestBoard.create(sluice, { workflowYaml });
  const card = await board.cardReviewed();
  await must(board.reviewer.move(card.id, 'done'));
  commit(card.worktree, BROKEN_CHANGE);
  await must(board.person.move(card.id, 'released'));

  expect((await board.person.get(card.id)).delivery).toEqual({ state: 'ready', commit: card.commit });
});
