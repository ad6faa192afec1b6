import { join } from 'node:path';
import { omit } from 'es-toolkit';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { untilNoneNames } from '../support/processes.js';
import { BROKEN_CHANGE, commit, SHOP } from '../support/repository.js';
import { APPROVAL, REJECTION, STORY, workflowWithDevLimit } from '../support/sample.js';
import { build, DILIGENT, isFinished, move, needsPerson, READY, scene, update } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const boardWhere = (scenes, settings) => TestBoard.create(sluice, { script: [...scenes, ...DILIGENT], ...settings });
const runsOf = (card) => card.runs.map(({ specialist, state }) => `${specialist} ${state}`);
const promptsOf = async (run) =>
  (await sluice.owner.transcript(run.id)).filter(({ kind }) => kind === 'prompt').map(({ text }) => text);
const agentsLeft = (board) => untilNoneNames(join(sluice.folder, `${board.key.toLowerCase()}.yaml`));

test('ten rough cards at once all reach Done, three runs at a time, and no agent process is left', async () => {
  // They all have the same plan.
  const board = await boardWhere([], { settings: { scheduling: { avoid_overlaps: false } } });
  const ids = await Promise.all(Array.from({ length: 10 }, () => board.card()));
  const cards = await Promise.all(ids.map((id) => sluice.until(id, isFinished, 200)));

  for (const card of cards) {
    expect(card).toMatchObject({ attention: null, delivery: { state: 'ready' }, summary: expect.any(String) });
    expect(runsOf(card)).toEqual(
      ['backlog-refiner', 'todo-orchestrator', 'dev-executor', 'review-guard', 'done-reporter'].map(
        (id) => `${id} finished`,
      ),
    );
  }
  const [{ most }] = await sluice.sql(
    `SELECT max(running)::int AS most FROM (
       SELECT sum(CASE type WHEN 'run_started' THEN 1 ELSE -1 END) OVER (ORDER BY id) AS running FROM "Event"
       WHERE "cardId" = ANY($1) AND (type = 'run_started' OR type = 'moved' OR data->'sections'->>'summary' IS NOT NULL)
     ) AS timeline`,
    [ids],
  );
  expect(most).toBe(3);
  expect(await agentsLeft(board)).toEqual([]);
  expect(sluice.errors).toBe('');
}, 240_000);

test('a refusal goes back to the same session, with the failing output, and the mended card gets through', async () => {
  const board = await boardWhere([
    scene('dev', [...build(BROKEN_CHANGE), move('review')], [...build(), move('review')]),
  ]);
  const card = await sluice.until(await board.card(READY), isFinished);

  expect(runsOf(card)).toEqual(['dev-executor finished', 'review-guard finished', 'done-reporter finished']);
  const [brief, refusal] = await promptsOf(card.runs[0]);
  expect(brief).toContain('in lane dev');
  expect(refusal).toMatch(/fitness \(failed\)[^]*the discount is wrong/);
});

describe('ending the turn', () => {
  test('does not leave Backlog without a story: one reminder, and then a person', async () => {
    const board = await boardWhere([scene('backlog', [{ say: 'Done!' }], [{ say: 'Really done!' }])]);
    const card = await sluice.until(await board.card(), needsPerson);

    expect(card).toMatchObject({
      lane: 'backlog',
      attention: { reason: 'cap', message: expect.stringMatching(/story[^]*Really done!/) },
    });
    expect(card.history.filter(({ type }) => type === 'move_refused')).toHaveLength(2);
    expect(runsOf(card)).toEqual(['backlog-refiner gave_up']);
    expect(await agentsLeft(board)).toEqual([]);
  });

  test('with the work done and no move_card makes the server ask, through the gates', async () => {
    const board = await boardWhere([scene('dev', build()), scene('review', [update({ review: APPROVAL })])]);
    const id = await board.card(READY);
    await sluice.until(id, isFinished);

    const moves = (await sluice.owner.history(id)).filter(({ type }) => type === 'moved').map(({ text }) => text);
    expect(moves.at(-1)).toBe(
      'Sluice moved the card from review to done, through artifacts, review, committed, scope, fitness, criteria, approval.',
    );
  });

  test('with a question leaves the card waiting, and the answer is the next prompt', async () => {
    const asking = scene(
      'backlog',
      [{ say: 'Which is it?\n1. Per item\n2. Per order' }],
      [move('blocked', 'Thank you.')],
    );
    const board = await boardWhere([asking]);
    const id = await board.card();
    const waiting = await sluice.until(id, needsPerson);
    expect(waiting.attention).toEqual({ reason: 'question', message: 'Which is it?\n1. Per item\n2. Per order' });

    expect((await sluice.cli('card', 'answer', id, 'Per order.')).code).toBe(0);
    const card = await sluice.until(id, ({ attention }) => attention?.reason === 'blocked');
    await agentsLeft(board);
    expect((await promptsOf(card.runs[0]))[1]).toBe('Per order.');
    expect((await board.person.claim(id)).brief).toMatch(/Which is it\?[^]*: Per order\./);
    expect(card.attention).toEqual({
      reason: 'blocked',
      message: expect.stringMatching(/^backlog-refiner: Thank you./),
    });
  });
});

test('a reviewer who always rejects is stopped at the cap, which only a person resets', async () => {
  const board = await boardWhere([scene('review', [update({ review: REJECTION })])]);
  const id = await board.card(READY);
  const card = await sluice.until(id, needsPerson);

  expect(card).toMatchObject({
    lane: 'dev',
    attention: { reason: 'cap', message: expect.stringContaining('4 times') },
  });
  expect(card.runs).toHaveLength(8);
  expect((await promptsOf(card.runs[2]))[0]).toContain('A discount over 100% gives a negative price.');
  expect((await board.builder.steer('retry', id)).error.code).toBe('forbidden');
  expect((await board.builder.claim(id)).error.code).toBe('conflict');
  expect(await board.person.steer('retry', id)).toMatchObject({ attention: null, runs: { length: 9 } });
  await board.person.steer('stop', id);
});

test('a commit hook that fails, rewrites files or hangs keeps the card in Dev, and its words are shown', async () => {
  const hooked = (script) => [
    { write: 'test/hooks/pre-commit', text: `#!/bin/sh\n${script}\n` },
    { run: 'chmod +x test/hooks/*; git add --all; git -c core.hooksPath=test/hooks commit --message Hooked' },
    move('review'),
  ];
  const latch = await Latch.create();
  const [failing, rewriting] = [
    hooked('echo "Lint: $((1 + 2)) errors" >&2; exit 1'),
    hooked('echo // >> src/total.js'),
  ];
  const board = await boardWhere([
    scene('dev', [...build(), ...failing, ...rewriting, move('blocked', 'The hook.')]),
    scene('blocked'),
  ]);
  const supervision = { stall_minutes: 0.02, retries: 0 };
  const hanging = await boardWhere([scene('dev', hooked(`exec ${latch.command}`))], {
    settings: { supervision },
    ownProcess: true,
  });
  const [id, hung] = [await board.card(READY), await hanging.card(READY)];

  await sluice.until(id, needsPerson);
  const history = await sluice.owner.history(id);
  const refusals = history.filter(({ type }) => type === 'move_refused').map(({ text }) => text);
  expect(refusals).toEqual([
    expect.stringMatching(/committed: .*pre-commit/),
    expect.stringMatching(/committed: .*src\/total\.js/),
  ]);
  expect(JSON.stringify(await sluice.owner.transcript(`${id}.1`))).toContain('Lint: 3 errors');
  expect(await sluice.until(hung, needsPerson)).toMatchObject({ lane: 'dev', runs: [{ state: 'stalled' }] });
  await latch.deserted();
});

test('a card that is sent back never skips the specialist, who reads the reason', async () => {
  const board = await boardWhere([
    scene('dev', [move('backlog', 'AC2 contradicts the code.')]),
    scene('backlog', [update({ story: STORY }), move('blocked', 'Seen.')]),
  ]);
  const card = await sluice.until(await board.card(READY), needsPerson);
  await agentsLeft(board);

  expect(runsOf(card)).toEqual(['dev-executor finished', 'backlog-refiner finished', 'blocked-resolver finished']);
  expect((await promptsOf(card.runs[1]))[0]).toContain('AC2 contradicts the code.');
});

describe('a card that cannot go on says why', () => {
  const boardRunning = async (id, ...command) => {
    await sluice.cli('agent', 'add', id, '--', ...command);
    return TestBoard.create(sluice, { agent: id, settings: { supervision: { retries: 0 } } });
  };

  test.each([
    ['is not installed', ['no-such-agent'], 'no-such-agent did not start'],
    ['exits at once', ['sh', '-c', 'echo Please sign in >&2; exit 3'], /exit code 3[^]*Please sign in/],
  ])('when its agent %s', async (_, command, cause) => {
    const board = await boardRunning('broken', ...command);
    const card = await sluice.until(await board.card(), needsPerson);

    expect(card.attention).toEqual({ reason: 'run_failed', message: expect.stringMatching(cause) });
    expect(runsOf(card)).toEqual(['backlog-refiner failed_to_start']);
  });

  test('when the board has no agent, and it starts once there is one', async () => {
    const board = await TestBoard.create(sluice, { manual: false });
    const id = await board.card(READY);
    expect((await sluice.until(id, needsPerson)).attention.message).toContain(`sluice board set ${board.key} --agent`);

    await sluice.cli('board', 'set', board.key, '--agent', await board.addScriptedAgent(DILIGENT));
    await sluice.until(id, isFinished);
  });

  test('when the base has no checks. The agent is not blamed, and its work is not done twice', async () => {
    const board = await boardWhere([], { files: omit(SHOP, ['fitness/tests.md']) });
    const id = await board.card(READY);
    const waiting = await sluice.until(id, needsPerson);
    expect(waiting.attention).toEqual({ reason: 'base', message: expect.stringContaining('no usable checks') });

    commit(board.repo, SHOP);
    const card = await sluice.until(id, isFinished);
    expect(runsOf(card)).toEqual(['dev-executor paused', 'review-guard finished', 'done-reporter finished']);
  });

  test('when the next lane is full, and it goes on when there is room', async () => {
    const latch = await Latch.create();
    const dev = scene('dev', [{ run: latch.command }, move('blocked', 'Making room.')]);
    const board = await boardWhere([dev], { workflowYaml: workflowWithDevLimit(1) });
    await board.card(READY);
    await latch.reached();
    const id = await board.card(READY);
    expect(await sluice.until(id, needsPerson)).toMatchObject({ lane: 'todo', attention: { reason: 'wip' }, runs: [] });

    latch.open();
    await sluice.until(id, ({ lane }) => lane === 'blocked');
  });
});

test('queued runs start by priority, and say what they wait for', async () => {
  const latch = await Latch.create();
  const board = await boardWhere([scene('backlog', [{ run: latch.command }, move('blocked', 'Seen.')])], {
    maxRuns: 1,
  });
  await board.card();
  await latch.reached();
  const [low, urgent] = [await board.card({ priority: 'low' }), await board.card({ priority: 'urgent' })];
  for (const id of [low, urgent])
    await sluice.until(id, ({ activity }) => activity === 'backlog-refiner waits for a run slot');
  latch.open();

  await sluice.until(low, ({ runs }) => runs[0].state !== 'queued');
  expect((await board.person.get(urgent)).lane).toBe('blocked');
});

test('a card that is moved just as its agent starts stays moved', async () => {
  const board = await boardWhere([]);
  const id = await board.card();
  await sluice.until(id, ({ runs }) => runs[0]?.state === 'running');
  await must(board.person.move(id, 'blocked', { reason: 'Not yet.' }));

  expect(await agentsLeft(board)).toEqual([]);
  const card = await board.person.get(id);
  expect(card).toMatchObject({ lane: 'blocked', story: null });
  expect(runsOf(card)).toEqual(['backlog-refiner superseded']);
});

test('a manual board starts nothing and moves nothing, until it is made automatic', async () => {
  const [manual, automatic] = [
    await boardWhere([], { manual: true }),
    await boardWhere([scene('dev', [move('blocked', 'Seen.')])]),
  ];
  const id = await manual.card(READY);
  await sluice.until(await automatic.card(READY), needsPerson);

  expect(await manual.person.get(id)).toMatchObject({ lane: 'backlog', version: 1, runs: [], attention: null });

  await sluice.cli('board', 'set', manual.key, '--automatic');
  expect(runsOf(await sluice.until(id, isFinished))).toHaveLength(3);
});

test('a board that is made manual starts none of its queued runs', async () => {
  const latch = await Latch.create();
  const board = await boardWhere([scene('backlog', [{ run: latch.command }, move('blocked', 'Seen.')])], {
    maxRuns: 1,
  });
  await board.card();
  await latch.reached();
  const id = await board.card();
  await sluice.until(id, ({ runs }) => runs.length > 0);
  await sluice.cli('board', 'set', board.key, '--manual');
  latch.open();

  expect(runsOf(await sluice.until(id, ({ runs }) => runs[0].state !== 'queued'))).toEqual(['backlog-refiner stopped']);
});
