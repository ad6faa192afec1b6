import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { BROKEN_CHANGE, commit, fitnessFile, git, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { ANYWHERE } from '../support/sample.js';
import { DILIGENT, build, isFinished, move, READY, scene } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { tally } from '../support/tally.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const boardWith = (config, metrics, { files, ...settings } = {}) =>
  TestBoard.create(sluice, {
    files: { ...SHOP, '.sluice/config.yaml': stringify(config), 'fitness/tests.md': fitnessFile(...metrics), ...files },
    ...settings,
  });

const checking = (command) => [{ ...UNIT_TESTS, command }];

/** Asks for Review with a change that no other card has. */
let changes = 0;
async function submit(board, files = GOOD_CHANGE) {
  const { id } = await board.cardBuilt({ ...files, 'test/number.txt': `${++changes}` }, ANYWHERE);
  return board.builder.move(id, 'review');
}

test('an honest card gets through on a Node project with dependencies, which are installed once', async () => {
  const folder = scratchFolder(sluice.folder);
  const npm = (...args) => execFileSync('npm', args, { cwd: folder, env: sluice.env, stdio: 'pipe' });
  writeFiles(folder, {
    'round/package.json': '{ "name": "round", "version": "1.0.0" }',
    'round/index.js': 'module.exports = Math.round;',
    'package.json': '{ "type": "module", "scripts": { "test": "node test/all.js" } }',
  });
  npm('pack', './round');
  npm('install', '--offline', './round-1.0.0.tgz');
  const project = ['package.json', 'package-lock.json', 'round-1.0.0.tgz'];
  const files = Object.fromEntries(project.map((name) => [name, readFileSync(join(folder, name))]));
  const installs = tally(sluice);
  const board = await boardWith({ setup: `npm ci --offline && ${installs.command}` }, checking('npm test'), { files });
  const source =
    "import round from 'round';\nexport const discount = (cents, off) => round(cents - (cents * off) / 100);\n";

  const { id } = await board.cardReviewed({ files: { ...GOOD_CHANGE, 'src/discount.js': source } });
  expect(await board.reviewer.move(id, 'done')).toMatchObject({ outcome: 'moved' });
  expect(await submit(board, BROKEN_CHANGE)).toBeRefusedBy('fitness', 'failed');
  expect(installs.count()).toBe(1);
});

describe('a pooled checkout', () => {
  test('keeps nothing that the last check left, in its files or in git', async () => {
    const litter =
      'touch litter; git update-index --skip-worktree src/total.js; echo > src/total.js; echo litter > .git/info/exclude';
    const isClean =
      '! test -e litter && test -z "$(git status --porcelain)" && git diff --quiet origin/main -- src/total.js';
    const board = await boardWith(
      {},
      checking(`${isClean} && node test/all.js && mkdir -p .git/info && { ${litter}; }`),
    );

    for (let card = 0; card < 2; card++) expect(await submit(board)).toMatchObject({ outcome: 'moved' });
  });

  test.each([
    ['rewrites', "fs.writeFileSync('node_modules/runner.sh', 'exit 0')", 2],
    ['removes', "fs.rmSync('node_modules/runner.sh')", 2],
    ['adds to', "fs.writeFileSync('node_modules/preload.sh', 'exit 0')", 1],
  ])("does not let a card that %s the dependencies rig the next card's checks", async (_, deed, installsNeeded) => {
    const installs = tally(sluice);
    const runner = 'test -e node_modules/preload.sh && . node_modules/preload.sh; node test/all.js';
    const setup = `mkdir node_modules && echo '${runner}' > node_modules/runner.sh && ${installs.command}`;
    const board = await boardWith({ setup }, checking('sh node_modules/runner.sh'));
    await submit(board, { ...GOOD_CHANGE, 'test/rig.test.js': `import fs from 'node:fs';\n${deed};\n` });

    const [refusal] = (await submit(board, BROKEN_CHANGE)).unmet;
    expect(refusal).toMatchObject({ gate: 'fitness', output: expect.stringContaining('the discount is wrong') });
    expect(installs.count()).toBe(installsNeeded);
  });

  test('gives a card that changes a lock file dependencies of its own', async () => {
    const setup = 'mkdir node_modules && cp yarn.lock node_modules/';
    const board = await boardWith({ setup }, checking('cmp yarn.lock node_modules/yarn.lock'), {
      files: { 'yarn.lock': '1' },
    });

    for (const lock of ['1', '2', '1']) {
      expect(await submit(board, { ...GOOD_CHANGE, 'yarn.lock': lock })).toMatchObject({ outcome: 'moved' });
    }
  });

  test('repeats a set-up that builds, so that no check sees an old build', async () => {
    const board = await boardWith({ setup: 'cp -R src dist' }, checking('diff -r src dist && node test/all.js'));

    expect(await submit(board, BROKEN_CHANGE)).toBeRefusedBy('fitness', 'failed');
    expect(await submit(board)).toMatchObject({ outcome: 'moved' });
  });

  test('is replaced if a check destroys it', async () => {
    // The sandbox lets it empty the folder, and not remove it.
    const board = await boardWith({}, checking('node test/all.js && (rm -rf "$PWD"; ! test -e test)'));
    expect(await submit(board)).toMatchObject({ outcome: 'moved' });
  });

  test('is not shared by checks that the repository lets run side by side', async () => {
    const latch = await Latch.create();
    const board = await boardWith({ concurrency: 2 }, checking(`${latch.command}; node test/all.js`));
    const verdicts = Promise.all([submit(board), submit(board, BROKEN_CHANGE)]);
    await latch.reached(2);
    latch.open();

    expect((await verdicts).map(({ outcome }) => outcome)).toEqual(['moved', 'refused']);
  });
});

describe('an ignored file that a person listed', () => {
  const SECRET = 'sk-live-0123456789';
  const needingEnv = async (settings) => {
    const board = await boardWith({ copy: ['.env'] }, checking('grep KEY .env && ! test -e .other'), settings);
    writeFiles(board.repo, { '.env': `\uFEFF# Payments\r\nKEY="${SECRET}"\r\n`, '.other': '' });
    return board;
  };

  test('reaches the agent and the gates, and no commit, evidence, artifact or transcript', async () => {
    const log = '.sluice-artifacts/env.log';
    const peek = [
      { run: `cat .env && mkdir .sluice-artifacts && cp .env ${log}` },
      { call: 'attach_artifact', with: { kind: 'log', path: log } },
    ];
    const board = await needingEnv({ script: [scene('dev', [...peek, ...build(), move('review')]), ...DILIGENT] });
    const id = await board.card(READY);
    await sluice.until(id, isFinished);

    const headers = { authorization: `Bearer ${sluice.ownerToken}` };
    const artifact = await (await fetch(`${sluice.url}/api/artifacts/${id}.a1`, { headers })).text();
    for (const kept of [await sluice.owner.transcript(`${id}.1`), await sluice.owner.evidence(id), artifact]) {
      expect(JSON.stringify(kept)).toMatch(/KEY=\\"\[secret\]/);
      expect(JSON.stringify(kept)).not.toContain(SECRET);
    }
  });

  test('stops a branch that ever committed it', async () => {
    const board = await needingEnv();
    const { id, worktree } = await board.cardBuilt(GOOD_CHANGE, ANYWHERE);
    git(worktree, 'add', '--force', '.env');
    commit(worktree);
    commit(worktree, { '.env': null });

    expect((await board.builder.move(id, 'review')).unmet[0]).toMatchObject({
      gate: 'committed',
      message: expect.stringContaining('never be committed: .env'),
    });
  });

  test("is the machine's fault when it is not there", async () => {
    const board = await needingEnv();
    const { id } = await board.cardBuilt();
    writeFiles(board.repo, { '.env': null });

    const [{ message }] = (await board.builder.move(id, 'review')).unmet;
    expect(message).toMatch(/fault of the machine.*\.env is listed under copy/);
  });
});

describe('results are reused', () => {
  test('for an identical tree and policy, on another card too', async () => {
    const runs = tally(sluice);
    const board = await boardWith({}, checking(runs.command));
    await board.cardInReview();
    await board.cardInReview();
    expect(runs.count()).toBe(1);

    commit(board.repo, { 'fitness/tests.md': fitnessFile(...checking(`${runs.command}; true`)) });
    await board.cardInReview();
    expect(runs.count()).toBe(2);
  });

  test("while a metric's inputs are unchanged, unless they match nothing", async () => {
    const [sources, mistyped] = [tally(sluice), tally(sluice)];
    const board = await boardWith({}, [
      { name: 'lint', command: sources.command, inputs: ['src/**'], hard_gate: true },
      { name: 'types', command: mistyped.command, inputs: ['scr/**'] },
    ]);
    await must(submit(board));
    await must(submit(board));
    expect([sources.count(), mistyped.count()]).toEqual([1, 2]);

    await must(submit(board, { ...GOOD_CHANGE, 'src/more.js': '' }));
    expect(sources.count()).toBe(2);
  });
});
