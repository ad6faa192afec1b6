import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { retry } from 'es-toolkit';
import { TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { processesNaming } from '../support/processes.js';
import { fitnessFile, SHOP, UNIT_TESTS } from '../support/repository.js';
import { build, DILIGENT, isFinished, move, READY, scene } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

describe.each(['SIGTERM', 'SIGKILL'])('after %s and a new start', (signal) => {
  test('a run is replaced by one in the same worktree, and the old agent is gone', async () => {
    const latch = await Latch.create();
    const once = { run: `test -e test/draft.txt || { echo kept > test/draft.txt; ${latch.command}; }` };
    const board = await TestBoard.create(sluice, {
      ownProcess: true,
      script: [scene('dev', [{ say: 'Half way.' }, once, ...build(), move('review')]), ...DILIGENT],
    });
    const id = await board.card(READY);
    await latch.reached();
    const expectSaid = async () =>
      expect(JSON.stringify(await sluice.owner.transcript(`${id}.1`))).toContain('Half way.');
    await retry(expectSaid, { retries: 300, delay: 100 });

    expect(await sluice.stop(signal)).toBe(signal === 'SIGTERM' ? 0 : null);
    expect(processesNaming(realpathSync(join(sluice.home, 'postgres')))).toHaveLength(signal === 'SIGTERM' ? 0 : 1);
    await sluice.up();
    await latch.deserted();

    const card = await sluice.until(id, isFinished);
    expect(card.runs.map(({ state }) => state)).toEqual(['interrupted', 'finished', 'finished', 'finished']);
    await expectSaid();
    expect(readFileSync(join((await sluice.owner.claim(id)).worktree, 'test/draft.txt'), 'utf8')).toBe('kept\n');
  });

  test('a pending move is decided, even though every job was lost, but checks that kill the server are given up', async () => {
    const latch = await Latch.create();
    const files = { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command: latch.command }) };
    const board = await TestBoard.create(sluice, { files });
    const { id } = await board.cardBuilt();
    await board.builder.move(id, 'review', { wait: false });
    const other = await TestBoard.create(sluice, { files });
    const deadly = await other.cardBuilt();
    await other.builder.move(deadly.id, 'review', { wait: false });
    await latch.reached(2);
    await sluice.sql('UPDATE "CheckStart" SET count = count + 4 WHERE "cardId" = $1', [deadly.id]);

    await sluice.stop(signal);
    if (signal === 'SIGKILL') await sluice.sql('DROP SCHEMA bullmq CASCADE; DELETE FROM "Outbox"');
    await sluice.up();
    await latch.reached(3);
    latch.open();

    await sluice.until(id, ({ lane }) => lane === 'review');
    expect(await sluice.owner.evidence(id)).toMatchObject([{ outcome: 'pass' }, { outcome: 'pass' }]);
    const { lane } = await sluice.until(deadly.id, ({ pendingMove }) => !pendingMove);
    const [{ summary }] = await sluice.owner.evidence(deadly.id);
    expect([lane, summary.includes('died 5 times')]).toEqual(signal === 'SIGKILL' ? ['dev', true] : ['review', false]);
  });
});
