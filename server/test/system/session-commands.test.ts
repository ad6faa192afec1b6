import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Reporter } from '../support/sessions.js';
import { idOf, STORES } from '../support/session-stores.js';
import { Sluice } from '../support/sluice.js';

const HOME = scratchFolder();
const SHOP = join(HOME, "Ann's shop");
const [TOTALS, COUPONS, GONE] = [idOf(0xa1), idOf(0xa2), idOf(0xb0000000)];
/** A teammate's machine, on which no server runs. */
const laptop = { HOME, SLUICE_HOME: join(HOME, '.sluice'), PATH: join(HOME, 'bin') };
let sluice: Sluice;

beforeAll(async () => {
  mkdirSync(SHOP);
  writeFiles(HOME, {
    ...STORES.claude(TOTALS, SHOP, 'Mend the totals'),
    ...STORES.codex(COUPONS, SHOP, 'Add coupons'),
    ...STORES.claude(GONE, '/gone/blog', 'Write a post'),
    '.claude/projects/-gone-blog/empty.jsonl': '',
    'bin/claude': '#!/bin/sh\nread line\necho "$line: $(pwd -P): $*"\nexit 7\n',
  });
  chmodSync(join(HOME, 'bin/claude'), 0o755);
  sluice = await Sluice.start();
});

afterAll(async () => {
  await sluice.remove();
  rmSync(HOME, { recursive: true });
});

const sessions = (env: object, ...args: string[]) =>
  sluice.cli('sessions', ...args, { env: { ...laptop, ...env }, input: 'typed\n' });
const listed = async (env: object, ...args: string[]) =>
  (await sessions(env, 'list', '--json', ...args)).json.map(({ title, state }) => `${title}: ${state}`).sort();

test('with no server, sessions are listed by project, searched and resumed', async () => {
  const { stdout, stderr } = await sessions({}, 'list');
  expect(stdout).toMatch(/^~\/Ann's shop\n( {2}000000a[12] {2}\w+ +[\d: -]+(Add coupons|Mend the totals)\n){2}/m);
  expect(stderr).toBe('Skipped 1 file that is truncated, empty or unknown (claude 1).\n');
  expect((await sessions({}, 'list', '--json', 'TOTALS', 'mend')).json).toMatchObject([
    { agent: 'claude', id: TOTALS, cwd: SHOP, title: 'Mend the totals', state: 'past' },
  ]);
  expect(await listed({}, '--agent', 'Claude', '--project', 'blog')).toEqual(['Write a post: past']);

  expect(await sessions({}, 'resume', '000000A1', '--', '--model', 'other')).toMatchObject({
    code: 7,
    stdout: `typed: ${SHOP}: --resume ${TOTALS} --model other\n`,
  });
  for (const [id, why] of [
    ['000000a', /could be 2 sessions/],
    [COUPONS, /codex is not on PATH/],
    [GONE, /folder \/gone\/blog is gone/],
  ] as const) {
    expect(await sessions({}, 'resume', id)).toMatchObject({ code: 1, stderr: expect.stringMatching(why) });
  }
});

test("a teammate's list uploads nothing, and the server gets only what they share or send", async () => {
  const board = await TestBoard.create(sluice);
  const as = async (name: string) => ({ SLUICE_URL: sluice.url, SLUICE_TOKEN: await sluice.token('member', { name }) });
  const [writer, reader] = [await as('writer'), await as('reader')];
  const stored = async () => (await sluice.sql('SELECT id FROM "AgentSession" ORDER BY id')).map(({ id }) => id);
  await new Reporter(sluice.url, writer.SLUICE_TOKEN).event(TOTALS, 'PermissionRequest');

  expect(await listed(writer)).toEqual(['Add coupons: past', 'Mend the totals: needs_approval', 'Write a post: past']);
  expect(await stored()).toEqual([TOTALS]);
  expect((await sessions(writer, 'dismiss', '000000a1', '--json')).json.state).toBe('idle');

  await must((await sessions(writer, 'share', '000000a2', board.key, '--json')).json);
  expect(await stored()).toEqual([TOTALS, COUPONS]);
  expect((await sessions(writer, 'list')).stdout).toContain(`(shared with ${board.key}) Add coupons`);
  expect(await listed(reader, '--server')).toEqual(['Add coupons: past']);
  expect((await sessions(reader, 'unshare', COUPONS, '--json')).json.error.code).toBe('not_found');
  expect((await sessions(writer, 'unshare', COUPONS, '--json')).json.sharedWith).toBeNull();
  await must((await sessions(writer, 'forget', COUPONS, '--json')).json);
  expect(await stored()).toEqual([TOTALS]);

  // More than one call holds, by their bytes and by their number.
  for (let n = 0; n < 620; n++) writeFiles(HOME, STORES.qwen(idOf(n), '/many', n < 100 ? '語'.repeat(9000) : 'Go'));
  await must((await sluice.cli('hooks', 'install', 'codex', '--json', { env: { ...laptop, ...writer } })).json);
  expect((await sessions({}, 'sync', '--agent', 'qwen', '--json')).json).toEqual({ url: sluice.url, sent: 620 });
  expect(await stored()).toHaveLength(621);
  await sluice.sql(`UPDATE "AgentSession" SET state = 'done', "heardAt" = now() WHERE agent = 'qwen'`);
  expect(await listed(writer, '--state', 'done')).toHaveLength(620);

  const refused = await sessions({ ...writer, SLUICE_TOKEN: 'wrong' }, 'list', '--agent', 'codex', '--json');
  expect(refused).toMatchObject({ code: 0, json: [{ id: COUPONS }], stderr: expect.stringContaining('Live states') });
});

test('a data folder that has only listed and reported sessions counts as empty for a restore', async () => {
  await sessions({}, 'tools');
  writeFiles(HOME, { 'backup.tar.gz': 'damaged' });
  const restore = async () => (await sluice.cli('restore', join(HOME, 'backup.tar.gz'), { env: laptop })).stderr;
  expect(await restore()).toContain('backup.tar.gz');
  writeFiles(laptop.SLUICE_HOME, { other: '' });
  expect(await restore()).toContain('is not empty: it has other.');
});
