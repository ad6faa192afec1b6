// Times whole `sluice sessions list --json` processes beside a bare Node, taken in turns.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../server/test/support/scratch.js';
import { idOf, writeManySessions } from '../server/test/support/session-stores.js';
import { Sluice } from '../server/test/support/sluice.js';
import { median, report } from './measure.js';

const LIST = [join(ROOT, 'server/dist/cli/main.js'), 'sessions', 'list', '--json'];
const REPORTED = 200;

function time({ env }, args) {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, maxBuffer: 2 ** 30 });
  if (status !== 0 || stderr.length > 0) throw new Error(stderr.toString());
  return { ms: performance.now() - began, stdout };
}

function row(work, sluice, { count, rounds, target, before, done = 0 }) {
  const pairs = Array.from({ length: rounds }, (_, round) => {
    before?.(round);
    const { ms, stdout } = time(sluice, LIST);
    const states = JSON.parse(stdout).map(({ state }) => state);
    if (states.length !== count || states.filter((state) => state === 'done').length !== done)
      throw new Error(`It listed ${states.length} sessions, or the wrong states.`);
    return [ms, time(sluice, ['-e', '']).ms];
  });
  const [list, node] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(0));
  report(`${count.toLocaleString('en')} files of 2 MB, ${work}`, `p50 ${list} ms, bare Node ${node} ms`, target);
}

/** What the system takes to hand over the heads of the files, with nothing made of them. */
function reportReading(home, count) {
  const paths = readdirSync(home, { recursive: true }).filter((path) => path.endsWith('.jsonl'));
  const head = Buffer.alloc(256 * 1024);
  const began = performance.now();
  for (const path of paths) {
    const file = openSync(join(home, path));
    readSync(file, head);
    closeSync(file);
  }
  report(
    `reference: reading 256 KB of each of ${count.toLocaleString('en')}`,
    `${(performance.now() - began).toFixed(0)} ms`,
  );
}

async function reportSome({ url, ownerToken }) {
  const headers = { authorization: `Bearer ${ownerToken}`, 'content-type': 'application/json' };
  for (let number = 0; number < REPORTED; number++) {
    const body = JSON.stringify({ hook_event_name: 'Stop', session_id: idOf(number * 4), cli_type: 'claude' });
    const { ok } = await fetch(`${url}/api/event`, { method: 'POST', headers, body });
    if (!ok) throw new Error('An event was refused.');
  }
}

export async function benchSessions() {
  const sluice = new Sluice();
  const { HOME } = sluice.env;
  const forget = () => rmSync(join(sluice.home, 'sessions'), { recursive: true, force: true });
  try {
    writeManySessions(HOME, 10_000);
    reportReading(HOME, 10_000);
    const warm = { count: 10_000, rounds: 15, target: '300 ms' };
    row('no cache', sluice, { count: 10_000, rounds: 3, before: forget });
    row('warm', sluice, warm);
    row('warm, one changed', sluice, { ...warm, before: () => writeManySessions(HOME, 1) });
    await sluice.up();
    await reportSome(sluice);
    row(`warm, ${REPORTED} states from a server`, sluice, { ...warm, done: REPORTED });
    await sluice.stop();

    writeManySessions(HOME, 90_000, 10_000);
    reportReading(HOME, 100_000);
    row('no cache', sluice, { count: 100_000, rounds: 1, before: forget });
    row('warm', sluice, { count: 100_000, rounds: 3 });
  } finally {
    await sluice.remove();
  }
}
