import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { stringify } from 'yaml';
import { must, TestBoard } from '../support/board.js';
import { McpClient } from '../support/clients.js';
import { deliver, land } from '../support/delivery.js';
import { startGitHub } from '../support/forges/github.js';
import { bareRepository, feature, featureInDone, planFor, trailersOn } from '../support/landing.js';
import { git } from '../support/repository.js';
import { DEFAULT_WORKFLOW, PLAN, STORY } from '../support/sample.js';
import { build, DILIGENT, move, scene } from '../support/scenes.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { mirrorOf } from '../support/worktrees.js';

let sluice;
beforeAll(async () => {
  sluice = await Sluice.start();
});
afterAll(() => sluice.remove());

const OUTCOME = '{ ... on Card { id lane dependsOn subCards } ... on Refusal { code message } }';

const depend = (client, cardId, ...add) =>
  client.request(
    `mutation ($cardId: String!, $add: [String!]) { changeDependencies(cardId: $cardId, add: $add) ${OUTCOME} }`,
    { cardId, add },
  );

const split = (client, cardId, fields) =>
  client.request(
    `mutation ($cardId: String!, $fields: JSON) { splitCard(cardId: $cardId, fields: $fields) ${OUTCOME} }`,
    { cardId, fields },
  );

const confirm = (cardId) =>
  sluice.owner.request(`mutation ($cardId: String!) { confirmSplit(cardId: $cardId) ${OUTCOME} }`, { cardId });

const titlesOn = async ({ key }) => (await sluice.owner.search(key)).cards.map(({ title }) => title);

test('a goal that the refiner splits into a diamond over two repositories lands in order, after one confirmation', async () => {
  const [api, site] = [bareRepository(sluice), bareRepository(sluice)];
  const part = (key, repository, ...depends_on) => ({
    key,
    title: key,
    repository,
    depends_on,
    story: STORY,
    plan: { ...PLAN, ...planFor(key) },
  });
  const cards = [
    part('top', null),
    part('left', null, 'top'),
    part('right', 'site', 'top'),
    part('tip', 'site', 'left', 'right'),
  ];
  const met = (name) => join(sluice.shared, name);
  const meet = (own, other) => ({ run: `touch ${met(own)}; until [ -e ${met(other)} ]; do sleep 0.1; done` });
  // Left and right can finish only side by side, and a card writes nothing unless its base holds what it builds on.
  const dev = (title, needed, ...first) => ({
    title,
    ...scene('dev', [...first, { if: `test -e src/${needed}.js`, steps: [...build(feature(title)), move('review')] }]),
  });
  const script = [
    scene('backlog', [{ call: 'split_card', with: { cards } }]),
    dev('top', 'total'),
    dev('left', 'top', meet('left', 'right')),
    dev('right', 'total', meet('right', 'left')),
    dev('tip', 'right'),
    ...DILIGENT,
  ];
  const workflowYaml = DEFAULT_WORKFLOW.replace('specialist: done-reporter', '');
  const board = await TestBoard.create(sluice, { repo: api.repo, script, workflowYaml });
  const addition = `mutation ($key: String!, $repo: String!) {
    addRepository(boardId: $key, repo: $repo, name: "site") { __typename ... on Refusal { code message } } }`;
  await must(sluice.owner.request(addition, { key: board.key, repo: site.repo }));

  const goal = await board.card({ title: 'Discounts everywhere' });
  await sluice.until(goal, ({ attention }) => attention);
  expect(await titlesOn(board)).toEqual(['Discounts everywhere']);
  expect((await sluice.cli('card', 'graph', goal)).stdout).toMatch(/^3 +tip +proposed +- +site +left, right +tip$/m);

  const [top, left, right, tip] = (await sluice.cli('card', 'confirm', goal, '--land', '--json')).json.subCards;
  const done = await sluice.until(
    goal,
    ({ lane, attention }) => lane === 'done' || attention?.reason === 'replan',
    170,
  );
  expect((await sluice.cli('card', 'land', goal, '--wait')).code).toBe(0);
  expect(done).toMatchObject({ lane: 'done', delivery: null, runs: [{ specialist: 'backlog-refiner' }] });
  expect([trailersOn(api.repo), trailersOn(site.repo)]).toEqual([
    [top, left],
    [right, tip],
  ]);

  const events = await sluice.sql(`SELECT "cardId" || ' ' || type AS what FROM "Event" ORDER BY id`);
  const at = (id, type) => events.findIndex(({ what }) => what === `${id} ${type}`);
  for (const [first, then] of [
    [top, left],
    [top, right],
    [left, tip],
    [right, tip],
  ]) {
    expect(at(then, 'run_started')).toBeGreaterThan(at(first, 'landed'));
  }
  const [prompt] = await sluice.owner.transcript(`${tip}.1`);
  expect(prompt.text).toMatch(new RegExp(`goal:\\s+id: ${goal}[^]*builds_on:\\s+- id: ${left}[^]*state: landed`));
}, 180_000);

test('of rival edits that would close a cycle together, one is refused with the whole path', async () => {
  const board = await TestBoard.create(sluice);
  for (let round = 0; round < 5; round++) {
    const ring = [await board.card(), await board.card(), await board.card()];
    const answers = await Promise.all(ring.map((id, place) => depend(board.person, id, ring[(place + 1) % 3])));
    const loser = answers.findIndex(({ error }) => error);
    const path = [0, 1, 2, 3].map((step) => ring[(loser + step) % 3]).join(' → ');
    expect(answers.flatMap(({ error }) => error?.message ?? [])).toEqual([expect.stringContaining(path)]);
  }

  const [goal, after] = [await board.card(), await board.card()];
  const [part] = (await must(split(board.person, goal, { cards: [{ title: 'One' }, { title: 'Two' }] }))).subCards;
  const agent = new McpClient(sluice.url, board.builder.token);
  await must(agent.claim(after));
  await must(agent.call('set_dependencies', { cardId: after, add: [goal] }));
  const story = { ...STORY, dependencies_and_sequencing: { depends_on: [after] } };
  expect((await board.person.update(part, { story })).error.message).toContain(
    `${part} → ${after} → ${goal} → ${part}`,
  );
  expect((await board.person.get(part)).story).toBeNull();
});

test('a card over a forge and a plain repository refuses a hidden cycle, publishes what it can, and lands', async () => {
  const board = await TestBoard.create(sluice, { repo: bareRepository(sluice).repo });
  const hub = await startGitHub({ from: bareRepository(sluice).clone });
  try {
    const adding = ['repo', 'add', board.key, hub.cloneUrl, '--name', 'api', '--forge-kind', 'github', '--no-try'];
    expect((await sluice.cli(...adding, { input: hub.token })).stdout).toContain('It delivers by pull request.');
    const [whole, other] = [await board.card({ repository: 'api' }), await board.card()];
    const { name } = await sluice.owner.request(`{ repositoryOf(cardId: "${other}") { name } }`);
    const cards = [
      { key: 'one', title: 'One' },
      { title: 'Two', repository: name, depends_on: ['one'] },
    ];
    const parts = (await must(split(board.person, whole, { cards, together: true }))).subCards;

    // The first part cannot land until the second is proven, and that would wait for a card that waits for the first.
    await must(depend(board.person, other, parts[0]));
    expect((await depend(board.person, parts[1], other)).error?.message).toContain(
      `${parts[1]} → ${other} → ${whole} → ${parts[1]}`,
    );

    for (const [place, id] of parts.entries()) {
      const card = async (fields) => (await must(board.person.update(id, fields))) && id;
      await featureInDone(Object.assign(Object.create(board), { card }), `part${place}`);
    }
    expect((await deliver(board.person, whole, 'land', 'abcdef12')).error?.message).toContain('no commit of its own');
    expect(await sluice.cli('card', 'publish', whole, '--wait')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(new RegExp(`^${parts[0]}: http.*/1$`, 'm')),
    });
    await must(deliver(board.person, whole));
    await sluice.until(whole, ({ attention }) => attention.message.startsWith('Landed in'));
    await must(board.person.move(whole, 'done'));
    expect(await sluice.cli('repo', 'remove', `${board.key}/api`)).toMatchObject({ code: 0, stderr: '' });
  } finally {
    await hub.stop();
  }
});

test('waiting for a goal to land ends when a sub-card asks a person', async () => {
  const board = await TestBoard.create(sluice);
  const [goal, halves] = [await board.card(), { cards: [{ title: 'One' }, { title: 'Two' }] }];
  const [one] = (await must(split(board.person, goal, halves))).subCards;
  await must(board.builder.claim(one));
  await must(split(board.builder, one, halves));
  expect(await sluice.cli('card', 'land', goal, '--wait')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${one} waits for a person: builder proposes a split`),
  });
});

test("archiving a sub-card leaves its goal's worktree untouched, and a new plan keeps the sub-card's work", async () => {
  const board = await TestBoard.create(sluice);
  const goal = await board.cardInDev();
  writeFiles(goal.worktree, { 'notes.txt': 'Half a thought.' });
  const ready = { story: STORY, plan: PLAN };
  const parts = [
    { key: 'one', title: 'One', ...ready },
    { title: 'Two', depends_on: ['one'] },
  ];
  const [one, two] = (await must(split(board.person, goal.id, { cards: parts }))).subCards;
  for (const lane of ['todo', 'dev']) await must(board.person.move(one, lane));
  const { worktree } = await must(board.builder.claim(one));
  writeFiles(worktree, { 'src/begun.js': 'Not committed.' });

  await must(board.person.steer('archive', one));
  expect((await sluice.until(goal.id, ({ attention }) => attention.reason === 'replan')).attention.message).toMatch(
    `${one} is archived.`,
  );
  await sluice.until(one, ({ history }) => history.some(({ type }) => type === 'worktree_reclaimed'));
  expect(readFileSync(join(goal.worktree, 'notes.txt'), 'utf8')).toBe('Half a thought.');

  const input = stringify({ cards: [{ title: 'One, another way', replaces: [one] }] });
  const { stdout } = await sluice.cli('card', 'split', goal.id, '-', { input });
  expect(stdout).toMatch(new RegExp(`^2 +${two} +idle +backlog +${board.key}-4 +Two$`, 'm'));
  const saved = await sluice.owner.request('query ($one: String!) { card(cardId: $one) { savedWork } }', { one });
  expect(git(mirrorOf(goal.worktree), 'show', `${saved.savedWork}:src/begun.js`)).toBe('Not committed.');
});

test('a kill in the middle of a confirmation makes no card twice, and one after a landing leaves no card waiting', async () => {
  const board = await TestBoard.create(sluice, { repo: bareRepository(sluice).repo });
  const goal = await board.card({ title: 'Goal' });
  await must(board.builder.claim(goal));
  await must(split(board.builder, goal, { cards: [{ title: 'One' }, { title: 'Two' }, { title: 'Three' }] }));

  const first = await featureInDone(board, 'a');
  const waiting = await board.cardInDev();
  expect((await depend(board.person, waiting.id, first.id)).lane).toBe('todo');
  // From here on the card that waits is hidden from the server, as if every job and every look had been lost.
  await sluice.until(waiting.id, ({ attention }) => attention?.reason === 'dependencies');
  await sluice.sql(`UPDATE "Card" SET "waitsFor" = NULL WHERE id = $1`, [waiting.id]);
  await land(board, first.id);

  // An open transaction holds the second card's number, so the confirmation stops with the first card written.
  const rival = new pg.Client(sluice.databaseUrl()).on('error', () => {});
  await rival.connect();
  await rival.query('SET session_replication_role = replica; BEGIN');
  await rival.query(
    `INSERT INTO "Card" (id, "boardKey", number, version, lane, rank, title, description, priority, sections, progress)
      VALUES ($1, $2, 5, 1, '', '', '', '', '', '{}', '{}')`,
    [`${board.key}-5`, board.key],
  );
  const cutOff = confirm(goal).catch(() => 'cut off');
  const stuck = `SELECT FROM pg_locks WHERE NOT granted AND locktype = 'transactionid'`;
  while ((await rival.query(stuck)).rowCount === 0);
  await sluice.stop('SIGKILL');
  await rival.end();
  expect(await cutOff).toBe('cut off');

  await sluice.up();
  expect(await titlesOn(board)).toHaveLength(3);
  const answers = await Promise.all([confirm(goal), confirm(goal)]);
  expect(answers.flatMap(({ error }) => error?.message ?? [])).toEqual([`No split of ${goal} waits for an answer.`]);
  expect((await titlesOn(board)).slice(3)).toEqual(['One', 'Two', 'Three']);

  await sluice.sql(`UPDATE "Card" SET "waitsFor" = 'cards' WHERE id = $1`, [waiting.id]);
  await sluice.until(waiting.id, ({ attention }) => attention === null);
  await must(sluice.owner.move(waiting.id, 'dev'));
  expect(git((await must(sluice.owner.claim(waiting.id))).worktree, 'ls-files', 'src/a.js')).toBe('src/a.js');
});
