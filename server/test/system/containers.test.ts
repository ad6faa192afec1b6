import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { GraphqlClient } from '../support/clients.js';
import { Podman } from '../support/engine.js';
import { Latch } from '../support/latch.js';
import { processesNaming } from '../support/processes.js';
import { BROKEN_CHANGE, createRepository, fitnessFile, SHOP } from '../support/repository.js';
import { DILIGENT, needsPerson, READY } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { boardThatTries } from '../support/tries.js';

const SECRET = "it's a secret,\nof two lines";

const podman = new Podman();
const [engine, careless] = [join(podman.folder, 'podman'), join(podman.folder, 'careless')];
const sluice = new Sluice({ ...podman.env, SLUICE_CONTAINER_ENGINE: engine });
let image: string;

beforeAll(async () => {
  const script = `#!/bin/sh\ntest -e ${careless} || exec podman "$@"\npodman "$@"; exit 0\n`;
  writeFileSync(engine, script, { mode: 0o755 });
  image = podman.image('shop', ['bash', 'git', 'node', 'cat', 'grep', 'find', 'chmod', 'sleep']);
  // The data folder is named through a link, and a comma would end a mount's field.
  mkdirSync(join(sluice.folder, 'data, really'));
  symlinkSync('data, really', sluice.home);
  await sluice.up();
});
afterAll(async () => {
  await sluice.remove();
  podman.remove();
});

const inContainer = (container = {}, settings = {}) => ({
  executor: 'container',
  settings: { container: { image, ...container }, ...settings },
});
const slips = () => readdirSync(join(sluice.home, 'containers'));

async function setSecret({ key }, name: string, value: string) {
  const operation = `mutation ($key: String!, $name: String!, $value: String!) {
    setSecret(boardId: $key, name: $name, value: $value, givenTo: "both") { ... on Refusal { code message } } }`;
  await must(sluice.owner.request(operation, { key, name, value }));
}

test('a card is built and checked in containers that confine it, and none is left', async () => {
  writeFiles(sluice.env.HOME, { 'notes.txt': '' });
  const limit = (value: string, ...files: string[]) =>
    `cd /sys/fs/cgroup && grep -qs '^${value}\\b' ${files.join(' ')}`;
  const board = await boardThatTries(
    sluice,
    ({ repo }) => ({
      'write here': 'echo > .tried && find .tried -delete',
      'write at home': 'echo > ~/.tried',
      'have the secret': `test "$SHOP_KEY" = "${SECRET}"`,
      'have no capability': "grep -q 'CapBnd:.0*$' /proc/self/status",
      'gain no privilege': "grep -q 'NoNewPrivs:.1' /proc/self/status",
      'have calls filtered': "grep -q 'Seccomp:.2' /proc/self/status",
      'have half a processor': limit('50000', 'cpu.max', 'cpu/cpu.cfs_quota_us'),
      'have 512 MB': limit(String(512 * 2 ** 20), 'memory.max', 'memory/memory.limit_in_bytes'),
      'have 1024 processes': limit('1024', 'pids.max', 'pids/pids.max'),
      'not see the machine': '! test -e /usr/bin/podman',
      'not write the image': '! (echo > /usr/bin/new)',
      'not see the home folder': '! cat ~/notes.txt',
      "not see the user's checkout": `! cat ${repo}/package.json`,
      "not see the owner's token": `! cat ${sluice.home}/server.json`,
      'not see other slips': `! test -e ${sluice.home}/containers`,
      'not see the server': `! test -e /proc/${sluice.process.pid}`,
    }),
    { ...inContainer({ cpus: 0.5, memory_mb: 512 }), config: { setup: 'test -e /.sluice' } },
  );
  await setSecret(board, 'SHOP_KEY', SECRET);
  // If the engine's client were given a board's variables, this would stop it.
  await setSecret(board, 'CONTAINERS_CONF', '/no/such/file');
  await board.finishCard();

  for (const who of ['agent', 'check']) {
    const outcomes = Object.entries(board.outcomes(who));
    expect({ who, tried: outcomes.length, failed: outcomes.filter(([, held]) => !held) }).toEqual({
      who,
      tried: 16,
      failed: [],
    });
  }
  await sluice.stop();
  expect([podman.containers(), slips()]).toEqual([[], []]);
  await sluice.up();
});

test('a live container shows its secret nowhere, and is removed after a stop or a kill of the server', async () => {
  const latch = await Latch.create();
  const stubborn = { name: 'stubborn', command: `trap '' TERM; ${latch.command}; sleep 600` };
  const board = await TestBoard.create(sluice, {
    ...inContainer(),
    files: { ...SHOP, 'fitness/tests.md': fitnessFile(stubborn) },
  });
  await setSecret(board, 'SHOP_KEY', SECRET);
  const { id } = await board.cardBuilt();
  void board.builder.move(id, 'review').catch(() => 'the server is killed');
  await latch.reached();

  const [name] = podman.containers();
  expect(processesNaming(name)).not.toEqual([]);
  expect(processesNaming('a secret')).toEqual([]);
  expect(podman.run('inspect', name)).not.toContain('a secret');
  expect(readFileSync(join(sluice.home, 'containers', name), 'utf8')).toBe('running\n');

  await sluice.stop('SIGKILL');
  expect(podman.containers()).toContain(name);
  await sluice.up();
  expect(podman.containers()).not.toContain(name);

  // The check is run again, and takes no notice of SIGTERM.
  await latch.reached(2);
  await must(sluice.owner.steer('stop', id));
  await sluice.stop();
  expect([podman.containers(), slips()]).toEqual([[], []]);
  await sluice.up();
});

test('a lost exit status, or a lack of memory or of the image, is a fault of the machine', async () => {
  const hog = `node -e "for (const all = []; ; ) all.push(Buffer.alloc(2 ** 24, 1))"`;
  const check = { name: 'hungry', hard_gate: true, command: `if test -e src/discount.js; then ${hog}; fi` };
  const board = await TestBoard.create(sluice, {
    ...inContainer({ memory_mb: 128 }),
    files: { ...SHOP, 'fitness/tests.md': fitnessFile(check) },
  });
  const { id } = await board.cardBuilt();

  expect((await board.builder.move(id, 'review')).unmet[0]).toMatchObject({
    state: 'missing',
    message: expect.stringMatching(/fault of the machine.*out of memory: container.memory_mb is 128/),
  });

  const failing = await TestBoard.create(sluice, inContainer());
  const broken = await failing.cardBuilt(BROKEN_CHANGE);
  writeFileSync(careless, '');
  const { unmet } = await failing.builder.move(broken.id, 'review').finally(() => rmSync(careless));
  expect(unmet[0].message).toMatch(/fault of the machine.*its engine exited with 0/);
  expect(await failing.builder.move(broken.id, 'review')).toBeRefusedBy('fitness', 'failed');

  const gone = 'localhost/gone';
  podman.run('tag', image, gone);
  const settings = { supervision: { retries: 0 } };
  const other = await TestBoard.create(sluice, { ...inContainer({ image: gone }, settings), script: DILIGENT });
  podman.run('untag', image, gone);
  const { attention } = await sluice.until(await other.card(READY), needsPerson);
  expect(attention.message).toMatch(/fault of the machine.*podman pull localhost\/gone/);
});

test("an image is tried when it is chosen, and only the server's admin chooses it", async () => {
  const repo = createRepository(scratchFolder(sluice.folder));
  const create = async (name: string) => {
    const options = ['--repo', repo, '--manual', '--executor', 'container', '--image', name, '--json'];
    return (await sluice.cli('board', 'create', 'BOX', ...options)).json;
  };
  expect((await create(podman.image('gitless', ['bash']))).error.message).toContain('has no git');
  expect((await create(podman.image('bare', []))).error.message).toContain('has no bash');
  expect(await create(image)).toMatchObject({ executor: 'container', settings: { container: { image } } });

  const admin = new GraphqlClient(sluice.url, await sluice.token('admin', { board: 'BOX' }));
  const set = (change: object) =>
    admin.request(
      `mutation ($executor: String, $settings: JSON) { configureBoard(key: "BOX", executor: $executor, settings: $settings) {
        ... on Board { key } ... on Refusal { code message } } }`,
      change,
    );
  const loosenings = [{ image: 'localhost/gitless' }, { memory_mb: 99_999 }].map((container) => ({
    settings: { container },
  }));
  for (const change of [...loosenings, { executor: 'sandbox' }, { executor: 'host' }])
    expect((await set(change)).error.message).toContain('admin of the whole server');
  expect(await set({ settings: { model: 'small' } })).toEqual({ key: 'BOX' });
});
