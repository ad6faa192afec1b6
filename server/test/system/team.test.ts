import { join } from 'node:path';
import { countBy } from 'es-toolkit';
import pg from 'pg';
import { must, TestBoard } from '../support/board.js';
import { trailersOn } from '../support/landing.js';
import { createRepository, fitnessFile, git } from '../support/repository.js';
import { ANYWHERE, APPROVAL, PLAN, REPORT, SAMPLE, STORY } from '../support/sample.js';
import { move, scene, update } from '../support/scenes.js';
import { scratchFolder } from '../support/scratch.js';
import { OVERLAPPING_RUNS } from '../support/overlapping-runs.js';
import { Team } from '../support/team.js';

const CARDS = 100;

/** Each card adds a file that bears its id, and a test that the file is there. So no two conflict as they land. */
const OWN = '$(basename "$PWD")';
const ALL_TESTS = 'for own in test/*.sh; do . "$own" || exit 1; done';
const work = {
  run: `git cat-file -e HEAD:src/${OWN} || { echo built >> src/${OWN} && echo "test -e src/${OWN}" > test/${OWN}.sh &&
    git add --all && git commit --message "Add a file"; }`,
};
const persistently = (lane, ...steps) => scene(lane, steps, steps, steps);
const SCRIPT = [
  persistently('dev', work, update({ report: REPORT }), move('review')),
  persistently('review', update({ review: APPROVAL }), move('done')),
  persistently('done', update({ summary: SAMPLE.summary })),
];
const READY = { story: STORY, plan: { ...PLAN, ...ANYWHERE, verify: [{ criterion: 'AC1', command: ALL_TESTS }] } };

let team, database;
beforeAll(async () => {
  team = await Team.start({ SLUICE_WORKER_WAIT: '2' }, { servers: 2, workers: 3, isFirstStart: true });
  database = new pg.Client(team.databaseUrl());
  await database.connect();
});
afterAll(async () => {
  await database.end();
  await team.remove();
});

async function bareRepository() {
  const fitness = fitnessFile({ name: 'tests', command: ALL_TESTS, hard_gate: true });
  const files = { 'src/first': '', 'test/first.sh': 'test -e src/first\n', 'fitness/tests.md': fitness };
  git(team.folder, 'clone', '--bare', createRepository(scratchFolder(team.folder), files), 'shop.git');
  return join(team.folder, 'shop.git');
}

/** Follows the board through the proxy, as a browser does, until the query finds a row. No card may ask for a person. */
async function until(key, query) {
  const changes = team.subscribe('subscription ($key: String!) { cardChanged(boardId: $key) { change } }', { key });
  for await (const { errors } of changes) {
    expect(errors).toBeUndefined();
    const asking = await database.query('SELECT id, progress FROM "Card" WHERE "needsPersonSince" IS NOT NULL');
    expect(asking.rows).toEqual([]);
    const [row] = (await database.query(query)).rows;
    if (row) return row;
  }
}

const done = (count) => `SELECT FROM "Card" WHERE lane = 'done' HAVING count(*) >= ${count}`;

test('two servers and three workers land 100 cards, once each, through the loss of a worker, Redis and a server', async () => {
  const settings = { delivery: { start: 'land' }, scheduling: { avoid_overlaps: false } };
  const repo = await bareRepository();
  const board = await TestBoard.create(team, { via: 'mcp', repo, script: SCRIPT, maxRuns: 6, settings });
  const ids = [];
  const add = async (count) => {
    while (ids.length < count) ids.push(await board.card(READY));
  };

  await add(CARDS / 2);
  await until(board.key, done(10));
  const { workerId } = await until(
    board.key,
    `SELECT "workerId" FROM "Card" JOIN "Run" ON "cardId" = "Card".id WHERE state = 'running' AND "Run".lane = 'dev'`,
  );
  const victim = team.workers.find(({ id }) => id === workerId);
  await victim.stop('SIGKILL');

  await until(board.key, done(35));
  await team.redis.command('FLUSHALL');
  await add(CARDS * 0.75);
  await team.redis.stop();
  await add(CARDS);
  await team.redis.start();

  await until(board.key, done(65));
  await (await team.leader()).stop('SIGKILL');
  const replacement = await team.addServer();

  await until(
    board.key,
    `SELECT FROM "Delivery" WHERE state = 'landed'
      HAVING count(*) = ${CARDS} AND NOT EXISTS (SELECT FROM "Run" WHERE state IN ('queued', 'running'))`,
  );

  expect(trailersOn(repo).toSorted()).toEqual(ids.toSorted());
  expect(git(repo, 'grep', '--count', 'built', 'main', '--', 'src').split('\n').toSorted()).toEqual(
    ids.map((id) => `main:src/${id}:1`).toSorted(),
  );
  const moves = await team.sql(`SELECT "cardId", data->>'to' AS lane FROM "Event" WHERE type = 'moved'`);
  expect(countBy(moves, ({ lane }) => lane)).toEqual({ todo: CARDS, dev: CARDS, review: CARDS, done: CARDS });
  expect(await team.sql(OVERLAPPING_RUNS)).toEqual([]);
  const twice = `SELECT "cardId" FROM "Run" WHERE state = 'finished' GROUP BY "cardId", lane HAVING count(*) > 1`;
  expect(await team.sql(twice)).toEqual([]);

  const holders = await team.sql('SELECT DISTINCT "workerId" AS id FROM "Card" WHERE "workerId" IS NOT NULL');
  const survivors = team.workers.filter((worker) => worker !== victim);
  expect(holders.map(({ id }) => id).toSorted()).toEqual(survivors.map(({ id }) => id).toSorted());

  // The new server has an empty data folder, and the card's worker is dead.
  const [{ cardId }] = await team.sql(`SELECT "cardId" FROM "Event" WHERE type = 'worker_released' ORDER BY "cardId"`);
  const card = await must(replacement.owner.get(cardId));
  expect(card).toMatchObject({ summary: SAMPLE.summary, delivery: { state: 'landed' } });
  expect(await replacement.owner.transcript(card.runs.at(-1).id)).not.toEqual([]);
}, 900_000);
