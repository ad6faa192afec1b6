import { once } from 'node:events';
import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keyBy, omit } from 'es-toolkit';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { BROKEN_CHANGE, commit, fitnessFile, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { ANYWHERE, APPROVAL } from '../support/sample.js';
import { writeFiles } from '../support/scratch.js';
import { CLI, Sluice } from '../support/sluice.js';

const SERVER_ENVIRONMENT = {
  AWS_SECRET_ACCESS_KEY: 'not-for-checks',
  PIP_INDEX_URL: 'https://user:not-for-checks@mirror.invalid',
  GOPROXY: 'https://mirror.invalid',
};

let sluice;
beforeAll(async () => (sluice = await Sluice.start(SERVER_ENVIRONMENT)));
afterAll(() => sluice.remove());

const boardChecking = (command, { via, ...metric } = {}) =>
  TestBoard.create(sluice, {
    via,
    files: { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command, ...metric }) },
  });

/** What follows it does not run on the base. */
const ON_THE_CHANGE = 'test -e src/discount.js || exit 0;';

const outcomesOf = async (id) =>
  (await sluice.owner.evidence(id)).filter(({ kind }) => kind === 'fitness').map(({ outcome }) => outcome);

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
    expect(pending).toMatchObject({
      outcome: 'pending',
      lane: 'dev',
      unmet: [
        { gate: 'fitness', state: 'running' },
        { gate: 'criteria', state: 'running' },
      ],
    });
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
    const second = await board.cardBuilt({ ...GOOD_CHANGE, 'test/other.js': '' });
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

test('a pass that follows a failure on the same files is shown as flaky, and needs a person', async () => {
  const marker = join(sluice.shared, 'ran-before');
  const board = await boardChecking(`test -e ${marker} || { touch ${marker}; false; }`);
  const { id } = await board.cardBuilt();
  await board.builder.move(id, 'review');
  await must(board.builder.move(id, 'review'));

  const gates = keyBy(await board.person.gates(id), ({ gate }) => gate);
  expect(gates.fitness).toMatchObject({ state: 'met', message: expect.stringContaining('Flaky') });
  expect(gates.approval).toMatchObject({ state: 'missing', message: expect.stringContaining('A check was flaky') });
});

test("evidence goes stale when the base branch's checks change, and not when its prose does", async () => {
  const board = await TestBoard.create(sluice);
  const { id } = await board.cardReviewed();
  const fitness = async () => (await board.person.get(id)).gates.find(({ gate }) => gate === 'fitness').state;

  commit(board.repo, { 'fitness/tests.md': `${SHOP['fitness/tests.md']}\n# Why we test\n` });
  expect(await fitness()).toBe('met');

  commit(board.repo, {
    'fitness/lint.md': fitnessFile({ name: 'lint', command: `${ON_THE_CHANGE} exit 1`, hard_gate: true }),
  });
  expect(await fitness()).toBe('stale');
  expect((await board.reviewer.move(id, 'done')).unmet).toMatchObject([
    { gate: 'fitness', state: 'failed', remedy: expect.stringContaining('Send the card back') },
  ]);
});

test("a check sees a clean checkout, none of the server's secrets, and a token that opens nothing", async () => {
  const board = await boardChecking(`ls -A; env; SLUICE_URL=${sluice.url} node ${CLI} board list; true`);
  const { id, worktree } = await board.cardBuilt();
  writeFiles(worktree, { '.sluice-artifacts/left.txt': '' });
  await must(board.builder.move(id, 'review'));

  const [{ detail }] = await sluice.owner.evidence(id);
  const [{ output }] = detail.dimensions[0].results;
  expect(output).toContain('package.json');
  expect(output).not.toContain('.sluice-artifacts');
  expect(output).toContain('GOPROXY=');
  expect(output).not.toContain('not-for-checks');
  expect(output).toContain('needs a valid token');
});

test('a check that hangs fails at its time-out, and its processes end', async () => {
  const latch = await Latch.create();
  const board = await boardChecking(`${ON_THE_CHANGE} ${latch.command} & ${latch.command}`, { timeout_seconds: 3 });
  const { id } = await board.cardBuilt();
  const answer = await board.builder.move(id, 'review');

  expect(answer).toBeRefusedBy('fitness', 'failed');
  expect(answer.unmet[0].output).toContain('Timed out after 3 s');
  await latch.deserted();
});

test('a check that prints 1 GB is ended, and fails', async () => {
  const board = await boardChecking(`${ON_THE_CHANGE} head -c 1000000000 /dev/zero`);
  const { id } = await board.cardBuilt();
  const answer = await board.builder.move(id, 'review');

  expect(answer).toBeRefusedBy('fitness', 'failed');
  expect(answer.unmet[0].output).toContain('Ended for printing more than');
  expect(answer.unmet[0].output.length).toBeLessThan(3000);
});

describe('failing closed', () => {
  test.each([
    ['has no checks', omit(SHOP, ['fitness/tests.md']), 'no metric was found'],
    ['has a broken fitness file', { ...SHOP, 'fitness/tests.md': fitnessFile({ name: 'x' }) }, 'fitness/tests.md:5:5'],
  ])('a base that %s leaves fitness missing', async (_, files, why) => {
    const board = await TestBoard.create(sluice, { files });
    const { id } = await board.cardBuilt(
      {
        ...GOOD_CHANGE,
        'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command: 'true' }),
      },
      ANYWHERE,
    );
    const answer = await board.builder.move(id, 'review');

    expect(answer).toBeRefusedBy('fitness', 'missing');
    expect(answer.unmet[0].message).toContain(why);
  });

  test("a checkout that cannot be made is the machine's fault, and uses up no attempt", async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    const checkouts = join(dirname(dirname(worktree)), 'checkouts');
    symlinkSync(join(sluice.folder, 'no/such/disk'), checkouts);
    for (let ask = 0; ask < 3; ask++) {
      const { unmet } = await board.builder.move(id, 'review');
      expect(unmet).toMatchObject([
        { gate: 'fitness', state: 'missing', message: expect.stringContaining('fault of the machine') },
        { gate: 'criteria', state: 'missing', message: expect.stringContaining('fault of the machine') },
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
    for (const gate of ['artifacts', 'review', 'committed', 'scope', 'fitness', 'criteria', 'approval'])
      expect(answer).toBeRefusedBy(gate, 'missing');
    expect((await board.reviewer.update(card.id, { review: APPROVAL })).error.code).toBe('unavailable');

    renameSync(`${sluice.folder}/aside`, path);
    expect(await board.reviewer.move(card.id, 'done')).toMatchObject({ outcome: 'moved' });
  });
});

test('a database that fails under a check is no finding, and the move goes through once it is back', async () => {
  const board = await TestBoard.create(sluice);
  const { id } = await board.cardBuilt();
  await sluice.sql('ALTER TABLE "CheckResult" RENAME TO "Away"');
  const moving = board.builder.move(id, 'review');
  const logged = async () => {
    while (!sluice.errors.includes('CheckResult')) await once(sluice.process.stderr, 'data');
  };
  await Promise.race([logged(), moving]);
  await sluice.sql('ALTER TABLE "Away" RENAME TO "CheckResult"');

  expect(await moving).toMatchObject({ outcome: 'moved' });
});
