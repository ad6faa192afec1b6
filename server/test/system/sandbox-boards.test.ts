import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { commit, createRepository, git, SHOP } from '../support/repository.js';
import { build, DILIGENT, isFinished, move, needsPerson, READY, scene } from '../support/scenes.js';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { boardThatTries } from '../support/tries.js';

const NO_NAMESPACES = 'bwrap: No permissions to create new namespace';

let sluice, repo, programs;
beforeAll(async () => {
  sluice = new Sluice();
  programs = scratchFolder(sluice.folder);
  sluice.env.PATH = [programs, sluice.env.PATH].join(delimiter);
  bubblewrapIs('sound');
  repo = createRepository(scratchFolder(sluice.folder));
  await sluice.up();
});
afterEach(() => bubblewrapIs('sound'));
afterAll(() => sluice.remove());

/** The server finds this `bwrap` first. */
function bubblewrapIs(state: 'sound' | 'broken' | 'broken for checks') {
  const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const fails = { sound: 'false', broken: 'true', 'broken for checks': 'test -n "$CI"' }[state];
  const script = `#!/bin/sh\nif ${fails}; then echo '${NO_NAMESPACES}' >&2; exit 1; fi\nexec ${real} "$@"\n`;
  // The server may be starting the old one at this moment, and a program that is being started cannot be written to.
  writeFileSync(join(programs, 'next'), script, { mode: 0o755 });
  renameSync(join(programs, 'next'), join(programs, 'bwrap'));
}

const create = (key, ...args) => sluice.cli('board', 'create', key, '--repo', repo, '--manual', ...args, '--json');
const inSandbox = (settings?) => TestBoard.create(sluice, { executor: 'sandbox', ...settings });

describe('choosing an executor', () => {
  test('a new board has the sandbox, and a change holds from the next command', async () => {
    expect((await create('PLAIN')).json.executor).toBe('sandbox');

    writeFiles(sluice.env.HOME, { 'notes.txt': '' });
    const board = await boardThatTries(sluice, () => ({ read: 'cat ~/notes.txt' }));
    await board.finishCard();
    expect(board.outcomes('agent')).toEqual({ read: false });

    expect((await sluice.cli('board', 'set', board.key, '--executor', 'host', '--json')).json.executor).toBe('host');
    await board.finishCard();
    expect(board.outcomes('agent')).toEqual({ read: true });
  });

  test('with no working sandbox, only a board that names host is made', async () => {
    bubblewrapIs('broken');
    const refused = await create('NONE');

    expect(refused.code).toBe(1);
    expect(refused.json.error.message).toMatch(/No permissions.*user namespaces.*--executor host/);
    expect((await create('NONE', '--executor', 'host')).json.executor).toBe('host');
    expect((await sluice.cli('board', 'set', 'NONE', '--executor', 'sandbox')).stderr).toContain(NO_NAMESPACES);
  });

  test('with none installed, the remedy is to install it', () => {
    const probe = `import('${ROOT}/server/dist/infra/executors/sandbox/probe.js')
      .then((module) => module.probeSandbox()).then(JSON.stringify).then(console.log)`;
    const printed = execFileSync(process.execPath, ['-e', probe], { env: { ...sluice.env, PATH: sluice.shared } });

    expect(JSON.parse(String(printed))).toMatchObject({ works: false, remedy: expect.stringContaining('Install') });
  });

  test.each([
    ['sandbox.readable=[sdk]', 'starts with / or ~/'],
    ['sandbox.readable=[/]', 'would undo the sandbox'],
    ['sandbox.readable=[/no/such/folder]', 'does not exist'],
    ['sandbox.readable=[DATA/postgres]', 'data folder'],
    ['sandbox.writable=[~/]', 'whole home folder'],
    ['sandbox.writable=[/tmp]', 'sockets'],
    ['sandbox.hidden=[~/*.pem]', 'is a glob'],
    ['sandbox.hidden=~/x', 'sandbox.hidden'],
  ])('%s is refused', async (setting, cause) => {
    expect((await create('BAD', setting.replace('DATA', sluice.home))).json.error.message).toContain(cause);
  });
});

describe('a sandbox that breaks', () => {
  test('starts no agent on the host, and the card goes on once it is mended', async () => {
    const board = await inSandbox({ script: DILIGENT, settings: { supervision: { retries: 0 } } });
    bubblewrapIs('broken');
    const id = await board.card(READY);

    expect((await sluice.until(id, needsPerson)).attention.message).toMatch(/fault of the machine.*No permissions/);
    bubblewrapIs('sound');
    await must(board.person.steer('retry', id));
    await sluice.until(id, isFinished);
  });

  test('is a fault of the machine, and not a failed check', async () => {
    const board = await inSandbox();
    const { id } = await board.cardBuilt();
    bubblewrapIs('broken for checks');

    const { unmet } = await board.builder.move(id, 'review');
    expect(unmet[0]).toMatchObject({
      state: 'missing',
      message: expect.stringMatching(/fault of the machine.*sandbox/),
    });
    bubblewrapIs('sound');
    await must(board.builder.move(id, 'review'));
  });
});

test.each([
  ['the temporary folder', () => scratchFolder(sluice.folder)],
  ['the home folder', () => join(sluice.env.HOME, 'my agent')],
  ['the data folder', () => join(sluice.home, 'agents/mine')],
  ['the folder that holds both', () => sluice.folder],
])('an agent in %s starts, with its imports', async (_, where) => {
  const folder = where();
  writeFiles(folder, {
    'agent.mjs': "import './lib/start.mjs';",
    'lib/start.mjs': "import 'performer';",
    'node_modules/performer/index.js': `import('${ROOT}/server/dist/agent/scripted/main.js');`,
    'script.yaml': JSON.stringify([scene('backlog', [move('blocked', 'Started.')])]),
  });
  await sluice.cli('agent', 'add', 'mine', '--', 'node', join(folder, 'agent.mjs'), join(folder, 'script.yaml'));
  const board = await inSandbox({ agent: 'mine' });

  expect((await sluice.until(await board.card(), needsPerson)).lane).toBe('blocked');
});

test("a filter in the worktree's git settings runs inside the sandbox when Sluice looks at the files", async () => {
  const board = await inSandbox();
  const { id, worktree } = await board.cardBuilt();
  const [ran, outside] = [join(worktree, 'ran'), join(sluice.folder, 'outside')];
  git(worktree, 'config', 'filter.mark.clean', `touch ${ran} ${outside}; cat`);
  writeFiles(worktree, { '.gitattributes': '*.json filter=mark', 'package.json': SHOP['package.json'].toUpperCase() });
  await board.builder.gates(id, 'review');

  expect([ran, outside].map(existsSync)).toEqual([true, false]);
});

test("another board's objects cannot be drawn into the mirror", async () => {
  const [board, other] = [await inSandbox(), createRepository(scratchFolder(sluice.folder))];
  const { id, worktree } = await board.cardBuilt();
  const foreign = commit(other, { 'private.txt': 'private' });
  const folder = join(worktree, '../..');
  writeFiles(folder, { 'work.git/objects/info/alternates': `${folder}/mirror.git/objects\n${other}/.git/objects\n` });
  const tree = git(worktree, 'rev-parse', `${foreign}^{tree}`);
  git(worktree, 'reset', '--hard', git(worktree, 'commit-tree', '-p', 'HEAD', '-m', 'Borrow', tree));

  expect((await board.builder.move(id, 'review')).unmet[0].message).toContain(`${other}/.git/objects`);
  expect(() => git(join(folder, 'mirror.git'), 'cat-file', '-e', tree)).toThrow();
});

test('a submodule that the base gains is there for the agent and the checks, without its address', async () => {
  const library = createRepository(scratchFolder(sluice.folder), { 'rate.txt': '10' });
  const board = await boardThatTries(sluice, ({ repo }) => {
    git(repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'library');
    commit(repo);
    const copies = `${sluice.home}/repos/*/submodules/*/config`;
    return { content: 'cat library/rate.txt && git -C library log -p', address: `grep url ${copies}` };
  });
  await board.finishCard();

  for (const who of ['agent', 'check']) expect(board.outcomes(who)).toEqual({ content: true, address: false });
});

test("pruning in one card's sandbox leaves the other cards' worktrees alone", async () => {
  const script = [scene('dev', [{ run: 'git worktree prune' }, ...build(), move('blocked', 'Pruned.')])];
  const board = await inSandbox({ script, manual: true });
  const { id, worktree } = await board.cardInDev({ paths: ['elsewhere.js'] });
  await sluice.cli('board', 'set', board.key, '--automatic');
  await sluice.until(await board.card(READY), ({ lane }) => lane === 'blocked');

  expect(git(worktree, 'branch', '--show-current')).toBe(`sluice/${id}`);
});
