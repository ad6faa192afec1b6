import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { chromium } from 'playwright-core';
import which from 'which';
import { TestBoard } from '../support/board.js';
import { Editor, Replies } from '../support/own-agent.js';
import { createRepository } from '../support/repository.js';
import { DILIGENT, isFinished, needsPerson } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { OPENCODE_STORE, OPENCODE_TABLES, opencodeRows } from '../support/session-stores.js';
import { TestTerminal } from '../support/terminals.js';
import { giveTo, USERS } from './installs.js';

async function succeed(sluice, ...args) {
  const { code, stdout, stderr } = await sluice.cli(...args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

function repositoryOf(sluice, user) {
  const repo = createRepository(scratchFolder(sluice.folder));
  giveTo(user, repo);
  return repo;
}

const sandboxedBoard = (sluice, user, agent) =>
  TestBoard.create(sluice, { repo: repositoryOf(sluice, user), executor: 'sandbox', agent });

/** Each loads a part of the package that the demo does not: a bundle, a native module, or the web app. */
export const USES = {
  async 'a card reaches Done in the sandbox'({ sluice, folder, user }) {
    writeFiles(sluice.shared, { 'script.yaml': JSON.stringify(DILIGENT) });
    const agent = ['node', join(folder, 'server/dist/agent/scripted/main.js'), join(sluice.shared, 'script.yaml')];
    await succeed(sluice, 'agent', 'add', 'diligent', '--', ...agent);
    const id = await (await sandboxedBoard(sluice, user, 'diligent')).card();
    const { lane, attention } = await sluice.until(id, (card) => isFinished(card) || needsPerson(card), 500);
    assert.deepEqual({ lane, attention }, { lane: 'done', attention: null });
  },

  async 'the page shows a card'({ sluice, user }, t) {
    const board = await sandboxedBoard(sluice, user);
    await board.card({ title: 'Seen in a browser' });
    const browser = await chromium.launch({ executablePath: await which('chromium-headless-shell') });
    t.after(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(JSON.parse(await succeed(sluice, 'login', '--json')).url);
    await page.waitForURL(`${sluice.url}/`);
    await page.goto(`${sluice.url}/?board=${board.key}`);
    await page.getByText('Seen in a browser').waitFor();
  },

  async 'a terminal runs a command'({ sluice, user }, t) {
    const cardId = await (await sandboxedBoard(sluice, user)).cardInTodo();
    const terminal = await TestTerminal.open(sluice, { cardId });
    t.after(() => terminal.close());
    await terminal.run('test -t 0 && echo $((6 * 7))nd', /42nd/);
  },

  async 'sessions list reads a SQLite store'({ sluice, user }) {
    const store = join(sluice.env.HOME, OPENCODE_STORE);
    mkdirSync(dirname(store), { recursive: true });
    const database = new DatabaseSync(store);
    database.exec(OPENCODE_TABLES + opencodeRows('ses_1', sluice.folder, 'Mend the cart'));
    database.close();
    giveTo(user, sluice.env.HOME);
    assert.match(await succeed(sluice, 'sessions', 'list'), /Mend the cart/);
  },

  async 'fitness runs a repository’s checks'({ sluice, user }) {
    assert.match(await succeed(sluice, 'fitness', 'run', { cwd: repositoryOf(sluice, user) }), /unit_tests/);
  },

  async 'acp plays a turn'({ sluice }, t) {
    const model = new Replies();
    await model.start();
    t.after(() => model.stop());
    const flags = ['--api', 'compatible', '--model', 'm1', '--endpoint', model.url];
    const editor = await Editor.start(flags, sluice.env, sluice.node);
    t.after(() => editor.stop().then(() => rmSync(editor.root, { recursive: true })));
    await editor.open();
    await editor.prompt();
    assert.equal(editor.said, 'Over.');
  },

  async 'an installed hook reports a session'({ sluice, user }, t) {
    await succeed(sluice, 'hooks', 'install', 'gemini');
    const { hooks } = JSON.parse(readFileSync(join(sluice.env.HOME, '.gemini/settings.json'), 'utf8'));
    const event = { hook_event_name: 'BeforeAgent', session_id: 'h1', cwd: sluice.folder, prompt: 'Sent by a hook' };
    const options = { input: JSON.stringify(event), env: sluice.env, uid: USERS[user], gid: USERS[user] };
    execFileSync('/bin/sh', ['-c', hooks.BeforeAgent[0].hooks[0].command], options);
    while (!(await succeed(sluice, 'sessions', 'list', '--server')).includes(event.prompt)) t.signal.throwIfAborted();
  },

  async 'backup, which loads the server outside its bundle, writes a file'({ sluice }) {
    const file = join(sluice.env.HOME, 'backup.tar.gz');
    await succeed(sluice, 'backup', file);
    assert.match(execFileSync('tar', ['-tf', file], { encoding: 'utf8' }), /sluice-backup\.json/);
  },
};
