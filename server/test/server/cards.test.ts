import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { McpClient } from '../support/clients.js';
import { STORY } from '../support/sample.js';
import { ROOT } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const idsOf = ({ cards }) => cards.map(({ id }) => id);

describe.each(['mcp', 'graphql'])('through %s', (via) => {
  let board;
  beforeEach(async () => (board = await TestBoard.create(sluice, { via })));

  test('cards made at once get their own numbers, and are all found, page by page', async () => {
    const ids = await Promise.all(Array.from({ length: 60 }, () => board.card()));

    for (const lane of [undefined, 'backlog']) {
      const first = await board.person.search(board.key.toLowerCase(), { lane });
      const second = await board.person.search(board.key, { lane, cursor: first.nextCursor });
      expect([first.cards.length, second.nextCursor]).toEqual([50, null]);
      expect([...idsOf(first), ...idsOf(second)].sort()).toEqual([...new Set(ids)].sort());
    }
  });

  test('a query is text, not a pattern', async () => {
    const id = await board.card({ title: "Take 10% off o'clock_sales" });
    await board.card({ title: 'Take 100 off oXclockXsales' });

    for (const query of ['10% OFF', "o'clock", 'k_s'])
      expect(idsOf(await board.person.search(board.key, { query }))).toEqual([id]);
  });

  test('a move puts the card at the position that it names', async () => {
    const [a, b, c, d] = await Promise.all(Array.from({ length: 4 }, () => board.card({ story: STORY })));
    for (const [id, position] of [[a], [b, 0], [c, 1], [d, 99]])
      await must(board.person.move(id, 'todo', { position }));

    expect(idsOf(await board.person.search(board.key, { lane: 'todo' }))).toEqual([b, c, a, d]);
  });

  test('a 1 MB card is kept whole, keys in order, and a larger one than the limit is refused', async () => {
    const story = { ...STORY, feature_tree: { z: 1, a: ['折扣'] } };
    const description = '行\n'.repeat(262_144);
    const id = await board.card({ description, story });
    await must(board.person.move(id, 'todo'));

    const card = await board.person.get(id);
    expect(card.description === description).toBe(true);
    expect(JSON.stringify(card.story)).toBe(JSON.stringify(story));
    expect((await board.person.update(id, { story: { ...story, more: description } })).error.message).toContain(
      'limit of 2 MB',
    );
  });

  test('an edit that is partly refused saves none of it', async () => {
    const id = await board.card();
    await must(board.builder.claim(id));

    expect((await board.builder.update(id, { story: STORY, title: 'Mine now' })).error.code).toBe('forbidden');
    expect((await board.person.get(id)).story ?? null).toBeNull();
  });

  test('rival moves to different lanes leave a history that adds up', async () => {
    const id = await board.cardInTodo();
    const lanes = ['dev', 'backlog', 'blocked'];
    const answers = await Promise.all(lanes.map((to) => board.person.move(id, to, { reason: 'A rival.' })));

    const moves = (await sluice.owner.history(id)).flatMap(({ text }) => [
      ...text.matchAll(/moved the card from (\w+) to (\w+)/g),
    ]);
    expect(moves).toHaveLength(1 + answers.filter(({ outcome }) => outcome === 'moved').length);
    expect(moves.slice(1).map(([, from]) => from)).toEqual(moves.slice(0, -1).map(([, , to]) => to));
  });

  test('check_gates shows the gates, and moves and records nothing', async () => {
    const { id } = await board.cardBuilt();
    const before = await sluice.owner.history(id);

    expect((await board.builder.gates(id)).map(({ gate, state }) => `${gate} ${state}`)).toEqual([
      'committed met',
      'report met',
      'scope met',
      'fitness missing',
      'criteria missing',
    ]);
    expect(await board.builder.gates(id, 'done')).toMatchObject([{ gate: 'transition', state: 'failed' }]);
    expect(await sluice.owner.history(id)).toEqual(before);
  });

  test.each(['NOPE-1', 'nonsense', "B1-1' OR true"])('there is no card %j', async (id) => {
    const client = via === 'mcp' ? new McpClient(sluice.url, sluice.ownerToken) : sluice.owner;
    expect((await client.get(id)).error.code).toBe('not_found');
  });
});

test('a stale view neither overwrites an edit nor moves the card the wrong way', async () => {
  const board = await TestBoard.create(sluice);
  const { id, version } = await board.person.get(await board.cardInTodo());
  await must(board.person.move(id, 'dev'));

  expect((await board.person.update(id, { title: 'Late' }, version)).error.code).toBe('conflict');
  expect(await board.person.move(id, 'backlog', { from: 'todo', reason: 'Late.' })).toBeRefusedBy('transition');
});

test("a person's comment is in the next brief, and the claim shows as a run until it lapses", async () => {
  const board = await TestBoard.create(sluice);
  const id = await board.card();
  await must(board.person.update(id, { comment: 'Mind the rounding.' }));

  expect((await board.builder.claim(id)).brief).toContain('Mind the rounding.');
  expect((await board.person.get(id)).runs).toMatchObject([
    { specialist: 'backlog-refiner', holder: 'builder', state: 'running' },
  ]);

  await sluice.sql(
    `UPDATE "Card" SET progress = jsonb_set(progress::jsonb, '{run,expiresAt}', '1')::json WHERE id = $1`,
    [id],
  );
  await sluice.sql(`UPDATE "Run" SET "expiresAt" = now() WHERE "cardId" = $1`, [id]);
  await sluice.until(id, ({ runs }) => runs[0].state === 'lapsed');
});

test('a save that fails half-way leaves nothing behind', async () => {
  const board = await TestBoard.create(sluice, { via: 'mcp' });
  const id = await board.card({ story: STORY });
  await sluice.sql(`ALTER TABLE "Event" ADD CONSTRAINT broken CHECK ("cardId" <> '${id}') NOT VALID`);

  expect((await board.person.move(id, 'todo')).error).toMatchObject({ code: 'unavailable' });
  expect(await board.person.get(id)).toMatchObject({ lane: 'backlog', version: 1 });
});

test('MCP lists the tools that a token has a use for, and names a bad argument', async () => {
  const board = await TestBoard.create(sluice, { via: 'mcp' });
  const namesFor = async (client) => (await (await client.connected()).listTools()).tools.map(({ name }) => name);

  expect(await namesFor(await board.client('viewer'))).toEqual(['get_card', 'search_cards', 'check_gates']);
  expect(await namesFor(board.builder)).toHaveLength(11);
  expect((await board.builder.call('move_card', { cardId: 'X-1', lane: 'todo' })).error.message).toContain(
    'targetColumnId is required',
  );
});

test("a typo mended in the description does not bring back the description's old story", async () => {
  const board = await TestBoard.create(sluice);
  const describing = (intro, title) => `${intro}\n\`\`\`yaml\nstory:\n  title: ${title}\n\`\`\``;
  const id = await board.card({ description: describing('Teh idea.', 'Rough') });
  expect((await board.person.get(id)).story).toEqual({ title: 'Rough' });
  await must(board.person.update(id, { story: STORY }));

  expect((await board.person.update(id, { description: describing('The idea.', 'Rough') })).story).toEqual(STORY);
  expect((await board.person.update(id, { description: describing('The idea.', 'New') })).story).toEqual({
    title: 'New',
  });
});

/** A database as the first migration made it, with one board. `upgrade` applies all the later ones. */
async function olderDatabase(name) {
  const folder = join(ROOT, 'prisma/migrations');
  const [first, ...later] = readdirSync(folder)
    .filter((entry) => /^\d/.test(entry))
    .map((entry) => readFileSync(join(folder, entry, 'migration.sql'), 'utf8'));
  await sluice.sql(`CREATE DATABASE ${name}`);
  const older = (statement, values) => sluice.sql(statement, values, name);
  await older(first);
  await older(`INSERT INTO "Board" (key, repo, base, folder, "workflowId", executor, manual, "maxRuns")
    VALUES ('OLD', '', '', '', '', '', true, 1)`);
  const addCard = (number, progress, rank = 1, labels = []) =>
    older(
      `INSERT INTO "Card" (id, "boardKey", number, version, lane, rank, title, description, priority, labels, sections, progress)
       VALUES ($1, 'OLD', $2, 1, 'todo', $3, '', '', '', $4, '{}', $5)`,
      [`OLD-${number}`, number, rank, labels, JSON.stringify(progress)],
    );
  async function upgrade() {
    for (const migration of later) await older(migration);
  }
  return { older, addCard, upgrade };
}

test('stored cards keep their order, counts, labels and delivery, and those that wait for a person reach the inbox', async () => {
  const { older, addCard, upgrade } = await olderDatabase('ordered');
  const time = Date.UTC(2026, 0);
  await addCard(1, { attention: { reason: 'wip', message: 'Full' } }, time + 0.5, ['结账']);
  await addCard(2, { attention: { reason: 'blocked', message: 'NUL \0' } }, time + 0.25, ['结账', 'ui']);
  await addCard(3, { attention: null, handoff: { reason: '"attention":{' } }, -1);
  await addCard(4, { attention: null, delivery: { state: 'ready', commit: 'c1' } }, time + 0.25);
  await upgrade();

  const cards = await older('SELECT number, "needsPersonSince" IS NOT NULL AS asks FROM "Card" ORDER BY rank');
  expect(cards.map(({ number }) => number)).toEqual([3, 2, 4, 1]);
  expect(cards.filter(({ asks }) => asks)).toMatchObject([{ number: 2 }]);
  expect(await older('SELECT "cardId", state FROM "Delivery"')).toEqual([{ cardId: 'OLD-4', state: 'ready' }]);
  expect(await older('SELECT name, sum(count)::int AS cards FROM "Tally" GROUP BY name ORDER BY name')).toEqual([
    { name: 'todo', cards: 4 },
    { name: 'ui', cards: 1 },
    { name: '结账', cards: 2 },
  ]);
});

test('a card that was stored before any later migration keeps its state, whatever text that holds', async () => {
  const { older, addCard, upgrade } = await olderDatabase('older');
  const run = { id: 'OLD-7.1', parked: true };
  const before = { handoff: { reason: 'NUL \0, 结账 and ,"parked":' }, bounces: 2, run };
  await addCard(7, before);
  await older(`INSERT INTO "Run" (id, "cardId", "boardKey", lane, holder, state, "holdsSlot", urgency, "queuedAt")
    VALUES ('OLD-7.1', 'OLD-7', 'OLD', 'todo', '', 'running', false, 0, now())`);
  await upgrade();

  const [{ progress }] = await older('SELECT progress FROM "Card"');
  expect(progress).toEqual({
    ...before,
    ...{ begun: false, floor: null, rewrittenBy: null, waivers: [], failures: [], session: null },
    run: { ...run, hold: null, inbox: [], denials: 0 },
  });
  expect(await older('SELECT "cardNumber", usd FROM "Run"')).toEqual([{ cardNumber: 7, usd: null }]);
});
