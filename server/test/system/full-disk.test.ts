import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../../src/agent/builtin/tools/files.js';
import { Guard } from '../../src/agent/builtin/tools/guard.js';
import { copyBlankCluster } from '../support/blank-cluster.js';
import { must, TestBoard } from '../support/board.js';
import { McpClient } from '../support/clients.js';
import { deliver, deliveryOnce, hasLanded } from '../support/delivery.js';
import { bareRepository, setHook, trailersOn } from '../support/landing.js';
import { fitnessFile, git, SHOP, UNIT_TESTS } from '../support/repository.js';
import { build, DILIGENT, isFinished, move, READY, scene } from '../support/scenes.js';
import { ROOT } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { SmallDisk } from '../support/small-disk.js';

// The tests are one story, in order, on a real file system of 256 MB.

const BACK = 'The disk has room again';

const sluice = new Sluice();
let disk, home, full, board, id;
beforeAll(async () => {
  disk = await SmallDisk.mount(sluice.folder, 256);
  home = sluice.env.SLUICE_HOME = join(disk.path, 'data');
  full = `The disk that holds ${home} is full`;
  Object.assign(sluice, { home: disk.fromOutside(home), node: disk.node });
  await copyBlankCluster(sluice.home);
});
afterAll(() => sluice.remove().finally(() => disk.unmount()));

const fillOnce = (mark) =>
  `test -e ${sluice.shared}/${mark} || { touch ${sluice.shared}/${mark}; ${disk.fillCommand}; }`;
const times = (words) => sluice.errors.split(words).length - 1;

/** Waits for the disk to have been found full this often, and frees it. */
async function outlast(episodes) {
  if (times(full) < episodes) await sluice.saysAfter(full, () => undefined);
  await sluice.saysAfter(BACK, () => disk.free());
}

test('a start on a full disk names it, and an edit leaves the file as it was', async () => {
  const cwd = disk.fromOutside(disk.path);
  for (const name of ['edited', 'spare']) writeFileSync(join(cwd, name), 'Hours of work');
  disk.fill();

  for (const folder of [home, join(disk.path, 'new')]) {
    const refused = await sluice.cli('up', '--port', '0', { env: { SLUICE_HOME: folder } });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`holds ${folder} is full: it has 0 MB`) });
  }
  // With one block free, a write begins well.
  rmSync(join(cwd, 'spare'));
  const guard = await Guard.over(cwd, []);
  const ofAgent = await write.prepare({ path: 'edited', content: 'x'.repeat(200_000) }, { cwd, guard });
  await expect(ofAgent.run()).rejects.toThrow('ENOSPC');
  const ofHooks = `import { planChange } from '${ROOT}server/dist/cli/hooks/settings-file.js';
    planChange('${disk.path}/edited', () => 'x'.repeat(200_000)).make()`;
  expect(String(spawnSync(disk.node, ['--input-type=module', '-e', ofHooks]).stderr)).toContain('ENOSPC');
  expect(readFileSync(join(cwd, 'edited'), 'utf8')).toBe('Hours of work');
  disk.free();
});

test('an agent, a check and a landing each fill it, and the card lands with all its work and no failure', async () => {
  await sluice.up();
  const command = `{ ${fillOnce('check')}; } && ${UNIT_TESTS.command}`;
  const { repo } = bareRepository(sluice, { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command }) });
  setHook(repo, 'post-receive', fillOnce('landing'));
  const draft = `test -e ${sluice.shared}/agent || echo kept > test/draft.txt`;
  const dev = scene('dev', [{ run: draft }, { run: fillOnce('agent') }, ...build(), move('review')]);
  board = await TestBoard.create(sluice, { repo, script: [dev, ...DILIGENT], ownProcess: true, executor: 'host' });
  id = await board.card(READY);

  await outlast(1);
  await outlast(2);
  await sluice.until(id, isFinished);
  await deliver(board.person, id).catch(() => 'The answer may be lost.');
  await outlast(3);
  await deliveryOnce(board.person, id, hasLanded);

  expect([trailersOn(repo), git(repo, 'show', 'main:test/draft.txt')]).toEqual([[id], 'kept']);
  const outcomes = (await sluice.owner.evidence(id)).map(({ outcome }) => outcome);
  expect(new Set(outcomes)).toEqual(new Set(['pass', 'approved']));
  const cutShort = (await sluice.owner.get(id)).runs.filter(({ state }) => state !== 'finished');
  expect(new Set(cutShort.map(({ message }) => message))).toEqual(new Set(['The disk was full.']));
  expect(await sluice.sql(`SELECT FROM "Event" WHERE type IN ('restarted', 'attempt_failed', 'bounced')`)).toEqual([]);
  expect(await sluice.sql('SELECT FROM "CheckStart" WHERE count > 0')).toEqual([]);
});

test('every caller is told, a backup can still go elsewhere, and what was acknowledged outlives a panic of Postgres', async () => {
  const manual = await TestBoard.create(sluice, { repo: board.repo });
  const kept = await manual.card({ title: 'The last one' });
  const mcp = await new McpClient(sluice.url, sluice.ownerToken).connected();
  const linesBefore = times('\n');

  await sluice.saysAfter(full, () => disk.fill());

  expect(await sluice.cli('board', 'list')).toMatchObject({ code: 1, stderr: expect.stringContaining(full) });
  await expect(mcp.callTool({ name: 'get_card', arguments: { cardId: id } })).rejects.toThrow(full);
  const page = await fetch(sluice.url, { headers: { accept: 'text/html' } });
  expect([page.status, await page.text()]).toEqual([503, expect.stringMatching(`^${full}`)]);
  const beside = await sluice.cli('backup', join(disk.path, 'backup.tar.gz'));
  expect(beside.stderr).toContain(`No backup was written. The disk that holds ${disk.path} is full`);
  expect(readdirSync(disk.fromOutside(disk.path)).filter((name) => name.startsWith('backup'))).toEqual([]);
  expect((await sluice.cli('backup', join(sluice.folder, 'elsewhere.tar.gz'), '--json')).json.cards).toBe(2);

  const growLog = "DO $$ BEGIN LOOP PERFORM pg_logical_emit_message(false, '', ''), pg_switch_wal(); END LOOP; END $$";
  await expect(sluice.sql(growLog)).rejects.toThrow(/No space left on device|terminated/);
  await sluice.saysAfter(BACK, () => disk.free());

  expect((await manual.person.get(kept)).title).toBe('The last one');
  await must(manual.person.update(kept, { comment: 'It goes on.' }));
  expect(times('\n') - linesBefore).toBe(2);
});
