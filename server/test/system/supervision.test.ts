import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { McpClient } from '../support/clients.js';
import { Latch } from '../support/latch.js';
import { untilNoneNames } from '../support/processes.js';
import { SHOP } from '../support/repository.js';
import { STORY } from '../support/sample.js';
import { build, DILIGENT, isFinished, move, needsPerson, READY, scene, update } from '../support/scenes.js';
import { ROOT } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const AT_ONCE = { retry_seconds: 0 };
const OWN_PROCESS = { ownProcess: true };
const FOR_EVER = { pause: 3600 };

const boardWhere = (scenes, settings = {}, more = {}) =>
  TestBoard.create(sluice, { script: [...scenes, ...DILIGENT], settings, ...more });
const statesOf = (card) => card.runs.map(({ state }) => state);
const promptsOf = async (run) =>
  (await sluice.owner.transcript(run.id)).filter(({ kind }) => kind === 'prompt').map(({ text }) => text);
const scriptOf = (board) => join(sluice.folder, `${board.key.toLowerCase()}.yaml`);
const agentsLeft = (board) => untilNoneNames(scriptOf(board));

/** The first run on a card takes these steps, and later ones do not. */
const firstTime = (...steps) => ({ if: 'mkdir "$(git rev-parse --git-dir)/been-here"', steps });

const loseLease = (id) =>
  sluice.sql(`UPDATE "Run" SET "leaseUntil" = now() - interval '1 s' WHERE id = $1`, [`${id}.1`]);

describe('a stuck run', () => {
  test('that dies mid-turn is resumed, with what it said and wrote', async () => {
    const dies = firstTime({ say: 'Starting.' }, { write: 'test/half.txt', text: 'half' }, { run: 'kill -9 $PPID' });
    const board = await boardWhere([scene('dev', [dies, ...build(), move('review')])], {}, OWN_PROCESS);
    const card = await sluice.until(await board.card(READY), isFinished);

    expect(statesOf(card)).toEqual(['crashed', 'finished', 'finished', 'finished']);
    expect(await sluice.owner.transcript(card.runs[0].id)).toContainEqual(
      expect.objectContaining({ text: 'Starting.\n\n' }),
    );
    expect((await promptsOf(card.runs[1]))[0]).toMatch(/^Your work on this card was cut short[^]*in lane dev/);
    const { worktree } = await board.person.claim(card.id);
    expect(readFileSync(join(worktree, 'test/half.txt'), 'utf8')).toBe('half');
  });

  test('that then fails at every start asks for a person, with the cause, and a retry works', async () => {
    const board = await boardWhere([], { supervision: AT_ONCE }, { manual: true });
    await sluice.cli('agent', 'add', 'broken', '--', 'sh', '-c', 'echo Out of order >&2; exit 3');
    await sluice.cli('board', 'set', board.key, '--agent', 'broken', '--automatic');
    const card = await sluice.until(await board.card(READY), needsPerson);

    expect(statesOf(card)).toEqual(Array(4).fill('failed_to_start'));
    expect(card.attention.message).toMatch(/^After 4 attempts[^]*Out of order/);
    await sluice.cli('board', 'set', board.key, '--agent', board.key);
    await must(board.person.steer('retry', card.id));
    await sluice.until(card.id, isFinished);
  });

  test('that stays alive and silent is ended and retried, up to the cap', async () => {
    const supervision = { ...AT_ONCE, stall_minutes: 0.01, retries: 1 };
    const board = await boardWhere([scene('backlog', [FOR_EVER])], { supervision }, OWN_PROCESS);
    const card = await sluice.until(await board.card(), needsPerson);

    expect(statesOf(card)).toEqual(['stalled', 'stalled']);
    expect(card.attention).toMatchObject({ reason: 'run_failed', message: expect.stringContaining('no sign of work') });
    expect(await agentsLeft(board)).toEqual([]);
  });

  test('is not one that waits for a person', async () => {
    const scenes = [{ ...scene('backlog', [{ run: 'touch asked', ask: true }, FOR_EVER]), title: 'Asks' }];
    const board = await boardWhere([...scenes, scene('backlog', [FOR_EVER])], {
      supervision: { stall_minutes: 0.05, retries: 0 },
      permissions: { ask: ['run touch'] },
    });
    const asking = await board.card({ title: 'Asks' });
    await sluice.until(asking, ({ question }) => question);

    // It began later, so its stall shows that the limit has passed for both.
    expect(statesOf(await sluice.until(await board.card(), needsPerson))).toEqual(['stalled']);
    expect(statesOf(await board.person.get(asking))).toEqual(['running']);
    await must(board.person.steer('stop', asking));
  });

  test('that makes the same calls again and again is ended', async () => {
    const circle = Array(20)
      .fill([{ run: 'git status' }, { call: 'check_gates' }])
      .flat();
    const board = await boardWhere([scene('backlog', [...circle, FOR_EVER])], { supervision: { retries: 0 } });
    const card = await sluice.until(await board.card(), needsPerson);

    expect(statesOf(card)).toEqual(['looping']);
    expect(card.attention.message).toContain('10 times');
  });

  test('that is turned away for its lost lease is not taken for signed out', async () => {
    const latch = await Latch.create();
    const refused = firstTime({ run: latch.command }, { fail: 'HTTP 401: unauthenticated' });
    const board = await boardWhere([scene('backlog', [refused, { say: 'Shall I go on?' }])]);
    const id = await board.card();
    await latch.reached();

    await loseLease(id);
    latch.open();

    expect(statesOf(await sluice.until(id, needsPerson))).toEqual(['lease_lost', 'running']);
    await must(board.person.steer('stop', id));
  });

  test('whose worker stops renewing its lease loses the card, and its late write is refused', async () => {
    const latch = await Latch.create();
    const tokenFile = 'test/token';
    const hangs = firstTime({ run: `echo $SLUICE_TOKEN > ${tokenFile}` }, { run: latch.command });
    const board = await boardWhere([scene('backlog', [hangs, { say: 'Shall I go on?' }])]);
    const id = await board.card();
    await latch.reached();
    const [{ folder }] = await sluice.sql('SELECT folder FROM "Board" WHERE key = $1', [board.key]);
    const token = readFileSync(join(sluice.home, 'repos', folder, 'worktrees', id, tokenFile), 'utf8').trim();
    const run = new McpClient(sluice.url, token);
    await must(run.update(id, { comment: 'In time.' }));

    await loseLease(id);

    expect((await run.update(id, { story: STORY })).error.code).toBe('unauthenticated');
    expect(statesOf(await sluice.until(id, needsPerson))).toEqual(['lease_lost', 'running']);
    await latch.deserted();
    await must(board.person.steer('stop', id));
  });
});

describe('a usage limit', () => {
  const limited = (wait) => ({
    ...scene('dev', [firstTime({ fail: `Usage limit reached. Try again in ${wait}.` }), ...build()]),
    title: 'Hits it',
  });

  test('pauses the agent for every card, uses up no attempt, and ends by itself', async () => {
    const board = await boardWhere([limited('8s')], { supervision: { retries: 0 } });
    const first = await board.card({ ...READY, title: 'Hits it' });
    expect((await sluice.until(first, needsPerson)).attention.reason).toBe('usage_limit');
    const second = await board.card(READY);
    expect(await sluice.until(second, needsPerson)).toMatchObject({
      attention: { reason: 'usage_limit' },
      runs: [{ state: 'queued' }],
    });

    expect(statesOf(await sluice.until(first, isFinished))).toEqual([
      'usage_limit',
      'finished',
      'finished',
      'finished',
    ]);
    await sluice.until(second, isFinished);
  });

  test("is lifted for every card by a person's retry of one", async () => {
    const board = await boardWhere([limited('5h')]);
    const first = await board.card({ ...READY, title: 'Hits it' });
    await sluice.until(first, needsPerson);
    const second = await board.card(READY);
    await sluice.until(second, needsPerson);

    await must(board.person.steer('retry', first));
    await sluice.until(second, isFinished);
  });

  test('sends the card to a fallback, even one that is named meanwhile', async () => {
    const board = await boardWhere([limited('5h')]);
    const spare = (await boardWhere([])).key.toLowerCase();
    const id = await board.card({ ...READY, title: 'Hits it' });
    await sluice.until(id, needsPerson);

    expect((await sluice.cli('board', 'set', board.key, `fallback=${spare}`)).code).toBe(0);
    const { runs } = await sluice.until(id, isFinished);
    expect(runs.map(({ agent }) => agent)).toEqual([board.key.toLowerCase(), spare, spare, spare]);
  });
});

describe('a budget', () => {
  test('in tokens stops a turn of unknown cost, which is never shown as 0', async () => {
    const spends = scene('backlog', [
      { spend: { tokens: 600 } },
      { run: 'true' },
      { spend: { tokens: 700 } },
      FOR_EVER,
    ]);
    const board = await boardWhere([spends], { budgets: { run: { tokens: 1000 } } });
    const id = await board.card();
    await sluice.until(id, needsPerson);
    await board.person.claim(id);

    const card = await board.person.get(id);
    expect(card.runs[0]).toMatchObject({ state: 'over_budget', usage: { tokens: 1300, usd: null } });
    expect((await sluice.cli('card', 'show', id)).stdout).toContain('1,300 tokens, cost unknown');
    expect((await sluice.cli('usage', board.key, '--json')).json).toMatchObject([{ tokens: 1300, usd: null }]);
  });

  test('in time stops a run that keeps talking', async () => {
    const chatter = Array(1000)
      .fill([{ say: 'Nearly there.' }, { pause: 0.1 }])
      .flat();
    const board = await boardWhere([scene('backlog', chatter)], {
      specialists: { 'backlog-refiner': { budget: { minutes: 0.01 } } },
    });
    const card = await sluice.until(await board.card(), needsPerson);

    expect(card).toMatchObject({ attention: { reason: 'budget' }, runs: [{ state: 'timed_out' }] });
    expect(await agentsLeft(board)).toEqual([]);
  });

  const costly = DILIGENT.map(({ lane, turns: [steps] }) => scene(lane, [{ spend: { tokens: 10, usd: 1 } }, ...steps]));

  test("for a card counts all its runs, and a person's retry gives as much again", async () => {
    const board = await boardWhere(costly, { budgets: { card: { usd: 2.5 } } });
    const id = await board.card();
    const card = await sluice.until(id, needsPerson);
    expect(card.attention).toMatchObject({ reason: 'budget', message: expect.stringContaining('$3.00') });
    expect(card.usage.usd).toBe(3);

    await sluice.cli('board', 'set', board.key, 'budgets.card.usd=3.5');
    await must(board.person.steer('retry', id));
    await sluice.until(id, isFinished);
  });

  test("for the board's day holds every card, until it is raised", async () => {
    const board = await boardWhere(
      [scene('backlog', [firstTime({ spend: { tokens: 10, usd: 5 } }, FOR_EVER), update({ story: STORY })])],
      {
        budgets: { day: { usd: 4 } },
      },
    );
    const first = await board.card();
    expect(statesOf(await sluice.until(first, needsPerson))).toEqual(['over_budget', 'queued']);
    const second = await board.card(READY);
    expect((await sluice.until(second, needsPerson)).attention.reason).toBe('day_budget');

    await sluice.cli('board', 'set', board.key, 'budgets.day.usd=100');
    for (const id of [first, second]) await sluice.until(id, isFinished);
  });
});

test.each([
  ['a command', (latch) => ({ run: latch.command })],
  ['a permission request', (latch) => ({ run: `${latch.command} > /etc/never`, ask: true })],
])("a person's message cuts %s short, and is the session's next prompt", async (what, step) => {
  const latch = await Latch.create();
  const board = await boardWhere([scene('backlog', [step(latch)], [update({ story: STORY }), move('todo')])]);
  const id = await board.card();
  await (what === 'a command' ? latch.reached() : sluice.until(id, ({ question }) => question));

  expect((await sluice.cli('card', 'message', id, 'Count in cents.')).code).toBe(0);
  const card = await sluice.until(id, isFinished);
  const [brief, next] = await promptsOf(card.runs[0]);
  expect(next).toContain(`${brief}\n\nowner says: Count in cents.`);
  expect((await promptsOf(card.runs[1]))[0]).toContain('Count in cents.');
});

test('a message that comes while the agent starts goes with its first prompt', async () => {
  const latch = await Latch.create();
  const board = await boardWhere([]);
  const scripted = [process.execPath, join(ROOT, 'server/dist/agent/scripted/main.js'), scriptOf(board)];
  const slowly = ['sh', '-c', `${latch.command} </dev/null >&2; exec "$@"`, 'sh', ...scripted];
  await sluice.cli('agent', 'add', board.key.toLowerCase(), '--', ...slowly);
  const id = await board.card();
  await latch.reached();

  await sluice.cli('card', 'message', id, 'Count in cents.');
  latch.open();

  const { runs } = await sluice.until(id, isFinished);
  expect(await promptsOf(runs[0])).toEqual([expect.stringMatching(/^# Backlog[^]*owner says: Count in cents/)]);
});

test('a message withdraws a permission request that has outlived its turn', async () => {
  const agent = `
    const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
    const toolCall = { toolCallId: 'c', kind: 'execute', rawInput: { command: 'touch asked' } };
    let turns = 0;
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (method === 'initialize' || method === 'session/new') send({ id, result: { protocolVersion: 1, sessionId: 's' } });
      if (method !== 'session/prompt' || turns++ > 0) return;
      send({ id: 'ask', method: 'session/request_permission', params: { sessionId: 's', toolCall, options: [] } });
      require('net').connect(process.argv[1], '127.0.0.1').resume().on('close', () => {
        send({ id, result: { stopReason: 'end_turn' } });
      });
    });`;
  const latch = await Latch.create();
  await sluice.cli('agent', 'add', 'hasty', '--', process.execPath, '-e', agent, `${latch.server.address().port}`);
  const board = await TestBoard.create(sluice, { agent: 'hasty', settings: { permissions: { ask: ['run touch'] } } });
  const id = await board.card();
  await sluice.until(id, ({ question }) => question);
  latch.open();
  await latch.deserted();

  await sluice.cli('card', 'message', id, 'Leave that.');

  await sluice.until(id, ({ question }) => !question, 20);
  await must(board.person.steer('stop', id));
});

test('the blocked-resolver reads why the card was blocked, and routes it', async () => {
  const board = await boardWhere([
    scene('dev', [firstTime(move('blocked', 'The plan names no test file.')), ...build(), move('review')]),
    scene('blocked', [move('todo', 'Add the test file to the plan.')]),
  ]);
  const card = await sluice.until(await board.card(READY), isFinished);

  expect(card.runs.map(({ specialist }) => specialist).slice(0, 4)).toEqual([
    'dev-executor',
    'blocked-resolver',
    'todo-orchestrator',
    'dev-executor',
  ]);
  expect((await promptsOf(card.runs[1]))[0]).toContain('The plan names no test file.');
  expect((await promptsOf(card.runs[2]))[0]).toContain('Add the test file to the plan.');
});

test('an agent that is a file of the repository finds it there', async () => {
  const files = { ...SHOP, 'tools/agent.sh': 'exec "$@"' };
  const board = await boardWhere([], { supervision: { retries: 0 } }, { files });
  const scripted = [process.execPath, join(ROOT, 'server/dist/agent/scripted/main.js'), scriptOf(board)];
  await sluice.cli('agent', 'add', board.key.toLowerCase(), '--', 'sh', 'tools/agent.sh', ...scripted);

  const card = await sluice.until(await board.card(READY), (now) => now.attention || now.lane === 'review');
  expect(card.attention).toBeNull();
  await sluice.until(card.id, isFinished);
});

test('100,000 chunks are kept whole, in few writes, and the agent that sent them can move its card', async () => {
  const steps = [{ stream: 'ab ', times: 100_000 }, update({ story: STORY }), move('todo')];
  // The troupe's relay buffers megabytes that no pipe would, and drops them when the run ends.
  const board = await boardWhere([scene('backlog', steps)], {}, OWN_PROCESS);
  const id = await board.card();
  await sluice.until(id, isFinished);

  const [{ rows, length }] = await sluice.sql(
    `SELECT count(*)::int AS rows, sum(length(data->>'text'))::int AS length FROM "TranscriptEntry"
     WHERE "runId" = $1 AND data->>'kind' = 'message'`,
    [`${id}.1`],
  );
  expect(length).toBe(300_000);
  expect(rows).toBeLessThan(1000);
});

test('settings that are wrong are refused with their place, and change nothing', async () => {
  const board = await boardWhere([], { model: 'kept' }, { manual: true });
  const refusalOf = async (...args) =>
    (await sluice.cli('board', 'set', board.key, '--json', ...args)).json.error.message;

  expect(await refusalOf('budgets.day.usd=lots')).toContain('budgets.day.usd must be a number');
  expect(await refusalOf('specialists.reviewer.model=x')).toContain('review-guard');
  expect(await refusalOf('fallback=nobody')).toContain('There is no agent "nobody"');
  expect(await refusalOf('--settings-file', '-', { input: '\uFEFFmodel: x\r\nbudget: 1\r\n' })).toContain(
    '-:2:1: budget is not allowed',
  );
  expect((await sluice.cli('board', 'show', board.key, '--json')).json.settings).toEqual({ model: 'kept' });
  expect((await sluice.cli('board', 'set', board.key, 'model=', '--json')).json.settings).toEqual({});
});

test('a model goes with the agent that it was chosen for', async () => {
  const specialists = { 'dev-executor': { model: 'small' }, 'review-guard': { agent: 'qwen', model: 'own' } };
  const board = await boardWhere([], { model: 'large', mode: 'plan', specialists }, { manual: true });

  const { json } = await sluice.cli('board', 'set', board.key, '--agent', 'gemini', 'mode=plan', '--json');

  expect(json.settings).toEqual({ mode: 'plan', specialists: { ...specialists, 'dev-executor': {} } });
});

test('a queued card whose text Postgres cannot parse as JSON does not stop the reconciler', async () => {
  const latch = await Latch.create();
  const busy = await boardWhere([scene('backlog', [{ run: latch.command }])], {}, { maxRuns: 1 });
  const first = await busy.card();
  await latch.reached();
  const queued = await busy.card();
  await must(busy.person.move(queued, 'blocked', { reason: 'Wait.' }));
  await must(busy.person.move(queued, 'backlog', { reason: 'NUL \0' }));

  // Only the reconciler sets the cards of a board going when it is made automatic.
  const other = await boardWhere([], {}, { manual: true });
  const id = await other.card(READY);
  await sluice.cli('board', 'set', other.key, '--automatic');

  expect((await sluice.until(id, isFinished, 20)).lane).toBe('done');
  for (const card of [queued, first]) await must(busy.person.steer('stop', card));
});
