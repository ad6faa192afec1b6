// Makes this release's backup in server/test/fixtures/backups, which every later release must open. Build first.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { delimiter, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { VERSION } from '../server/dist/infra/config/paths.js';
import { account, PASSWORD } from '../server/test/support/accounts.js';
import { must, TestBoard } from '../server/test/support/board.js';
import { land } from '../server/test/support/delivery.js';
import { feature, featureInDone, planFor } from '../server/test/support/landing.js';
import { Receiver } from '../server/test/support/receiver.js';
import { commit, createRepository } from '../server/test/support/repository.js';
import { STORY } from '../server/test/support/sample.js';
import { DILIGENT, isFinished } from '../server/test/support/scenes.js';
import { ROOT, writeFiles } from '../server/test/support/scratch.js';
import { Sluice } from '../server/test/support/sluice.js';
import { survey } from '../server/test/support/survey.js';
import { NOTE, PRESS } from '../server/test/support/workflows.js';

const TARGET = join(ROOT, 'server/test/fixtures/backups', VERSION);

/** The backup names its folders, so they are the same on every machine. */
const PLACE = '/tmp/sluice-fixture';
const home = join(PLACE, 'data');

/** A backup carries the sample's repository and a restore moves it, so boards on that one need no path to exist. */
const repo = join(home, 'demo-shop');

const SECRET = 'a-dummy-secret';
const LOG = 'All 3 tests pass. 全部通过 🦦\n';

if (existsSync(`${TARGET}.tar.gz`))
  throw new Error(`${TARGET}.tar.gz exists. A release's fixture is never made again.`);
mkdirSync(PLACE);
const PATH = [PLACE, process.env.PATH].join(delimiter);
const sluice = new Sluice({ SLUICE_HOME: home, HOME: join(PLACE, 'user'), PATH });
try {
  await sluice.up('--name', 'fixture');
  mkdirSync(repo);
  createRepository(repo);
  await fillAutomaticBoard();
  await fillBoardWithOwnWorkflow();
  const keys = await fillManualBoard();
  const { gaps } = await cli('backup', `${TARGET}.tar.gz`);
  if (gaps.length > 0) throw new Error(gaps.join('\n'));
  writeFileSync(`${TARGET}.json`, `${JSON.stringify({ ...keys, holds: await survey(sluice) }, null, 2)}\n`);
  denyTraces();
} catch (error) {
  for (const ending of ['tar.gz', 'json']) rmSync(`${TARGET}.${ending}`, { force: true });
  throw error;
} finally {
  await sluice.remove();
  rmSync(PLACE, { recursive: true });
}

async function cli(...words) {
  const options = typeof words.at(-1) === 'object' ? words.pop() : {};
  return must((await sluice.cli(...words, '--json', options)).json);
}

/** Its agent is found on PATH, so that no path of this machine is stored. */
async function fillAutomaticBoard() {
  const script = join(PLACE, 'script.json');
  writeFileSync(script, JSON.stringify(DILIGENT));
  const launcher = `#!/bin/sh\nexec node '${join(ROOT, 'server/dist/agent/scripted/main.js')}' ${script}\n`;
  writeFileSync(join(PLACE, 'fixture-agent'), launcher, { mode: 0o755 });
  await must(sluice.owner.request('mutation { addAgent(id: "fixture", command: "fixture-agent") { __typename } }'));
  const board = await TestBoard.create(sluice, { repo, agent: 'fixture', executor: 'host', maxRuns: 2 });
  await sluice.until(await board.card(), isFinished);
}

async function fillBoardWithOwnWorkflow() {
  const board = await TestBoard.create(sluice, { repo, executor: 'host', workflowYaml: PRESS });
  for (const lane of ['draft', 'legal', 'published', 'held']) {
    const id = await board.card({ title: `A note in ${lane}` });
    await must(board.person.update(id, { note: NOTE }));
    if (lane !== 'draft') await must(board.person.move(id, lane, { reason: 'It belongs there.' }));
  }
}

/** Answers what a test needs to go on with it. */
async function fillManualBoard() {
  const settings = { delivery: { method: 'squash' }, supervision: { retry_seconds: 7 } };
  const board = await TestBoard.create(sluice, { repo, executor: 'host', settings });
  const { key, person, builder } = board;
  await cli('secret', 'set', key, 'SHOP_KEY', '--for', 'checks', { input: SECRET });
  await cli('lesson', 'add', key, 'Money is in whole cents.', '--path', 'src/**');
  const admin = await account(sluice, 'Admin', { [key]: 'admin' });

  const landed = await featureInDone(board, 'landed');
  await must(admin.update(landed.id, { comment: 'Ship it.\n\n结账时按百分比打折 🦦' }));
  await land(board, landed.id);
  const done = await featureInDone(board, 'done');
  await board.cardInReview(feature('reviewed'), planFor('reviewed'));
  await board.cardInTodo();
  await board.card({ story: STORY, labels: ['billing'], priority: 'high', description: 'It is *rough*.' });
  await must(person.move(await board.card(), 'blocked', { reason: 'Waiting for the price list.' }));
  await must(person.steer('archive', await board.card()));

  // Its check passes only if it is given the secret.
  const command = `test "$SHOP_KEY" = ${SECRET} && node test/unfinished.test.js`;
  const plan = { paths: ['**'], verify: [{ criterion: 'AC1', command }] };
  const { id, worktree } = await board.cardBuilt(feature('unfinished'), plan);
  const head = commit(worktree, { 'src/more.js': 'export const more = 1;\n' });
  const uncommitted = { 'src/draft.js': '// Half done\n' };
  writeFiles(worktree, { ...uncommitted, '.sluice-artifacts/run.log': LOG });
  const artifact = await must(builder.attach(id, 'log', '.sluice-artifacts/run.log'));

  const { url } = await Receiver.start();
  const webhook = await cli('webhook', 'add', key, url, '--name', 'ours', '--allow-private');
  return {
    board: key,
    tokens: Object.fromEntries(['person', 'builder', 'reviewer'].map((name) => [name, board[name].token])),
    account: { email: admin.email, password: PASSWORD },
    webhook: { name: 'ours', secret: webhook.secret },
    artifact: { id: artifact.id, text: LOG },
    publicKey: (await sluice.cli('key')).stdout,
    landed: landed.id,
    done: done.id,
    unfinished: { id, commit: head, uncommitted },
  };
}

function denyTraces() {
  const all = gunzipSync(readFileSync(`${TARGET}.tar.gz`)) + readFileSync(`${TARGET}.json`);
  const traces = [
    ROOT,
    process.execPath,
    sluice.folder,
    `${process.env.HOME}/`,
    `"${hostname()}"`,
    `\t${hostname()}\t`,
  ];
  const found = traces.filter((trace) => all.includes(trace));
  if (found.length > 0) throw new Error(`The fixture would name this machine's ${found.join(' and ')}.`);
}
