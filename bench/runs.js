// Times the hand-off from a move to the agent's process, and moves while an agent floods its transcript.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stringify } from 'yaml';
import { must, TestBoard } from '../server/test/support/board.js';
import { Latch } from '../server/test/support/latch.js';
import { STORY } from '../server/test/support/sample.js';
import { move, scene } from '../server/test/support/scenes.js';
import { measure, median, report } from './measure.js';
import { checkoutOf } from './repositories.js';

const ROUNDS = 15;

const workflowYaml = stringify({
  id: 'timing',
  lanes: [{ id: 'ready' }, { id: 'dev', specialist: 'dev-executor' }, { id: 'next', specialist: 'done-reporter' }],
});

/** The start of a command line whose first act is to reach the latch. */
const announce = (latch) => `: 3<>/dev/tcp/127.0.0.1/${latch.server.address().port}`;

async function timeToArrival(latch, act) {
  const [began, arrival] = [performance.now(), once(latch.server, 'connection').then(() => performance.now())];
  await act();
  return (await arrival) - began;
}

const inMs = (timings) => `p50 ${median(timings).toFixed(0)} ms, most ${Math.max(...timings).toFixed(0)} ms`;

async function boardAnnouncing(sluice, latch, script, settings) {
  const board = await TestBoard.create(sluice, { via: 'mcp', workflowYaml, script, ...settings });
  const id = board.key.toLowerCase();
  const { command, args } = (await sluice.cli('agent', 'list', '--json')).json.find((agent) => agent.id === id);
  await sluice.cli('agent', 'add', id, '--', 'bash', '-c', `${announce(latch)}; exec "$@"`, '-', command, ...args);
  return board;
}

export async function benchHandOff(sluice) {
  const [latch, working] = [await Latch.create(), await Latch.create()];
  const bare = [];
  while (bare.length < ROUNDS) bare.push(await timeToArrival(latch, () => spawn('bash', ['-c', announce(latch)])));
  report('reference: starting the bare command', inMs(bare));

  const script = [scene('dev', [{ run: working.command }, move('next')]), scene('next', [{ run: working.command }])];
  for (const [executor, files, rounds = ROUNDS] of [
    ['sandbox', 0],
    ['sandbox', 5_000],
    ['sandbox', 50_000, 3],
    ['host', 0],
  ]) {
    const board = await boardAnnouncing(sluice, latch, script, { executor, repo: checkoutOf(sluice, files) });
    const atWork = async (act) => {
      const reached = working.reached(working.arrivals.length + 1);
      const time = await timeToArrival(latch, act);
      await reached;
      return time;
    };
    // A claim is answered once the last run's processes are gone.
    const putBack = async (id) => {
      await must(board.person.move(id, 'ready', { reason: 'Timing.' }));
      await must(board.person.claim(id));
      await must(sluice.owner.steer('stop', id));
    };
    const timings = { first: [], later: [], relay: [] };
    // The first round finds the repository cold.
    for (let round = 0; round <= rounds; round++) {
      const id = await board.card();
      const toDev = () => must(board.person.move(id, 'dev'));
      timings.first.push(await atWork(toDev));
      await putBack(id);
      timings.later.push(await atWork(toDev));
      timings.relay.push(await atWork(() => working.arrivals.at(-1).end()));
      await putBack(id);
    }
    const where = `${executor}, ${files ? `${files.toLocaleString('en')} files` : 'small'}`;
    report(`move → agent started, no worktree yet, ${where}`, inMs(timings.first.slice(1)), '70 ms');
    report(`move → agent started, with a worktree, ${where}`, inMs(timings.later.slice(1)), '70 ms');
    report(`one agent's move → the next started, ${where}`, inMs(timings.relay.slice(1)));
  }
}

export async function benchTranscript(sluice) {
  const manual = await TestBoard.create(sluice, { via: 'mcp' });
  const id = await manual.card({ story: STORY });
  const step = (_, round) => must(manual.person.move(id, round % 2 ? 'backlog' : 'todo', { reason: 'Timing.' }));
  report('reference: move_card, 1 client', await measure(1, step, { seconds: 2 }));

  for (const times of [100_000, 1_000_000]) {
    const [before, after] = [await Latch.create(), await Latch.create()];
    const flood = [{ run: before.command }, { stream: 'word ', times }, { run: after.command }];
    const board = await TestBoard.create(sluice, { via: 'mcp', script: [scene('backlog', flood)] });
    const flooded = await board.card();
    await before.reached();
    const began = performance.now();
    const took = after.reached().then(() => (performance.now() - began) / 1000);
    before.open();
    const chunks = `${times.toLocaleString('en')} chunks`;
    report(`move_card while ${chunks} stream`, await measure(1, step, { seconds: 1, warmUp: 0 }));
    report(`the time that they take`, `${(await took).toFixed(1)} s`);

    const asked = performance.now();
    await must(board.person.move(flooded, 'blocked', { reason: 'Timing.' }));
    report(`move_card on the card that has ${chunks}`, `${(performance.now() - asked).toFixed(1)} ms`);
  }
}
