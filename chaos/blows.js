import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { kill } from './processes.js';
import { OWN_CONNECTION } from './target.js';
import { within } from './wait.js';

// Each blow returns whether it really hit something. One that is about a single card returns that card's id.

const PAST_A_LEASE_MS = 22_000;
const SERVERS = `FROM pg_stat_activity WHERE backend_type = 'client backend' AND application_name <> '${OWN_CONNECTION}'`;

async function server({ target }) {
  const wasAlive = (await target.stop('SIGKILL')) === null;
  target.launch();
  return wasAlive;
}

const postmaster = ({ target }) => target.killPostmaster();

async function agent({ target, random }) {
  const isAgent = ({ args }) => args[1]?.endsWith('chaos/agent.js');
  const agents = await within(10, () => {
    const found = target.processes().filter(isAgent);
    return found.length > 0 && found;
  });
  const victim = agents && random.pick(agents);
  return victim && kill(victim) && basename(victim.cwd);
}

/** Postgres then ends every connection, and recovers from its log. */
async function backend({ target, random }) {
  const { pid } = random.pick(await target.sql(`SELECT pid ${SERVERS} ORDER BY pid`)) ?? {};
  const victim = target.processes().find((one) => one.pid === pid);
  return victim !== undefined && kill(victim);
}

/** With BullMQ's table locked, a card's change is committed and its job cannot follow. The server dies just there. */
async function betweenCommitAndJob({ target, makeChange }) {
  const client = await target.connect();
  try {
    await client.query('BEGIN; LOCK TABLE bullmq.job IN EXCLUSIVE MODE');
    const unsent = async () =>
      (await client.query('SELECT FROM "Outbox" WHERE id NOT IN (SELECT id FROM bullmq.job)')).rowCount > 0;
    await makeChange();
    if (!(await within(10, unsent))) return false;
    await target.stop('SIGKILL');
    // An insert that waits for the lock would otherwise go through, though its sender is dead.
    await target.sql(`SELECT pg_terminate_backend(pid, 5000) ${SERVERS}`);
    return await unsent().finally(() => target.launch());
  } finally {
    await client.end();
  }
}

/** The server is killed, and the next is hit at some moment of its start. */
async function duringStart(scene) {
  const { target, random } = scene;
  await server(scene);
  // Most of a start is the loading of code, so every other blow waits until it has reached the database.
  const hasLock = async () => (await target.sql(`SELECT ${SERVERS} AND application_name LIKE 'sluice %'`)).length > 0;
  await delay(random.below(500));
  if (random.below(2) === 0) await within(30, hasLock, 10);
  await delay(random.below(200));
  return !(await target.isReady()) && random.pick([server, postmaster])(scene);
}

/** Postgres is killed, and then the server that is bringing it back, or the new Postgres as soon as it is there. */
async function duringRecovery(scene) {
  const { target, random } = scene;
  if (!postmaster(scene) || !(await within(5, async () => !(await target.isReady()), 10))) return false;
  if (random.below(2) === 0) return within(20, () => postmaster(scene), 20);
  await delay(random.below(1000));
  return !(await target.isReady()) && server(scene);
}

/** For two seconds from the first that is caught, every job is deleted, whether it waits or is being done. */
async function jobs({ target, makeChange }) {
  const client = await target.connect();
  const lose = async () => (await client.query('DELETE FROM "Outbox"; DELETE FROM bullmq.job'))[1].rowCount > 0;
  try {
    const [caught] = await Promise.all([within(10, lose, 5), makeChange()]);
    if (caught) await within(2, () => lose().then(() => false), 5);
    return caught;
  } finally {
    await client.end();
  }
}

/** All but the one that holds the server's lock, so that it does not start afresh. */
async function connections({ target }) {
  const cut = await target.sql(`SELECT pg_terminate_backend(pid) ${SERVERS} AND application_name NOT LIKE 'sluice %'`);
  return cut.length > 0;
}

async function freeze({ target }) {
  const leases = `SELECT FROM "Run" WHERE state = 'running'`;
  await within(10, async () => (await target.sql(leases)).length > 0);
  target.process.kill('SIGSTOP');
  try {
    await delay(PAST_A_LEASE_MS);
    return (await target.sql(`${leases} AND "leaseUntil" < now()`)).length > 0;
  } finally {
    target.process.kill('SIGCONT');
  }
}

/** `share` is how many of a hundred blows are of the kind. The rarest is last, so that short runs go without it. */
export const BLOWS = [
  { name: 'server killed', share: 17, strike: server },
  { name: 'agent killed', share: 18, strike: agent },
  { name: 'postmaster killed', share: 12, strike: postmaster },
  { name: 'server killed between a commit and its job', share: 10, strike: betweenCommitAndJob },
  { name: 'backend killed', share: 9, strike: backend },
  { name: 'jobs lost', share: 8, strike: jobs },
  { name: 'connections cut', share: 8, strike: connections },
  { name: 'server or Postgres killed during a start', share: 8, strike: duringStart, kills: 2 },
  { name: 'server or Postgres killed during a recovery', share: 8, strike: duringRecovery, kills: 2 },
  { name: 'server frozen past a lease', share: 2, strike: freeze },
];

/** One of each kind and then the rest by share, in random order, each due once so many cards are finished. */
export function planBlows(random, { kills, cards }) {
  const turns = BLOWS.flatMap((blow) => Array.from({ length: kills }, (_, n) => ({ blow, turn: n / blow.share })));
  const chosen = turns.sort((a, b) => a.turn - b.turn).slice(0, kills);
  const moments = chosen.map(() => random.below(cards)).sort((a, b) => a - b);
  return random.shuffle(chosen).map(({ blow }, index) => ({ ...blow, afterCards: moments[index] }));
}
