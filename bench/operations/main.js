// Times every operation, tool and command on two servers, whose boards differ only in size. A regular expression after the
// section's name keeps the rows whose title it matches.
import { setTimeout as sleep } from 'node:timers/promises';
import { Stage } from '../../server/test/support/roles/stage.js';
import { report } from '../measure.js';
import { SIZES, swell } from '../sized-boards.js';
import { apiTrials } from './api.js';
import { NOT_HERE } from './command-lines.js';
import { commandTrials } from './commands.js';
import { compare, print, printHeading, printWorst } from './comparison.js';

/** Long enough for the counter's sweep, and for five of the reconciler's. */
const IDLE_SECONDS = 15;

const metricsOf = ({ url, owner }) =>
  fetch(`${url}/metrics`, { headers: owner.headers }).then((answer) => answer.text());

const SCRAPE = { title: 'GET /metrics', rounds: 5, play: ({ sluice }, timed) => timed(() => metricsOf(sluice)) };

/** It ends the stage's runs, so it comes last. */
const START = {
  title: 'sluice up, until it is ready',
  rounds: 3,
  async play({ sluice, callers }, timed) {
    await sluice.stop();
    await timed(() => sluice.up());
    callers.owner = sluice.owner;
    return '';
  },
};

export async function benchOperations() {
  const stages = Object.values(SIZES).map((size) => Object.assign(new Stage(), { size, mocks: [] }));
  try {
    for (const stage of stages) {
      await stage.set();
      // Only the tests' snapshots use it, and a restart would break it.
      await stage.database.end();
    }
    // Before the boards are filled, so that a missing row is told at once.
    const trials = [...(await apiTrials(stages[0])), SCRAPE, ...(await commandTrials())];
    for (const { board, size } of stages) await swell(board, size);

    const results = [];
    const play = async (some) => {
      for (const trial of some.filter(({ title }) => new RegExp(process.argv[3] ?? '').test(title))) {
        results.push(await compare(stages, trial));
        print(results.at(-1));
      }
    };
    printHeading();
    await play(trials.filter(({ isLast }) => !isLast));
    await play([START]);
    await idle(stages);
    await play(trials.filter(({ isLast }) => isLast));
    for (const [name, where] of Object.entries(NOT_HERE)) report(`sluice ${name}`, where);
    printWorst(results);
  } finally {
    for (const stage of stages) {
      await stage.remove();
      for (const mock of stage.mocks) await mock.stop();
    }
  }
}

async function idle(stages) {
  const usage = async ({ sluice }) => {
    const [database] = await sluice.sql(
      `SELECT active_time, tup_returned FROM pg_stat_database WHERE datname = current_database()`,
    );
    return [
      /^\w*process_cpu_seconds_total\S* (.+)/m.exec(await metricsOf(sluice))[1] * 1000,
      database.active_time,
      database.tup_returned,
    ];
  };
  // Postgres may take ten seconds to count what a connection has done.
  await sleep(11_000);
  const before = await Promise.all(stages.map(usage));
  await sleep(IDLE_SECONDS * 1000);
  for (const [place, stage] of stages.entries()) {
    const [server, database, rows] = (await usage(stage)).map((now, n) => (now - before[place][n]) / IDLE_SECONDS);
    report(
      `idle, ${stage.size} cards, each second`,
      `${server.toFixed(1)} ms of the server's CPU, ${database.toFixed(1)} ms in Postgres, ${rows.toFixed(0)} rows read`,
    );
  }
}
