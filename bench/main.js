// Times the built server as its users call it, on loopback. Pass part of a section's name to run only that one.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { must, TestBoard } from '../server/test/support/board.js';
import { CLIENTS } from '../server/test/support/clients.js';
import { STORY } from '../server/test/support/sample.js';
import { Sluice } from '../server/test/support/sluice.js';
import { benchBackup } from './backup.js';
import { benchBoardQuery, benchBrowser } from './board.js';
import { benchCrowd } from './crowd.js';
import { benchDashboard } from './dashboard.js';
import { benchEndurance } from './endurance.js';
import { benchFitness } from './fitness.js';
import { benchGates } from './gates.js';
import { benchLanding } from './landing.js';
import { benchLongRun } from './long-run.js';
import { largeBoard } from './large-board.js';
import { measure, report } from './measure.js';
import { benchOperations } from './operations/main.js';
import { benchOwnAgent } from './own-agent.js';
import { benchPages } from './pages.js';
import { benchRepository } from './repository.js';
import { benchReview } from './review.js';
import { benchHandOff, benchTranscript } from './runs.js';
import { benchSessions } from './sessions.js';
import { benchTui } from './tui.js';
import { benchTerminal } from './terminal.js';

const CROWD = 16;
const sluice = await Sluice.start();

const times = (count, make) => Promise.all(Array.from({ length: count }, make));
const crowdOf = (via, token) => times(CROWD, () => new CLIENTS[via](sluice.url, token));

const SECTIONS = {
  async 'move_card, backlog and todo'() {
    const board = await TestBoard.create(sluice);
    const ids = await times(CROWD, () => board.card({ story: STORY }));
    for (const via of ['mcp', 'graphql']) {
      const clients = await crowdOf(via, board.person.token);
      const step = (n, round) => must(clients[n].move(ids[n], round % 2 ? 'backlog' : 'todo', { reason: 'Timing.' }));
      if (via === 'mcp') {
        const ping = async (n) => (await clients[n].connected()).ping();
        report('reference: MCP ping, 16 clients', await measure(CROWD, ping));
        report('reference: MCP ping, 1 client', await measure(1, ping));
      }
      report(`backlog ↔ todo, ${via}, 16 clients`, await measure(CROWD, step), '400/s, p99 150 ms');
      report(`backlog ↔ todo, ${via}, 1 client`, await measure(1, step), 'p50 6 ms');
    }
    const cli = async (_, round) =>
      must((await sluice.cli('card', 'move', ids[0], round % 2 ? 'backlog' : 'todo', '--reason', 'x', '--json')).json);
    report(
      'reference: bare Node start',
      await measure(1, () => execFileSync(process.execPath, ['-e', ''], { env: sluice.env }), {
        seconds: 2,
        warmUp: 0,
      }),
    );
    report('backlog ↔ todo, CLI, whole process', await measure(1, cli, { seconds: 2, warmUp: 0 }));
  },

  async 'move_card, dev and review, evidence recorded'() {
    const board = await TestBoard.create(sluice);
    const cards = [];
    while (cards.length < CROWD) cards.push(await board.cardInReview());
    for (const via of ['mcp', 'graphql']) {
      const clients = await crowdOf(via, board.person.token);
      const step = (n, round) =>
        must(clients[n].move(cards[n].id, round % 2 ? 'review' : 'dev', { reason: 'Timing.' }));
      report(`dev ↔ review, ${via}, 16 clients`, await measure(CROWD, step), '70/s');
    }
  },

  async create_card() {
    for (const size of [5_000, 50_000]) {
      const board = await largeBoard(sluice, size);
      for (const via of ['mcp', 'graphql']) {
        const client = new CLIENTS[via](sluice.url, board.person.token);
        const create = () => must(client.create(board.key, { title: 'Timing', story: STORY }));
        report(`create_card, ${size} cards, ${via}, 1 client`, await measure(1, create, { seconds: 2 }), 'p50 10 ms');
      }
    }
  },

  'every operation and command': benchOperations,
  'board query': () => benchBoardQuery(sluice),
  'board in a browser': () => benchBrowser(sluice),
  'board in a terminal': () => benchTui(sluice),
  gates: () => benchGates(sluice),
  landing: () => benchLanding(sluice),
  'hand-off': () => benchHandOff(sluice),
  transcript: () => benchTranscript(sluice),
  diff: () => benchReview(sluice),
  'a large repository': () => benchRepository(sluice),
  'every page': benchPages,
  'a long run in the browser': benchLongRun,
  fitness: benchFitness,
  dashboard: benchDashboard,
  backup: benchBackup,
  sessions: benchSessions,
  'terminal echo and output': () => benchTerminal(sluice),
  'built-in agent': () => benchOwnAgent(sluice),
  'a crowd of runs': benchCrowd,
  endurance: benchEndurance,
};

try {
  const [{ server_version: postgres }] = await sluice.sql('SHOW server_version');
  console.log(`Node ${process.version}, Postgres ${postgres}, ${cpus().length} × ${cpus()[0].model}`);
  for (const [name, section] of Object.entries(SECTIONS).filter(([name]) => name.includes(process.argv[2] ?? ''))) {
    console.log(`\n${name}`);
    await section();
  }
  const resident = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(sluice.process.pid)]));
  console.log();
  report("the server's memory after all this", `${Math.round(resident / 1024)} MB`, '300 MB');
} finally {
  await sluice.remove();
}
