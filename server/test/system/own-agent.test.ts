import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { retry } from 'es-toolkit';
import { must, TestBoard } from '../support/board.js';
import { calling, refusing, Replies } from '../support/own-agent.js';
import { commit, createRepository } from '../support/repository.js';
import { SAMPLE } from '../support/sample.js';
import { isFinished } from '../support/scenes.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { HAND_IN, ScriptedModel } from './scripted-model.js';

const KEY = 'sk-a-dummy-key';
const [scripted, replies] = [new ScriptedModel(), new Replies()];
let sluice, scriptedUrl;

beforeAll(async () => ([sluice, scriptedUrl] = await Promise.all([Sluice.start(), scripted.start(), replies.start()])));
afterAll(() => Promise.all([sluice.remove(), scripted.stop(), replies.stop()]));

const TOOLS = {
  shell: (command) => ({ name: 'shell', input: { command } }),
  write: (path, content) => ({ name: 'write', input: { path, content } }),
  sluiceTool: (name) => `mcp__sluice__${name}`,
};

const withChoice = (mutation, fields, choice) =>
  sluice.owner.request(
    `mutation ($choice: ModelChoice!) { ${mutation}(choice: $choice) { ${fields} ... on Refusal { code message } } }`,
    { choice: { api: 'anthropic', model: 'm1', ...choice } },
  );
const choose = (choice) => withChoice('setAgentModel', '... on AgentModel { hasKey }', choice);
const tryOut = async (choice) =>
  (await withChoice('testAgentModel', '... on Checkup { findings { state message remedy } }', choice)).findings[0];

test('it is there once it has a model, whose key goes to no other endpoint and can be tested first', async () => {
  const presence = async () =>
    (await sluice.owner.request('{ agents { id path args } }')).find(({ id }) => id === 'sluice');
  expect((await presence()).path).toBeNull();
  expect((await choose({})).error.message).toContain('needs a key');

  const words = `agent model set m1 --api anthropic --endpoint ${replies.url} --key --json`.split(' ');
  const { json } = await sluice.cli(...words, { input: `${KEY}\r\n` });
  expect(json).toMatchObject({ endpoint: `${replies.url}/v1`, hasKey: true });
  expect((await presence()).path).not.toBeNull();
  expect(
    JSON.stringify([await presence(), await sluice.sql(`SELECT encode(sealed, 'escape') FROM "AgentModel"`)]),
  ).not.toContain(KEY);

  replies.give(calling(['plan', { steps: [{ content: 'Say hello' }] }]));
  expect(await tryOut({ endpoint: replies.url })).toMatchObject({ state: 'ok' });
  expect(replies.requests[0].headers['x-api-key']).toBe(KEY);
  replies.give(refusing(401, 'No such key.'));
  expect(await tryOut({ endpoint: `${replies.url}/other` })).toMatchObject({
    state: 'failed',
    remedy: 'Check the key.',
  });
  expect(replies.requests[0].headers['x-api-key']).toBe('');
});

test.each(['anthropic', 'openai', 'compatible'])(
  'in the %s format it takes a card from Backlog to Done, past a refused move',
  async (api) => {
    await must(choose({ api, endpoint: scriptedUrl, key: KEY, inputPrice: 1, outputPrice: 1 }));
    const board = await TestBoard.create(sluice, { agent: 'sluice', executor: 'sandbox', settings: { model: 'm2' } });
    const turns = scripted.play(board.key, TOOLS);
    const id = await board.card();
    const card = await sluice.until(id, (now) => now.attention || isFinished(now));

    expect(card).toMatchObject({ lane: 'done', attention: null, summary: SAMPLE.summary });
    expect(card.runs.map(({ state }) => state)).toEqual(Array(5).fill('finished'));
    const evidence = (await sluice.owner.evidence(id)).map(({ kind, outcome }) => `${kind} ${outcome}`);
    expect(evidence).toEqual(['fitness fail', 'criteria fail', 'fitness pass', 'criteria pass', 'review approved']);
    expect(new Set(turns.map(({ model }) => model))).toEqual(new Set(['m2']));
    const tokens = turns.filter(({ lane }) => lane === 'done').reduce((sum, turn) => sum + turn.tokens, 0);
    // A run's totals are stored just after it ends, and nothing announces that.
    const usage = { tokens, usd: expect.closeTo(tokens / 1e6, 6) };
    const isStored = async () => expect((await sluice.owner.get(id)).runs[4]).toMatchObject({ usage });
    await retry(isStored, { retries: 200, delay: 50 });
    const audit = await fetch(`${sluice.url}/api/boards/${board.key}/audit`, { headers: sluice.owner.headers });
    expect(await audit.text()).toContain(HAND_IN);
  },
);

test('a file that the board denies reading reaches the model by no tool, and one that it asks about waits', async () => {
  await must(choose({ endpoint: replies.url, key: KEY }));
  const repo = createRepository(scratchFolder(sluice.folder), {
    'pay/a.txt': 'wage 71',
    'b.txt': 'wage 72',
    'c.txt': 'wage 73',
  });
  symlinkSync('pay/a.txt', join(repo, 'link'));
  commit(repo);
  const read = (path) => ['read', { path }];
  const searches = [
    ['grep', { pattern: 'wage' }],
    ['search', { query: 'wage' }],
  ];
  replies.give(calling(read('pay/a.txt'), read('link'), read('c.txt'), ...searches), calling(read('b.txt')));
  const settings = { permissions: { deny: ['read pay'], ask: ['read b.*'] } };
  const board = await TestBoard.create(sluice, { repo, agent: 'sluice', executor: 'sandbox', settings });

  const { id, question } = await sluice.until(await board.card(), (card) => card.attention);
  const told = replies.requests[1].body.messages
    .at(-1)
    .content.map(({ content }) => content.match(/wage \d+|not allowed/g).join());
  expect(told).toEqual(['not allowed', 'not allowed', 'wage 73', 'wage 73', 'wage 73']);
  expect(question.text).toContain('b.txt');
  await must(board.person.steer('stop', id));
});

test("the board's rules hold for it, its commands find no key, and a usage limit pauses it", async () => {
  await must(choose({ endpoint: replies.url, key: KEY }));
  const snoop = ['shell', { command: "env; cat /proc/*/environ /proc/*/cmdline | tr '\\0' '\\n' | sort -u" }];
  const forbidden = [
    ['shell', { command: 'date' }],
    ['write', { path: 'src/../locked/a.txt', content: '' }],
  ];
  replies.give(calling(...forbidden, snoop), refusing(429, 'Slow down.', { 'retry-after': '600' }));
  const settings = { permissions: { deny: ['run date', 'edit locked/**'] } };
  const board = await TestBoard.create(sluice, { agent: 'sluice', executor: 'sandbox', settings });
  for (const name of ['HTTPS_PROXY', 'NPM_TOKEN']) {
    const secret = `setSecret(boardId: "${board.key}", name: "${name}", value: "the-boards-${name}", givenTo: "agents")`;
    await must(sluice.owner.request(`mutation { ${secret} { ... on Refusal { code message } } }`));
  }

  const { attention } = await sluice.until(await board.card(), (card) => card.attention);
  expect(attention.reason).toBe('usage_limit');
  const [command, edit, seen] = replies.requests[1].body.messages.at(-1).content.map(({ content }) => content);
  expect([command, edit]).toEqual(Array(2).fill(expect.stringContaining('not allowed')));
  expect(new Set(seen.match(/the-boards-\w+/g))).toEqual(new Set(['the-boards-NPM_TOKEN']));
  expect(seen).toMatch(/SLUICE_TOKEN=.*--model=m1/s);
  expect(seen).not.toContain(KEY);
});
