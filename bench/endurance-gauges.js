// Reads what a server holds, from Linux, its Postgres and V8's inspector. Sizes are in megabytes.
import { once } from 'node:events';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import WebSocket from 'ws';

const MB = 2 ** 20;
const NOTICE_QUEUE_MB = 8192;

/** Whatever is looked at may end, or be deleted, meanwhile. */
function unlessGone(look, otherwise) {
  try {
    return look();
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(error.code)) return otherwise;
    throw error;
  }
}

const proc = (pid, file) => unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'), '');
const field = (pid, name) => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(proc(pid, 'status'))?.[1] ?? 0);

export const peakMemory = ({ process }) => field(process.pid, 'VmHWM') / 1024;

function ofProcess(pid) {
  const handles = readdirSync(`/proc/${pid}/fd`).map((fd) =>
    unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`), ''),
  );
  const sockets = handles.filter((target) => target.startsWith('socket:')).length;
  const children = readdirSync('/proc').filter((name) => Number(name) && field(name, 'PPid') === pid);
  return {
    resident: field(pid, 'VmRSS') / 1024,
    files: handles.length - sockets,
    sockets,
    children: children.length,
    zombies: children.filter((child) => /^State:\s*Z/m.test(proc(child, 'status'))).length,
    threads: field(pid, 'Threads'),
  };
}

/** The server must have been started with `--inspect`. Code is apart, since V8 goes on compiling it for minutes. */
async function liveHeap({ errors }) {
  const socket = new WebSocket(/ws:\/\/127\.0\.0\.1:\S+/.exec(errors)[0]);
  const ask = async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    return JSON.parse((await once(socket, 'message'))[0]).result;
  };
  await once(socket, 'open');
  await ask('HeapProfiler.collectGarbage');
  const { usedSize } = await ask('Runtime.getHeapUsage');
  const expression = "require('node:v8').getHeapCodeStatistics()";
  const { result } = await ask('Runtime.evaluate', { expression, includeCommandLineAPI: true, returnByValue: true });
  socket.close();
  const code = result.value.code_and_metadata_size + result.value.bytecode_and_metadata_size;
  return { heap: (usedSize - code) / MB, code: code / MB };
}

async function ofDatabase(sluice) {
  const backends = await sluice.sql(
    `SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`,
  );
  const tables = await sluice.sql(
    `SELECT schemaname || '.' || relname AS name, pg_total_relation_size(relid)::float / ${MB} AS size,
       n_live_tup::int AS live, n_dead_tup::int AS dead FROM pg_stat_user_tables`,
  );
  const [{ notices, jobs }] = await sluice.sql(
    `SELECT pg_notification_queue_usage() * ${NOTICE_QUEUE_MB} AS notices,
       (SELECT count(*) FROM "Outbox")::int + (SELECT count(*) FROM bullmq.job)::int AS jobs`,
  );
  const isJobs = ({ name }) => name.startsWith('bullmq.') || name === 'public.Outbox';
  return {
    connections: backends.length,
    backends: sumBy(backends, ({ pid }) => field(pid, 'RssAnon')) / 1024 / backends.length,
    jobs,
    notices,
    deadRows: sumBy(tables, ({ dead }) => dead),
    jobTables: sumBy(tables.filter(isJobs), ({ size }) => size),
    otherTables: sumBy(tables, (table) => (isJobs(table) ? 0 : table.size)),
    tables,
  };
}

/** Blocks, not lengths, since a small file takes a whole one. */
function sizeOf(path) {
  return unlessGone(() => {
    const about = lstatSync(path);
    const inside = about.isDirectory() ? sumBy(readdirSync(path), (name) => sizeOf(join(path, name))) : 0;
    return (about.blocks * 512) / MB + inside;
  }, 0);
}

function ofDisk({ home, env }) {
  const [postgres, repositories] = [join(home, 'postgres/data'), join(home, 'repos')];
  const ofRepositories = (part) => sumBy(readdirSync(repositories), (name) => sizeOf(join(repositories, name, part)));
  const [git, worktrees] = [ofRepositories('mirror.git') + ofRepositories('work.git'), ofRepositories('worktrees')];
  return {
    wal: sizeOf(join(postgres, 'pg_wal')),
    postgresLog: sizeOf(join(postgres, 'postgres.log')),
    git,
    worktrees,
    checkouts: ofRepositories('.') - git - worktrees,
    restOfData: sizeOf(home) - sizeOf(join(home, 'postgres')) - sizeOf(repositories),
    temporary: readdirSync(env.TMPDIR).length,
  };
}

/** The process comes first, before a collection that it would not have made by itself. */
export async function readGauges(sluice) {
  const own = ofProcess(sluice.process.pid);
  return { ...own, ...(await ofDatabase(sluice)), ...(await liveHeap(sluice)), ...ofDisk(sluice) };
}
