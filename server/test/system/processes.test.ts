import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { fitnessFile, SHOP, UNIT_TESTS } from '../support/repository.js';
import { move, scene } from '../support/scenes.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const quoted = (command) => `'${command.replaceAll("'", `'\\''`)}'`;
const quietly = (command) => ({ run: `${command} >/dev/null 2>&1 &` });

describe.each(['host', 'sandbox'])('on the %s executor', (executor) => {
  /** An agent that has left a child, a grandchild in its own session, and one that ignores SIGTERM. */
  async function agentWithStrays() {
    const [latch, strays, bystanders] = [await Latch.create(), await Latch.create(), await Latch.create()];
    const stubborn = strays.command.replace('"require', `"process.on('SIGTERM', () => {}); require`);
    const commands = [strays.command, `setsid sh -c ${quoted(strays.command)}`, `setsid ${stubborn}`];
    // Only the sandbox finds one that also drops its environment.
    if (executor === 'sandbox') commands.push(`env -i PATH="$PATH" setsid ${stubborn}`);
    const steps = [...commands.map(quietly), { run: latch.command }, move('blocked', 'Over.')];
    const board = await TestBoard.create(sluice, { executor, script: [scene('backlog', steps)], ownProcess: true });
    const id = await board.card();
    await Promise.all([strays.reached(commands.length), latch.reached()]);

    const bystander = spawn(bystanders.command, { shell: true, cwd: sluice.home, env: sluice.env });
    await bystanders.reached();
    return { board, id, latch, strays, bystander, bystanders };
  }

  /** So that the next server starts no agent for it. */
  const retire = ({ key }) => sluice.sql('UPDATE "Board" SET manual = true WHERE key = $1', [key]);

  const ENDINGS = {
    'a stop': ({ board, id }) => must(board.person.steer('stop', id)),
    'a finish': ({ latch }) => latch.open(),
    async 'a shutdown'({ board, strays }) {
      await retire(board);
      await sluice.stop();
      await strays.deserted();
      await sluice.up();
    },
    async 'kill -9'({ board, strays }) {
      await retire(board);
      await sluice.stop('SIGKILL');
      // On the host, it takes the next server to end them.
      if (executor === 'sandbox') await strays.deserted();
      await sluice.up();
    },
  };

  test.each(Object.keys(ENDINGS))('nothing that an agent started outlives %s, and a bystander does', async (ending) => {
    const left = await agentWithStrays();
    const before = [...left.strays.arrivals];
    await ENDINGS[ending](left);
    await Promise.all(before.map((socket) => socket.closed || new Promise((end) => socket.on('close', end))));

    expect(left.bystanders.arrivals.map(({ closed }) => closed)).toEqual([false]);
    expect(left.bystander.signalCode).toBeNull();
    for (const latch of [left.bystanders, left.strays, left.latch]) latch.open();
  });

  test('a check that is stopped gets SIGTERM, and time to act on it', async () => {
    const [latch, marker] = [await Latch.create(), join(sluice.shared, `tidied-${executor}`)];
    const command = `trap 'sleep 0.2; touch ${marker}; exit' TERM; ${latch.command} & wait`;
    const files = { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command }) };
    const board = await TestBoard.create(sluice, { executor, files });
    const { id } = await board.cardBuilt();
    const asked = board.builder.move(id, 'review');
    await latch.reached();
    await must(board.person.steer('stop', id));
    await asked;
    await latch.deserted();

    // The next card's checks wait until this one's are gone.
    latch.open();
    await board.cardInReview();
    expect(existsSync(marker)).toBe(true);
  });

  test('runs and checks that are alive together have different ports', async () => {
    const [latch, ports] = [await Latch.create(), join(sluice.shared, `ports-${executor}`)];
    writeFiles('/', { [ports]: '' });
    const command = `echo $PORT >> ${ports}; ${latch.command}`;
    const files = { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command }) };
    const checking = await TestBoard.create(sluice, { executor, files });
    const script = [scene('backlog', [{ run: command }, move('blocked', 'Over.')])];
    const running = await TestBoard.create(sluice, { executor, script });
    const [checked] = [checking.cardInReview(), await running.card(), await running.card()];
    await latch.reached(3);

    expect(new Set(readFileSync(ports, 'utf8').match(/^\d{4,5}$/gm)).size).toBe(3);
    latch.open();
    await checked;
  });
});
