// Types in a shell through GraphQL, and floods it, while cards are moved on the same server.
import { execFileSync } from 'node:child_process';
import { must, TestBoard } from '../server/test/support/board.js';
import { STORY } from '../server/test/support/sample.js';
import { TestTerminal } from '../server/test/support/terminals.js';
import { measure, report } from './measure.js';

const MEGABYTES = 100;

/** Of the server, and of its one terminal's keeper. */
function memoryOf({ process: { pid } }) {
  const rows = execFileSync('ps', ['-Ao', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const server = rows.find(([id]) => id === String(pid));
  const keeper = rows.find(([, parent, ...rest]) => parent === String(pid) && rest.at(-1).endsWith('keeper.js'));
  return [server, keeper].map(([, , rss]) => `${Math.round(rss / 1024)} MB`).join(', ');
}

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function benchTerminal(sluice) {
  const board = await TestBoard.create(sluice);
  const [cardId, moved] = [await board.card(), await board.card({ story: STORY })];
  const move = (_, round) => must(board.person.move(moved, round % 2 ? 'backlog' : 'todo', { reason: 'Timing.' }));
  await (await TestTerminal.open(sluice, { cardId })).close();
  let terminal;
  const opening = await timed(async () => {
    terminal = await TestTerminal.open(sluice, { cardId });
    await terminal.run('echo ready$((1))', /ready1/);
  });
  report('open a shell, to the output of its first command', `${opening.toFixed(0)} ms`);

  /** It skips the emulator, whose own time is not the server's. */
  async function untilSent(pattern) {
    while (!pattern.test((await terminal.frames.next()).value.data.terminalOutput.data));
  }
  await terminal.run('cat > /dev/null', /cat > \/dev\/null\n/);
  const echo = (_, round) => Promise.all([terminal.type(round % 2 ? '\r' : 'x'), untilSent(/./s)]);
  report('a key, to its echo', await measure(1, echo));
  await terminal.type('\x03');
  report('reference: backlog ↔ todo, 1 client', await measure(1, move));
  report('memory of the server and the keeper', memoryOf(sluice));

  const lines = `yes ${'a line of output, '.repeat(4)} | head -c ${MEGABYTES}000000; echo done$((1))\r`;
  const flooding = await timed(() => Promise.all([terminal.type(lines), untilSent(/done1/)]));
  report(`${MEGABYTES} MB of output, with a reader`, `${(MEGABYTES / (flooding / 1000)).toFixed(1)} MB/s`);
  report('memory after it', memoryOf(sluice));

  await terminal.type('yes\r');
  const stopped = untilSent(/status130/);
  report('backlog ↔ todo beside `yes`', await measure(1, move));
  report('memory beside `yes`', memoryOf(sluice));
  const stopping = await timed(async () => {
    await terminal.type('\x03');
    await Promise.all([terminal.type('echo status$?\r'), stopped]);
  });
  report("Ctrl-C, to the next command's output", `${stopping.toFixed(0)} ms`);
  await terminal.close();
}
