// Times a board while 500 scripted runs work on it at once, on a team of one server and two workers.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { must, TestBoard } from '../server/test/support/board.js';
import { McpClient } from '../server/test/support/clients.js';
import { STORY } from '../server/test/support/sample.js';
import { scene, update } from '../server/test/support/scenes.js';
import { Team } from '../server/test/support/team.js';
import { startTroupe } from '../server/test/support/troupe.js';
import { LANES } from './board.js';
import { measure, report } from './measure.js';

const RUNS = 500;
const WORKERS = 2;

const workflowYaml = stringify({ id: 'crowd', lanes: [{ id: 'dev', specialist: 'dev-executor' }, { id: 'done' }] });

/** About an agent's pace: a message every three seconds, and a call to Sluice every thirty. It lasts ten minutes. */
const halfMinute = (round) => [
  ...Array.from({ length: 10 }, (_, step) => [{ say: `Step ${round}.${step}. `.repeat(20) }, { pause: 3 }]).flat(),
  update({ comment: `Round ${round} is done.` }),
];
const script = [scene('dev', Array.from({ length: 20 }, (_, round) => halfMinute(round)).flat())];

const count = async (team, from) => (await team.sql(`SELECT count(*)::int FROM ${from}`))[0].count;

/** Seconds of CPU so far, and megabytes, as Linux tells them. */
function useOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return { cpu: (Number(fields[11]) + Number(fields[12])) / 100, megabytes: (Number(fields[21]) * 4096) / 2 ** 20 };
}

async function timeBoard(when, server, key, quiet) {
  const load = () => must(server.owner.request(LANES, { key }));
  report(`board query, ${when}`, await measure(1, load), 'p50 45 ms');

  const client = new McpClient(server.url, quiet.board.person.token);
  const step = (_, round) => must(client.move(quiet.id, round % 2 ? 'backlog' : 'todo', { reason: 'Timing.' }));
  report(`move_card, 1 client, ${when}`, await measure(1, step));
}

async function timeEdits(when, team, server, key, id) {
  const changes = team.subscribe('subscription ($key: String!) { cardChanged(boardId: $key) { card { title } } }', {
    key,
  });
  await changes.next();
  const edit = async (_, round) => {
    const title = `Edit ${when} ${round}`;
    const saved = must(server.owner.update(id, { title }));
    while ((await changes.next()).value.data.cardChanged.card?.title !== title);
    await saved;
  };
  report(`an edit is saved and reaches a subscriber, ${when}`, await measure(1, edit), 'p50 100 ms');
  await changes.return();
}

async function reportUse(team, troupe) {
  const postgres = await team.sql('SELECT pid FROM pg_stat_activity');
  const groups = {
    'the server': team.servers.map(({ process }) => process.pid),
    'the workers': team.workers.map(({ process }) => process.pid),
    Postgres: postgres.map(({ pid }) => pid).filter(isAlive),
    Redis: [team.redis.process.pid],
    'the scripted agents': [troupe.pid],
  };
  const before = new Map(Object.values(groups).flatMap((pids) => pids.map((pid) => [pid, useOf(pid).cpu])));
  const seconds = 10;
  await sleep(seconds * 1000);
  for (const [name, pids] of Object.entries(groups)) {
    const uses = pids.filter(isAlive).map((pid) => ({ ...useOf(pid), pid }));
    const cores = uses.reduce((sum, { pid, cpu }) => sum + cpu - before.get(pid), 0) / seconds;
    const megabytes = uses.map(({ megabytes }) => megabytes.toFixed(0)).join(' + ');
    report(
      `used by ${name}`,
      `${cores.toFixed(2)} cores, ${name === 'Postgres' ? `${pids.length} processes` : `${megabytes} MB`}`,
    );
  }
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function benchCrowd() {
  const worker = { args: ['--capacity', String(RUNS / WORKERS)] };
  const team = await Team.start({}, { servers: 1, workers: Array(WORKERS).fill(worker) });
  const [[server], troupe] = [team.servers, await startTroupe()];
  try {
    const manual = await TestBoard.create(team);
    const quiet = { board: manual, id: await manual.card({ story: STORY }) };
    const { key } = await TestBoard.create(team, {
      ...{ workflowYaml, script, executor: 'host', maxRuns: RUNS },
      settings: { scheduling: { avoid_overlaps: false } },
    });
    const pause = (paused) =>
      must(
        server.owner.request(
          `mutation ($key: String!) { ${paused ? 'pause' : 'resume'}Board(key: $key) { ... on Refusal { code message } } }`,
          { key },
        ),
      );
    await pause(true);
    for (let card = 0; card < RUNS; card++) await must(server.owner.create(key, { title: `Card ${card}` }));
    await timeBoard('reference: no runs', server, key, quiet);
    await timeEdits('no runs', team, server, key, `${key}-1`);

    const began = performance.now();
    await pause(false);
    const atWork = `"Run" WHERE state = 'running' AND id IN (SELECT "runId" FROM "TranscriptEntry" WHERE seq = 2)`;
    while ((await count(team, atWork)) < RUNS) {
      if (performance.now() - began > 400_000) throw new Error(`Not all runs started:\n${team.errors.slice(-5000)}`);
      await sleep(500);
    }
    report(`${RUNS} runs are at work after`, `${((performance.now() - began) / 1000).toFixed(0)} s`);

    await reportUse(team, troupe);
    await timeBoard(`${RUNS} runs`, server, key, quiet);
    await timeEdits(`${RUNS} runs`, team, server, key, `${key}-1`);
    const [running, all] = [await count(team, atWork), await count(team, '"Run"')];
    if (running !== RUNS || all !== RUNS) throw new Error(`${running} runs of ${all} are still at work.`);
  } finally {
    await team.remove();
    troupe.kill();
    delete process.env.SLUICE_TEST_TROUPE;
  }
}
