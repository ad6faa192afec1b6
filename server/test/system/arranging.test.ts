import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { git } from '../support/repository.js';
import { DEFAULT_WORKFLOW, STORY } from '../support/sample.js';
import { READY, scene } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';
import { mirrorOf, reclaim, rollBack } from '../support/worktrees.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const FOR_EVER = { pause: 3600 };
const isWorking = ({ runs }) => runs.at(-1)?.state === 'running';

const read = ({ key }, filter?) =>
  sluice.owner.request(
    `query ($key: String!, $filter: CardFilter) { board(key: $key) { paused labels queue
      lanes(filter: $filter) { id count total page { cards { id } } } } }`,
    { key, filter },
  );
const idsIn = ({ lanes }) => lanes.flatMap(({ page }) => page.cards.map(({ id }) => id));
const steerBoard = ({ person, key }, verb) =>
  must(person.request(`mutation { ${verb}Board(key: "${key}") { ... on Refusal { code message } } }`));

function watch({ key }, after?) {
  const messages = sluice.subscribe(
    `subscription ($key: String!, $after: String) { cardChanged(boardId: $key, after: $after) {
      cursor replays boardChanged change sameGates sameQueue sameMatches sameText movedFrom lines { type at by text }
      card { id lane version rank title priority labels assignee { id name } archived paused activity attention { reason message } } } }`,
    { key, after },
  );
  const take = async (count) => {
    const taken = [];
    while (taken.length < count) taken.push((await messages.next()).value.data.cardChanged);
    return taken;
  };
  return { take, end: () => messages.return() };
}

async function firstMessages(board, after, count = 1) {
  const watcher = watch(board, after);
  return watcher.take(count).finally(watcher.end);
}

test('cards keep the order that people give them, and a cursor outlives many drops into one gap', async () => {
  const board = await TestBoard.create(sluice);
  const { person, key } = board;
  const [a, b, c, d] = [await board.card(), await board.card(), await board.card(), await board.card({ story: STORY })];
  const page = (cursor) =>
    person.request(
      `query ($cursor: String) { cards(boardId: "${key}", lane: "backlog", first: 1, cursor: $cursor) { cards { id } nextCursor } }`,
      { cursor },
    );
  const { nextCursor } = await page(null);

  for (let n = 0; n < 80; n++) await must(person.move(n % 2 ? c : b, 'backlog', { after: a }));
  await must(person.move(d, 'backlog', { after: '' }));

  expect(idsIn(await read(board))).toEqual([d, a, c, b]);
  expect((await page(nextCursor)).cards).toEqual([{ id: c }]);
  expect(await person.history(b)).toHaveLength(1);

  await must(person.move(d, 'todo', { after: a }));
  expect(await person.move(b, 'backlog', { after: d })).toBeRefusedBy('transition');
  for (const wrong of [{ after: b }, { after: 'OTHER-1' }, { after: '\0' }, { after: a, position: 0 }]) {
    expect((await person.move(b, 'backlog', wrong)).error.code).toBe('invalid');
  }
});

test('filters narrow pages and counts, and search finds text in any script and letter case', async () => {
  const board = await TestBoard.create(sluice);
  const { person, key } = board;
  const cafe = await board.card({ title: 'CAFÉ menu (50%)', labels: ['ui', 'Küche'], priority: 'high' });
  const chinese = await board.card({ title: '结账页面', description: '支持折扣码 [a-z]\\d', labels: ['ui', 'ui'] });
  const gone = await board.card({ title: 'Old café', labels: ['old'] });
  await must(person.move(chinese, 'blocked', { reason: 'Wait.' }));
  await board.client('member', '评审员');
  const { assignee } = (await sluice.cli('card', 'assign', cafe, '评审员', '--json')).json;
  expect((await sluice.cli('card', 'archive', gone, '--json')).json).toMatchObject({ archived: true, moves: [] });

  const cases = [
    ...['café', 'cafe\u0301', 'KÜCHE', '(50%', cafe.toLowerCase(), '1'].map((query) => [{ query }, [cafe]]),
    ...['折扣', '[A-Z]\\D', '#2', '２'].map((query) => [{ query }, [chinese]]),
    ...['c.f', '_', '***=', "'"].map((query) => [{ query }, []]),
    [{}, [cafe, chinese]],
    [{ labels: ['ui', 'Küche'] }, [cafe]],
    [{ assignee: assignee.id }, [cafe]],
    [{ assignee: 'nobody' }, [chinese]],
    [{ priorities: ['urgent', 'high'] }, [cafe]],
    [{ needsPerson: true }, [chinese]],
    [{ ids: [chinese, gone], labels: ['ui'] }, [chinese]],
    [{ archived: true, query: 'É' }, [gone]],
  ];
  for (const [filter, ids] of cases) {
    const found = await read(board, filter);
    const count = found.lanes.reduce((sum, lane) => sum + lane.count, 0);
    expect([filter, idsIn(found), count]).toEqual([filter, ids, ids.length]);
  }
  expect((await read(board)).labels).toEqual(['ui', 'Küche']);
  expect((await read(board, { priorities: ['soon'] })).error.message).toContain('"soon" is no priority');
  const listed = await sluice.cli(
    'card',
    'list',
    key,
    '--assignee',
    '评审员',
    '--label',
    'ui',
    '--priority',
    'high',
    '--json',
  );
  expect(listed.json).toMatchObject([{ id: cafe, assignee: { name: '评审员' } }]);
});

test('counts stay exact while cards cross each other, and of rivals for the last place one wins', async () => {
  const workflowYaml = DEFAULT_WORKFLOW.replace('name: Dev', 'name: Dev\n    wip_limit: 1');
  const board = await TestBoard.create(sluice, { workflowYaml });
  const { person } = board;
  const ids = [];
  for (let n = 0; n < 6; n++) {
    // These all count in one shard.
    await sluice.sql('UPDATE "Board" SET "lastCardNumber" = $2 WHERE key = $1', [board.key, n * 64]);
    ids.push(await board.card(READY));
  }
  const shuttle = async (id, first) => {
    for (let n = first; n < 9; n++) await must(person.move(id, n % 2 ? 'backlog' : 'todo', { reason: 'Again.' }));
  };
  await Promise.all(ids.map((id, index) => shuttle(id, index % 2)));
  for (const id of ids.slice(0, 3)) {
    await must(person.move(id, 'dev'));
    await must(person.steer('archive', id));
  }

  await Promise.all(ids.map((id, index) => (index < 3 ? person.steer('restore', id) : person.move(id, 'dev'))));

  const { lanes } = await read(board);
  expect(lanes.map(({ count }) => count)).toEqual(lanes.map(({ page }) => page.cards.length));
  expect(lanes.find(({ id }) => id === 'dev').total).toBe(1);
});

test("strips say what a card's own gates say, and one broken worktree spoils no other", async () => {
  const board = await TestBoard.create(sluice);
  const [built, broken, rough] = [await board.cardBuilt(), await board.cardInDev(), await board.card()];
  rmSync(join(broken.worktree, '../../work.git/refs/heads/sluice', broken.id));
  const strips = (ids) =>
    board.person.request(
      'query ($ids: [String!]!) { gateStrips(cardIds: $ids) { cardId gates { gate state } moves { to } } }',
      { ids },
    );

  const found = await strips([rough, broken.id, `${board.key}-99`, built.id]);

  expect(found.map(({ cardId }) => cardId)).toEqual([rough, broken.id, built.id]);
  for (const { cardId, gates } of found) expect((await board.person.get(cardId)).gates).toMatchObject(gates);
  expect(found.map(({ gates }) => gates[0].state === 'met')).toEqual([false, false, true]);
  expect((await strips(Array(101).fill(rough))).error.code).toBe('invalid');
  expect((await strips([rough, 'OTHER-1'])).error.code).toBe('forbidden');
});

test('a card is archived while its agent writes: the process ends before the folder goes', async () => {
  const latch = await Latch.create();
  const writes = {
    run: `echo Unsaved. > draft.txt; (while :; do mkdir -p "$PWD/src"; date > "$PWD/src/tick"; sleep 0.02; done) & ${latch.command}`,
  };
  const board = await TestBoard.create(sluice, { script: [scene('dev', [writes])] });
  const id = await board.card(READY);
  await latch.reached();
  const worktrees = () => sluice.owner.request(`{ worktrees(boardId: "${board.key}") { path } }`);
  const [{ path }] = await worktrees();

  const archived = await must(board.person.steer('archive', id));

  expect(archived).toMatchObject({ attention: null, activity: 'Archived', runs: [{ state: 'stopped' }] });
  await sluice.until(id, ({ history }) => history.at(-1).type === 'worktree_reclaimed', 30);
  expect(latch.arrivals[0].closed).toBe(true);
  await must(reclaim(board.person, board.key));
  const { savedWork } = await sluice.owner.request(`{ card(cardId: "${id}") { savedWork } }`);
  expect(git(mirrorOf(path), 'show', `${savedWork}:draft.txt`)).toBe('Unsaved.');

  const { person, builder } = board;
  const tries = [
    person.update(id, { comment: 'Hello.' }),
    person.move(id, 'todo', { reason: 'Back.' }),
    builder.claim(id),
    rollBack(person, id, 1),
  ];
  for (const { error } of await Promise.all(tries)) expect(error.message).toContain('is archived');
  expect(existsSync(path)).toBe(false);

  await must(person.steer('restore', id));
  await latch.reached(2);
  expect(existsSync(join(path, 'draft.txt'))).toBe(true);
  await must(person.steer('stop', id));
});

test('a watcher that comes back gets just what it missed, in small events, unless it is too far behind', async () => {
  const board = await TestBoard.create(sluice);
  const { person } = board;
  const [greeting] = await firstMessages(board);
  const id = await board.card({ story: STORY });
  await must(person.move(id, 'todo'));
  await must(person.update(id, { description: 'Long. '.repeat(10_000), comment: '很长。'.repeat(6000) }));
  await must(person.steer('archive', id));
  await steerBoard(board, 'pause');

  const watcher = watch(board, greeting.cursor);
  const missed = await watcher.take(6);
  await must(person.steer('restore', id));
  const [live] = await watcher.take(1).finally(watcher.end);

  expect(greeting.replays).toBe(false);
  expect(await person.request(`{ board(key: "${board.key}") { cursor } }`)).toEqual({ cursor: live.cursor });
  expect([...missed, live]).toMatchObject([
    { replays: true, cursor: greeting.cursor, card: null },
    { change: 'created' },
    {
      change: 'moved',
      sameGates: false,
      sameMatches: false,
      sameText: true,
      movedFrom: 'backlog',
      card: { lane: 'todo' },
    },
    { change: 'changed', sameGates: true, sameQueue: true, sameMatches: true, sameText: false },
    { change: 'archived' },
    { boardChanged: true, card: null },
    { change: 'restored' },
  ]);
  expect(Buffer.byteLength(JSON.stringify(missed[3]))).toBeLessThan(1500);

  const pauses = Array.from(
    { length: 50 },
    (_, n) => `c${n}: ${n % 2 ? 'pause' : 'resume'}Board(key: "${board.key}") { __typename }`,
  );
  for (let n = 0; n < 10; n++) await must(person.request(`mutation { ${pauses.join(' ')} }`));
  expect(await firstMessages(board, live.cursor)).toMatchObject([{ replays: true }]);
  for (const cursor of [missed[5].cursor, 'nonsense'])
    expect(await firstMessages(board, cursor)).toMatchObject([{ replays: false }]);
});

test("an edit of a section brings the card's new gates along", async () => {
  const board = await TestBoard.create(sluice);
  const id = await board.card();
  const messages = sluice.subscribe(
    `subscription { cardChanged(boardId: "${board.key}") { strip { gates { gate state } } } }`,
  );
  const next = async () => (await messages.next()).value.data.cardChanged.strip;
  await next();

  await must(board.person.update(id, { title: 'Renamed' }));
  await must(board.person.update(id, { story: STORY }));

  expect([await next(), await next()]).toEqual([null, { gates: [{ gate: 'story', state: 'met' }] }]);
  await messages.return();
});

test('watchers are told to load again when a save fails, since it may have been committed', async () => {
  const board = await TestBoard.create(sluice);
  const id = await board.card();
  const [{ cursor }] = await firstMessages(board);

  await sluice.sql(`ALTER TABLE "Card" ADD CONSTRAINT doomed CHECK (title <> 'Doomed')`);
  expect(await board.person.update(id, { title: 'Doomed' })).toHaveProperty('error');
  await sluice.sql('ALTER TABLE "Card" DROP CONSTRAINT doomed');

  expect(await firstMessages(board, cursor, 2)).toMatchObject([{ replays: true }, { boardChanged: true }]);
});

test('a paused board stays paused over a restart, and then starts its cards in the order of its queue', async () => {
  const script = [scene('backlog', [FOR_EVER]), scene('dev', [FOR_EVER])];
  const board = await TestBoard.create(sluice, { script, maxRuns: 1 });
  const { key, person } = board;
  const first = await board.card();
  await sluice.until(first, isWorking);
  const [lower, higher, urgent, further] = [
    await board.card(),
    await board.card(),
    await board.card({ priority: 'urgent' }),
    await board.card(READY),
  ];
  for (const id of [lower, higher, urgent, further]) await sluice.until(id, ({ runs }) => runs.length > 0);
  await must(person.move(higher, 'backlog', { after: first }));
  expect((await read(board)).queue).toEqual([urgent, further, higher, lower]);

  expect((await sluice.cli('board', 'pause', key, '--json')).json.paused).toBe(true);
  expect(await must(person.steer('pause', first))).toMatchObject({
    activity: 'Paused by member',
    runs: [{ state: 'paused' }],
  });
  const late = await board.card(READY);
  const [{ cursor }] = await firstMessages(board);
  await sluice.stop();
  await sluice.up();
  board.person = await board.client('member', 'teammate');

  expect(await firstMessages(board, cursor)).toMatchObject([{ replays: false }]);
  expect(await read(board)).toMatchObject({ paused: true, queue: [urgent, further, higher, lower] });
  for (const id of [urgent, late])
    expect((await sluice.owner.get(id)).activity).toBe('Waiting for the board to be resumed');

  await steerBoard(board, 'resume');
  for (const id of [urgent, further]) {
    await sluice.until(id, isWorking, 20);
    await must(board.person.steer('pause', id));
  }
  await sluice.until(late, ({ lane }) => lane === 'dev', 20);
  expect((await must(board.person.steer('resume', first))).runs).toMatchObject([
    { state: 'paused' },
    { state: 'queued' },
  ]);
});
