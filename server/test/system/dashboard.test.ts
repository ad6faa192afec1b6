import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { must, TestBoard } from '../support/board.js';
import { busyYear } from '../support/busy-year.js';
import { CARDS_BEHIND, counted, DASHBOARD, HOT_SPOTS } from '../support/dashboard.js';
import { land } from '../support/delivery.js';
import { PastCard, storePast } from '../support/past.js';
import { commit, createRepository, fitnessFile, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { ANYWHERE, APPROVAL, DEFAULT_WORKFLOW, REPORT } from '../support/sample.js';
import { DILIGENT, isFinished, READY, scene } from '../support/scenes.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { THE_WEEK, workedExample } from '../support/worked-example.js';

const HOUR = 3600;
const BUDGETS = {
  'fitness/file_budgets.json': JSON.stringify({ default_max_lines: 400, include_roots: ['src'], extensions: ['.js'] }),
};
const lines = (count) => '//\n'.repeat(count);

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

async function boardWith(cards, files) {
  const board = await TestBoard.create(sluice, { files });
  await board.card();
  return Object.assign(board, { ids: await storePast(sluice, board, cards) });
}

const ask = (query, { key }, asked) => sluice.owner.request(query, { key, ...asked });
const countsOf = ({ rows }) => Object.fromEntries(rows.map(({ name, count }) => [name, count]));

describe('the worked example of docs/reference/dashboard.md', () => {
  let board;
  beforeAll(async () => {
    const files = { 'src/cart.js': lines(380), 'src/tax.js': lines(410), 'src/ship.js': lines(359) };
    board = await boardWith(workedExample(), { ...SHOP, ...BUDGETS, ...files });
  });

  test('gives the figures that were worked out by hand', async () => {
    const { fitness, gates, flaky, bounces, firstPass, cycleTime, flow, cost } = await ask(DASHBOARD, board, THE_WEEK);

    expect(Object.fromEntries(flow.map(({ lane, points }) => [lane, points]))).toEqual({
      backlog: [1, 1, 1, 1, 1, 0, 0],
      todo: [0, 0, 0, 0, 0, 0, 0],
      dev: [1, 1, 2, 1, 0, 1, 1],
      review: [0, 0, 0, 1, 0, 0, 0],
      blocked: [0, 0, 0, 1, 0, 0, 0],
      done: [0, 1, 1, 1, 4, 3, 3],
    });
    expect(firstPass).toMatchObject({ cards: 3, passed: 2, rate: 0.666667 });
    expect(firstPass.points.map(({ rate }) => rate)).toEqual([null, 1, null, null, 0.5, null, null]);
    expect(cycleTime).toMatchObject({ cards: 3, median: 48 * HOUR, p85: 64.8 * HOUR });
    expect(cycleTime.points.map(({ median }) => median && median / HOUR)).toEqual([
      null,
      24,
      null,
      null,
      60,
      null,
      null,
    ]);
    expect(fitness.overall).toMatchObject({ commits: 6, score: 85 });
    expect(fitness.overall.points.map(({ score }) => score)).toEqual([null, 100, 100, 55, 100, null, null]);
    expect(fitness.dimensions).toMatchObject([
      { name: 'file_budgets', score: 83.333333 },
      { name: 'style', score: 91.666667 },
      { name: 'tests', score: 83.333333 },
    ]);
    expect(countsOf(gates)).toEqual({ fitness: 2, report: 1, story: 1 });
    expect(countsOf(flaky)).toEqual({ e2e: 1 });
    expect(countsOf(bounces)).toEqual({ 'done>dev': 1, 'review>dev': 1 });
    expect(bounces.points).toEqual([0, 0, 1, 0, 0, 1, 0]);
    expect(cost).toEqual({
      overall: { agent: '', cards: 3, partlyKnown: 1, unknown: 0, usd: 10, usdPerCard: 3.333333 },
      agents: [
        { agent: 'claude', cards: 3, partlyKnown: 1, unknown: 0, usd: 9, usdPerCard: 3 },
        { agent: 'codex', cards: 2, partlyKnown: 0, unknown: 1, usd: 1, usdPerCard: 1 },
      ],
    });
    expect((await ask(HOT_SPOTS, board, THE_WEEK)).files).toMatchObject([
      { path: 'src/cart.js', lines: 380, budget: 400, cards: 1 },
      { path: 'src/tax.js', lines: 410, budget: 400, cards: 0 },
    ]);
  });

  test.each([
    [{ figure: 'flow' }, ['D: There since 2026-03-06']],
    [{ figure: 'flow', name: 'Dev', on: '2026-03-03' }, ['C: There since 2026-03-03', 'B: There since 2026-03-02']],
    [{ figure: 'flow', name: 'done', on: '2026-03-04' }, ['A: There since 2026-03-02']],
    [{ figure: 'first_pass' }, ['B: Reworked', 'C: First pass', 'A: First pass']],
    [{ figure: 'first_pass', name: 'first_pass', on: '2026-03-05' }, ['C: First pass']],
    [{ figure: 'cycle_time' }, ['B: 3 d', 'C: 2 d', 'A: 24 h']],
    [{ figure: 'fitness', name: 'style', on: '2026-03-04' }, ['B: Lowest score 50', 'D: Lowest score 100']],
    [{ figure: 'gates' }, ['B: Refused 2 times', 'E: Refused once', 'D: Refused once']],
    [{ figure: 'flaky', name: 'e2e' }, ['B: Flaky once']],
    [{ figure: 'bounces', name: 'done>dev' }, ['D: Sent back once']],
    [{ figure: 'budgets', name: 'src/cart.js' }, ['D: 1 file over budget']],
    [{ figure: 'cost' }, ['C: $4.00', 'B: At least $3.00', 'A: $3.00']],
    [{ figure: 'cost', name: 'codex' }, ['A: $1.00', 'B: Cost unknown']],
  ])('leads from %j to its cards', async (selection, expected) => {
    const { cards, total } = await ask(CARDS_BEHIND, board, { ...THE_WEEK, ...selection });
    expect([total, cards.map(({ title, note }) => `${title}: ${note}`)]).toEqual([expected.length, expected]);
  });

  test('is printed by the CLI', async () => {
    const cli = (...args) => sluice.cli('dashboard', board.key, ...args, '--range', '7d', '--until', THE_WEEK.until);
    const { stdout } = await cli();
    expect(stdout).toMatch(/claude +at least \$3\.00 +3 cards, 1 partly known/);
    expect(stdout).toMatch(/src\/cart\.js +380 of 400 lines +1 card went over/);
    expect((await cli('cost', 'codex', '--json')).json.cards).toMatchObject([{ value: 1 }, { value: null }]);
  });

  test.each([{ figure: 'speed' }, { on: 'Monday' }, { after: 'page 2' }, { repository: 'other' }])(
    'refuses %j',
    async (asked) => {
      const { error } = await ask(CARDS_BEHIND, board, { figure: 'gates', ...asked });
      expect(error.message).toMatch(asked.after ? /`after`/ : Object.values(asked)[0]);
    },
  );
});

test('a real card is counted as it goes, from its refusals to its landing', async () => {
  const flag = join(sluice.shared, 'fail-once');
  const shaky = { name: 'shaky', command: `! rm ${flag}`, hard_gate: true };
  const files = { ...SHOP, ...BUDGETS, 'fitness/tests.md': fitnessFile(UNIT_TESTS, shaky) };
  const board = await TestBoard.create(sluice, { files });
  const { builder, reviewer, person } = board;
  const { id, worktree } = await board.cardInDev(ANYWHERE);
  const refusals = async () => countsOf((await ask(DASHBOARD, board)).gates);

  commit(worktree, { ...GOOD_CHANGE, 'src/long.js': lines(401) });
  await builder.move(id, 'review');
  await builder.move(id, 'review');
  expect(await refusals()).toEqual({ report: 1 });
  await must(builder.update(id, { report: REPORT }));
  await builder.move(id, 'review');
  expect(await refusals()).toEqual({ report: 1, fitness: 1 });

  commit(worktree, { 'src/long.js': lines(399) });
  writeFileSync(flag, '');
  await builder.move(id, 'review');
  await must(builder.move(id, 'review'));
  await must(person.move(id, 'dev', { reason: 'Once more.' }));
  await must(person.move(id, 'review'));
  await must(reviewer.claim(id));
  await must(reviewer.update(id, { review: APPROVAL }));
  await must(person.steer('approve', id));
  await must(reviewer.move(id, 'done'));
  await land(board, id);

  const dashboard = await ask(DASHBOARD, board);
  expect(dashboard).toMatchObject({
    gates: {
      rows: [
        { name: 'fitness', count: 2 },
        { name: 'report', count: 1 },
      ],
    },
    firstPass: { cards: 1, passed: 0 },
    bounces: { rows: [{ label: 'Review → Dev', count: 1 }] },
    flaky: { rows: [{ name: 'shaky', count: 1 }] },
    fitness: {
      dimensions: [
        { name: 'file_budgets', score: 50 },
        { name: 'tests', score: 100, commits: 2 },
      ],
    },
    cost: { agents: [{ agent: 'outside agents', cards: 1, unknown: 1, usd: null, usdPerCard: null }] },
  });
  expect(dashboard.flow.map(({ points }) => points.at(-1))).toEqual([0, 0, 0, 0, 0, 1]);
  expect((await ask(HOT_SPOTS, board)).files).toMatchObject([{ path: 'src/long.js', lines: 399, cards: 1 }]);
});

test('real runs give a landed card its cost, and a new workflow moves the flow and nothing else', async () => {
  // The last run reports no cost.
  const spend = (lane) => ({ spend: { tokens: 10, usd: { dev: 1.5, review: 0.25 }[lane] } });
  const script = DILIGENT.map(({ lane, turns: [steps] }) => scene(lane, [spend(lane), ...steps]));
  const board = await TestBoard.create(sluice, { script });
  const id = await board.card(READY);
  await sluice.until(id, isFinished);
  expect((await counted(board)).cost.overall).toBeNull();
  await land(board, id);
  const before = await counted(board);
  expect(before.cost.agents).toMatchObject([{ agent: board.key.toLowerCase(), partlyKnown: 1, usdPerCard: 1.75 }]);
  expect(before.firstPass).toMatchObject({ cards: 1, rate: 1 });

  const change = `mutation ($key: String!, $workflowYaml: String) {
    changeWorkflow(key: $key, workflowYaml: $workflowYaml, revision: 1) { __typename ... on Refusal { code message } } }`;
  await must(ask(change, board, { workflowYaml: DEFAULT_WORKFLOW.replace('id: done', 'id: shipped') }));
  await sluice.until(id, ({ lane }) => lane === 'shipped');
  const flow = before.flow.map((one) => (one.lane === 'done' ? { ...one, lane: 'shipped' } : one));
  expect(await counted(board, { until: before.to })).toEqual({ ...before, flow });
});

test("a repository's figures and files can be seen apart from the others'", async () => {
  const board = await TestBoard.create(sluice, { files: { ...SHOP, ...BUDGETS, 'src/a.js': lines(390) } });
  const repo = createRepository(scratchFolder(sluice.folder), { ...SHOP, ...BUDGETS, 'src/a.js': lines(395) });
  const add = `mutation ($key: String!, $repo: String!) {
    addRepository(boardId: $key, repo: $repo, name: "api") { __typename ... on Refusal { code message } } }`;
  await must(ask(add, board, { repo }));
  for (const repository of [undefined, 'api', 'api']) await board.person.move(await board.card({ repository }), 'todo');

  const { repositories, gates } = await ask(DASHBOARD, board);
  const apart = await Promise.all(repositories.map((repository) => ask(DASHBOARD, board, { repository })));
  expect([gates.total, ...apart.map((one) => one.gates.total)]).toEqual([3, 1, 2]);
  expect((await ask(HOT_SPOTS, board)).files).toMatchObject([
    { repository: 'api', lines: 395 },
    { repository: repositories[0], lines: 390 },
  ]);
});

test('an event that commits after a later one is counted, once', async () => {
  const board = await boardWith([new PastCard(Date.now()), new PastCard(Date.now())]);
  const refuse = (gate, id) => [
    `INSERT INTO "Event" ("cardId", version, type, actor, data, at) VALUES ($1, 1, 'move_refused', '{}', $2, now())`,
    [id, { type: 'move_refused', unmet: [{ gate }] }],
  ];
  const slow = new pg.Client(sluice.databaseUrl());
  await slow.connect();
  await slow.query('BEGIN');
  await slow.query(...refuse('story', board.ids[0]));
  await sluice.sql(...refuse('plan', board.ids[1]));
  expect(countsOf((await counted(board)).gates)).toEqual({ plan: 1 });

  await slow.query('COMMIT');
  await slow.end();
  for (const { gates } of await Promise.all([counted(board), counted(board)])) {
    expect(countsOf(gates)).toEqual({ plan: 1, story: 1 });
  }
});

test("a cost that is stored after a run's last event is counted", async () => {
  const board = await boardWith([new PastCard(Date.now()).ran('claude', 1).landed()]);
  expect((await counted(board)).cost.overall.usd).toBe(1);
  await sluice.sql('UPDATE "Run" SET usd = 1.5 WHERE "cardId" = $1', board.ids);
  expect((await counted(board)).cost.overall.usd).toBe(1.5);
});

test('a recount that is cut off halfway ends with the same figures, and their lists page through every card', async () => {
  const board = await boardWith([...busyYear(250)]);
  const year = { range: '52w', until: new Date().toISOString().slice(0, 10) };
  const before = await counted(board, year);

  const recount = 'mutation ($key: String!) { recountDashboard(boardId: $key) { ... on Recount { cards } } }';
  expect(await ask(recount, board)).toEqual({ cards: 251 });
  // It fails the second batch at its last step, once its marks are written.
  await sluice.sql(
    `CREATE TRIGGER cut BEFORE DELETE ON "UncountedCard" FOR EACH ROW WHEN (OLD.number = 150) EXECUTE FUNCTION refuse_change()`,
  );
  expect(await ask(DASHBOARD, board, year)).toHaveProperty('error');
  await sluice.sql('DROP TRIGGER cut ON "UncountedCard"');
  expect(await counted(board, year)).toEqual(before);

  const cards = [];
  for (let after; after !== null;) {
    const page = await ask(CARDS_BEHIND, board, { ...year, figure: 'gates', after });
    cards.push(...page.cards);
    after = page.next;
  }
  expect(new Set(cards.map(({ id }) => id)).size).toBeGreaterThan(100);
  expect(cards.reduce((sum, { value }) => sum + value, 0)).toBe(before.gates.total);
});
