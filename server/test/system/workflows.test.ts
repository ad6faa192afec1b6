import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { parse } from 'yaml';
import { must, TestBoard } from '../support/board.js';
import { McpClient } from '../support/clients.js';
import { commit, createRepository, SHOP } from '../support/repository.js';
import { move, READY, scene, update } from '../support/scenes.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { NOTE, PRESS } from '../support/workflows.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());
afterEach(() => expect(sluice.errors).toBe(''));

const lanesOf = (...ids) => `id: plain\nlanes:\n${ids.map((id) => `  - id: ${id}\n`).join('')}`;

const stateOf = ({ key }) =>
  sluice.owner.request(
    'query ($key: String!) { boardWorkflow(key: $key) { revision origin trouble cardsLeft workflow { id yaml lanes { id } } } }',
    { key },
  );

const change = ({ key }, revision, workflowYaml) =>
  sluice.owner.request(
    `mutation ($key: String!, $revision: Int!, $workflowYaml: String) {
      changeWorkflow(key: $key, revision: $revision, workflowYaml: $workflowYaml) {
        ... on WorkflowChange { board { cardsLeft } } ... on Refusal { code message } } }`,
    { key, revision, workflowYaml },
  );

const watch = ({ key }) =>
  sluice.subscribe('subscription ($key: String!) { cardChanged(boardId: $key) { boardChanged change } }', { key });

/** Reads the board's workflow now and whenever its watchers are told that the board has changed. */
async function untilWorkflow(board, condition) {
  for await (const { data } of watch(board)) {
    const state = data.cardChanged.change === null && (await stateOf(board));
    if (state && condition(state)) return state;
  }
}

const countsOf = async ({ key }) =>
  Object.fromEntries(
    (await sluice.sql('SELECT lane, count(*)::int FROM "Card" WHERE "boardKey" = $1 GROUP BY 1', [key])).map(
      ({ lane, count }) => [lane, count],
    ),
  );

test('an inline specialist takes a card through a schema gate to the last lane, after a refusal', async () => {
  const script = [
    scene('draft', [update({ note: { headline: 'soon' } })], [update({ note: NOTE }), move('published')]),
  ];
  const board = await TestBoard.create(sluice, { workflowYaml: PRESS, script });
  const card = await sluice.until(await board.card(), ({ lane }) => lane === 'published');

  expect(card).toMatchObject({ delivery: null, runs: [{ specialist: 'writer', state: 'finished' }] });
  const [brief, refusal] = (await sluice.owner.transcript(card.runs[0].id)).filter(({ kind }) => kind === 'prompt');
  expect(brief.text).toMatch(/readers in a hurry[^]*What readers are told/);
  expect(refusal.text).toMatch(/note \(failed\): note.link is required; note.headline must match/);
  expect(parse((await sluice.cli('card', 'show', card.id)).stdout).sections).toEqual({ note: NOTE });
  expect((await board.person.update(card.id, { note: {} })).error).toMatchObject({ code: 'forbidden', gate: 'note' });
});

test('a change is previewed, refuses a stale editor, and keeps what the new workflow has no use for', async () => {
  const settings = { specialists: { writer: { model: 'small' } } };
  const board = await TestBoard.create(sluice, { workflowYaml: PRESS, settings });
  const [archived, blocked] = [await board.card(), await board.card()];
  const { tools } = await (await new McpClient(sluice.url, board.builder.token).connected()).listTools();
  expect(tools.find(({ name }) => name === 'update_card').inputSchema.properties.note.required).toContain('link');

  await sluice.cli('card', 'edit', archived, '-', { input: JSON.stringify({ note: NOTE }) });
  await must(board.person.update(blocked, { note: NOTE }));
  for (const id of [archived, blocked]) await must(board.person.move(id, 'legal'));
  await must(board.person.steer('archive', archived));
  await must(board.person.move(blocked, 'held', { reason: 'The lawyer is away.' }));

  const input = `${lanesOf('ideas', 'draft', 'check', 'out')}  - { id: held, holding: true }\n`;
  const set = (...flags) => sluice.cli('board', 'workflow', board.key, '-', '--json', ...flags, { input });
  const unasked = await set();
  expect(unasked).toMatchObject({ code: 1, stderr: expect.stringMatching(/1 \(1 archived\) +legal +draft[^]*--yes/) });
  expect(await countsOf(board)).toEqual({ legal: 1, held: 1 });

  expect((await set('--yes', '--move', 'legal=check')).json).toMatchObject({
    board: { revision: 2, origin: 'custom', cardsLeft: 0 },
    effect: {
      relocations: [
        { from: 'legal', to: 'check' },
        { from: 'held', to: 'held', returnsTo: 'check' },
      ],
    },
    notes: [expect.stringContaining('note'), expect.stringContaining('writer')],
  });
  expect(await countsOf(board)).toEqual({ check: 1, held: 1 });
  expect((await change(board, 1, PRESS)).error.code).toBe('conflict');
  expect((await sluice.cli('board', 'workflow', board.key)).stdout).toBe(input);

  await must(board.person.move(blocked, 'check', { reason: 'She is back.' }));
  expect((await new McpClient(sluice.url, board.person.token).get(archived)).sections).toEqual({ note: NOTE });
  const configure = 'mutation ($key: String!) { configureBoard(key: $key, maxRuns: 2) { ... on Board { settings } } }';
  expect((await sluice.owner.request(configure, { key: board.key })).settings).toMatchObject(settings);
});

test('cards that are born and moved during changes all end in a lane that is there', async () => {
  const board = await TestBoard.create(sluice, { workflowYaml: lanesOf('a1', 'b1', 'c1', 'done') });
  let isChanging = true;
  const busybody = async () => {
    while (isChanging) {
      const { id, lane } = await must(board.person.create(board.key, { title: 'In a hurry' }));
      for (const next of 'bc') await board.person.move(id, next + lane[1]);
    }
  };
  const working = [busybody(), busybody(), busybody()];
  for (let n = 2; n <= 6; n++) await must(change(board, n - 1, lanesOf(`a${n}`, `b${n}`, `c${n}`, 'done')));
  isChanging = false;
  await Promise.all(working);

  expect(Object.keys(await countsOf(board)).filter((lane) => !/^[abc]6$/.test(lane))).toEqual([]);
  const [{ count }] = await sluice.sql(
    `SELECT count(*)::int FROM "Event" WHERE "cardId" LIKE $1 AND strpos(data::text, '"relocated"') > 0`,
    [`${board.key}-%`],
  );
  expect(count).toBeGreaterThan(5);
});

test('a change that is cut off by a kill is finished at the next start, and moves each card once', async () => {
  const board = await TestBoard.create(sluice, { workflowYaml: lanesOf('old', 'done') });
  await sluice.sql(
    `INSERT INTO "Card" SELECT (json_populate_record(card, json_build_object('id', "boardKey" || '-' || n, 'number', n))).*
     FROM "Card" card, generate_series(2, 400) n WHERE id = $1`,
    [await board.card()],
  );
  let changing;
  for await (const { data } of watch(board)) {
    changing ??= change(board, 1, lanesOf('new', 'done')).catch(() => 'cut off');
    if (data.cardChanged.change !== 'moved') continue;
    sluice.process.kill('SIGKILL');
    break;
  }
  await sluice.exited;
  expect(await changing).toBe('cut off');

  await sluice.up();
  await untilWorkflow(board, ({ cardsLeft }) => cardsLeft === 0);
  expect(await countsOf(board)).toEqual({ new: 400 });
  const moves = `SELECT count(*)::int FROM "Event" WHERE "cardId" LIKE $1 AND type = 'moved'`;
  expect(await sluice.sql(moves, [`${board.key}-%`])).toEqual([{ count: 400 }]);
});

test('a card whose lane has become the last frees no dependant before it is moved back', async () => {
  const board = await TestBoard.create(sluice, { workflowYaml: lanesOf('todo', 'doing', 'done') });
  const [first, second] = [await board.card(), await board.card()];
  await must(board.person.move(first, 'doing'));
  await sluice.cli('card', 'depend', second, first);

  const lock = new pg.Client(sluice.databaseUrl());
  await lock.connect();
  await lock.query(`BEGIN; SELECT FROM "Card" WHERE id = '${first}' FOR NO KEY UPDATE`);
  const changed = change(board, 1, lanesOf('todo', 'doing'));
  await untilWorkflow(board, ({ revision }) => revision === 2);
  const verdict = await board.person.move(second, 'doing');
  await lock.end();
  await changed;
  expect(verdict).toBeRefusedBy('dependencies', 'missing');
});

describe("the board's plan_approval", () => {
  test('lets the cards that it held go on once it is turned off', async () => {
    const board = await TestBoard.create(sluice, { settings: { plan_approval: true } });
    const id = await board.card(READY);
    await must(board.person.move(id, 'todo'));
    await board.person.move(id, 'dev');
    expect((await board.person.get(id)).attention.reason).toBe('plan_approval');
    expect((await sluice.cli('card', 'approve', id, '--edit', '-', { input: '\n' })).stderr).toContain('is empty');

    await sluice.cli('board', 'set', board.key, 'plan_approval=false');
    await sluice.until(id, ({ attention }) => !attention, 10);
  });

  test('is refused where code is written in the first lane', async () => {
    const workflowYaml = 'id: w\nlanes: [{id: work, exit: [committed]}, {id: done}]';
    const created = TestBoard.create(sluice, { workflowYaml, settings: { plan_approval: true } });
    await expect(created).rejects.toThrow('plan_approval cannot guard work');
  });
});

describe("a repository's workflow", () => {
  const PATH = '.sluice/workflow.yaml';
  const OWN = `id: own
sections:
  risk: { schema: { enum: [low, high] } }
lanes:
  - { id: work, specialist: maker, exit: [committed] }
  - { id: done, entry: [approval] }
`;
  const MAKER = 'id: maker\nname: Maker\ndescription: Makes.\nwrites: risk\ntools: [update_card]\nprompt: Make it.\n';

  test('is taken from the base alone, followed as that moves, and kept while its file is broken', async () => {
    const files = { ...SHOP, [PATH]: OWN, '.sluice/specialists/maker.yaml': MAKER };
    const board = await TestBoard.create(sluice, { files });
    expect(await stateOf(board)).toMatchObject({ origin: 'repository', workflow: { id: 'own' } });

    const id = await board.card();
    const { worktree, brief } = await must(board.builder.claim(id));
    expect(brief).toContain('Make it.');
    commit(worktree, { [PATH]: OWN.replace('id: done, entry: [approval]', 'id: shipped') });
    await must(board.builder.update(id, { risk: 'low' }));
    expect((await board.builder.move(id, 'done')).unmet).toMatchObject([
      { gate: 'approval', message: expect.stringMatching(/\.sluice\/workflow\.yaml/) },
    ]);

    await sluice.cli('card', 'approve', id, '--land');
    await sluice.until(id, ({ lane, delivery }) => lane === 'shipped' && delivery.state === 'landed');
    const { payload } = JSON.parse((await sluice.cli('card', 'receipt', id)).stdout);
    const digest = createHash('sha256').update('"low"').digest('hex');
    expect(JSON.parse(Buffer.from(payload, 'base64')).predicate.sections).toEqual([{ name: 'risk', digest }]);

    commit(board.repo, { [PATH]: OWN.replace('committed', 'comitted') });
    expect(await untilWorkflow(board, ({ trouble }) => trouble)).toMatchObject({
      trouble: expect.stringContaining('.sluice/workflow.yaml:5:43: lanes[0].exit[0] must be one of'),
      workflow: { lanes: [{ id: 'work' }, { id: 'shipped' }] },
    });
    expect(await sluice.cli('workflow', 'check', { cwd: board.repo })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^\.sluice\/workflow\.yaml:5:43: [^\n]*\n$/),
    });

    // The workflow in force has no approval gate, so any card could have landed this.
    commit(board.repo, { [PATH]: OWN });
    const held = await untilWorkflow(board, ({ trouble }) => !trouble?.includes('must be one of'));
    expect(held).toMatchObject({ revision: 2, trouble: expect.stringContaining('--from-repository') });
    await sluice.cli('board', 'workflow', board.key, '--from-repository', '--yes');
    expect(await stateOf(board)).toMatchObject({ trouble: null, workflow: { lanes: [{}, { id: 'done' }] } });
  });

  test('that is broken makes no board, and leaves no copy behind', async () => {
    const repo = createRepository(scratchFolder(sluice.folder), { [PATH]: OWN });
    const copies = readdirSync(join(sluice.home, 'repos'));
    await expect(TestBoard.create(sluice, { repo })).rejects.toThrow('.sluice/workflow.yaml:5:17: lanes[0].specialist');
    expect(readdirSync(join(sluice.home, 'repos'))).toEqual(copies);
  });
});
