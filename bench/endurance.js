// Works one server hard, reads what it holds after each tenth, and fails if anything but history has grown. It needs Linux.
// SLUICE_BENCH_SCALE=0.1 does a tenth of the work.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Sluice } from '../server/test/support/sluice.js';
import { startTroupe } from '../server/test/support/troupe.js';
import { Deserters } from './endurance-deserters.js';
import { peakMemory, readGauges } from './endurance-gauges.js';
import { prepareMoves, prepareRuns } from './endurance-work.js';
import { median, report } from './measure.js';

const SCALE = Number(process.env.SLUICE_BENCH_SCALE ?? 1);
const [MOVES, RUNS, SESSIONS] = [50_000, 2_000, 1_000].map((count) => count * SCALE);
const MOST_MEGABYTES = 300;

/** The server's longest wait for a silent client, with the time that it may take to notice. */
const SILENCE_SECONDS = 180;

/** Each gauge's name, and how far it may rise from the third to fifth tenths to the last three. History has no limit. */
const GAUGES = {
  resident: ['resident memory, MB', 20],
  heap: ['live heap, MB', 4],
  code: ['compiled code, MB', 8],
  threads: ['threads', 0],
  children: ['child processes', 1],
  zombies: ['zombies', 0],
  // Spare pipes are made in batches, and used up.
  files: ['open files and pipes', 100],
  sockets: ['other sockets', 20],
  connections: ['Postgres connections', 4],
  backends: ['the memory of each, MB', 1.5],
  jobs: ['jobs and outbox, rows', 10],
  jobTables: ['their tables, MB', 2],
  notices: ['notices, MB', 0.1],
  deadRows: ['dead rows', 10_000],
  // It fills up to max_wal_size, which is twice this.
  wal: ['WAL, MB', 64],
  postgresLog: ["Postgres's log, MB", 0.01],
  worktrees: ['worktrees, MB', 1],
  checkouts: ['checkouts for checks, MB', 5],
  restOfData: ['the rest of the data, MB', 0.5],
  temporary: ['temporary files', 1],
  otherTables: ['history: tables, MB', Infinity],
  git: ['history: git, MB', Infinity],
};

const figure = (value) => (Number.isInteger(value) ? String(value) : value.toFixed(value < 10 ? 2 : 1));
const row = (name, cells) => console.log(name.padEnd(28) + cells.map((cell) => figure(cell).padStart(7)).join(''));

/** Prints every gauge, and answers what is not flat. */
function judge(samples) {
  row(
    'after each tenth',
    samples.map((_, index) => index + 1),
  );
  return Object.entries(GAUGES).flatMap(([key, [name, allowed]]) => {
    const values = samples.map((sample) => sample[key]);
    row(name, values);
    const rise = median(values.slice(-3)) - median(values.slice(2, 5));
    return rise > allowed ? [`${name} rose by ${figure(rise)}`] : [];
  });
}

async function reportHistory(sluice, samples, ofMoves) {
  const [first, last] = [samples[0], samples.at(-1)];
  const grown = (key) => (last[key] - first[key]) * 2 ** 20;
  const sizeAtFirst = (name) => first.tables.find((table) => table.name === name).size;
  for (const { name, size } of last.tables.toSorted((a, b) => b.size - a.size))
    if (size - sizeAtFirst(name) > SCALE / 2)
      report(`table ${name}`, `${figure(sizeAtFirst(name))} to ${figure(size)} MB`);
  const runs = await sluice.sql('SELECT state, count(*)::int FROM "Run" GROUP BY state ORDER BY state');
  const [{ landed }] = await sluice.sql(`SELECT count(*)::int AS landed FROM "Delivery" WHERE state = 'landed'`);
  report('runs', `${runs.map(({ state, count }) => `${count} ${state}`).join(', ')}; ${landed} cards landed`);
  const inKilobytes = (bytes) => `${(bytes / (RUNS * 0.9) / 1024).toFixed(1)} KB`;
  report('history of a move', `${(ofMoves / (MOVES * 0.9)).toFixed(0)} bytes`);
  report(
    'history of a run',
    `${inKilobytes(grown('otherTables') - ofMoves)} in tables, ${inKilobytes(grown('git'))} in git`,
  );
}

async function endure(sluice) {
  const [moveUpTo, runUpTo] = [await prepareMoves(sluice), await prepareRuns(sluice)];
  const deserters = await Deserters.prepare(sluice);
  const samples = [];
  let ofMoves = 0;
  for (let tenth = 1; tenth <= 10; tenth++) {
    await deserters.desert((SESSIONS * tenth) / 10);
    await runUpTo((RUNS * tenth) / 10);
    const before = await historyBytes(sluice);
    await moveUpTo((MOVES * tenth) / 10);
    if (tenth > 1) ofMoves += (await historyBytes(sluice)) - before;
    // The deserters' own are judged at the end, once the server has had time to give up on them.
    const deserted = deserters.open.size;
    const sample = await readGauges(sluice);
    samples.push({ ...sample, sockets: sample.sockets - deserted - sample.connections });
    report(`tenth ${tenth}`, `${figure(sample.resident)} MB, of which ${figure(sample.heap)} are live heap`);
  }
  const faults = judge(samples);
  await reportHistory(sluice, samples, ofMoves);

  const [peak, left] = [peakMemory(sluice), await deserters.outwait(SILENCE_SECONDS)];
  report('the most memory that the server ever held', `${peak.toFixed(0)} MB`, `${MOST_MEGABYTES} MB`);
  report('abandoned sockets that it never closed', String(left), '0');
  if (peak > MOST_MEGABYTES) faults.push(`it held ${peak.toFixed(0)} MB`);
  if (left > 0) faults.push(`${left} abandoned sockets are still open`);
  if (faults.length > 0) throw new Error(`The server did not stay flat: ${faults.join('; ')}.`);
}

async function historyBytes(sluice) {
  const [{ bytes }] = await sluice.sql(
    `SELECT sum(pg_total_relation_size(relid))::float AS bytes FROM pg_stat_user_tables WHERE schemaname = 'public'`,
  );
  return bytes;
}

export async function benchEndurance() {
  const sluice = new Sluice({ NODE_OPTIONS: '--inspect=127.0.0.1:0' });
  sluice.env.TMPDIR = join(sluice.folder, 'tmp');
  mkdirSync(sluice.env.TMPDIR);
  const troupe = await startTroupe();
  try {
    await sluice.up();
    await endure(sluice);
  } finally {
    await sluice.remove();
    troupe.kill();
    delete process.env.SLUICE_TEST_TROUPE;
  }
}
