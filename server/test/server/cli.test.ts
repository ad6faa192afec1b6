import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pick } from 'es-toolkit';
import { parse, stringify } from 'yaml';
import { BROKEN_CHANGE, commit, createRepository, git, GOOD_CHANGE } from '../support/repository.js';
import { APPROVAL, REPORT, SAMPLE } from '../support/sample.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice, repo;
const cli = (...args) => sluice.cli(...args);

beforeAll(async () => {
  sluice = await Sluice.start();
  repo = createRepository(scratchFolder(sluice.folder));
  await cli('board', 'create', 'shop', '--repo', '.', '--manual', '--executor=host', { cwd: repo });
});
afterAll(() => sluice.remove());

test('two people take a card to Done by hand', async () => {
  const file = stringify(pick(SAMPLE, ['title', 'description', 'story', 'plan']));
  writeFiles(sluice.folder, { 'card.yaml': `\uFEFF${file.replaceAll('\n', '\r\n')}` });
  const { json: card } = await cli('card', 'add', 'SHOP', 'card.yaml', '--json');
  expect(card).toMatchObject({
    lane: 'backlog',
    story: SAMPLE.story,
    gates: [{ gate: 'story', state: 'met' }],
    runs: [],
    delivery: null,
  });

  for (const lane of ['todo', 'Dev']) await cli('card', 'move', card.id, lane);
  const { worktree } = (await cli('card', 'claim', card.id, '--json')).json;
  commit(worktree, BROKEN_CHANGE);
  await cli('card', 'edit', card.id, '-', { input: stringify({ report: REPORT }) });
  const refused = await cli('card', 'move', card.id, 'review');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('running') });
  expect(refused.stdout).toMatch(/✗ fitness \(failed\)[^]*→ Fix the cause[^]*the discount is wrong/);

  const head = commit(worktree, GOOD_CHANGE);
  expect((await cli('card', 'move', card.id, 'review', '--json')).json).toEqual({
    outcome: 'moved',
    lane: 'review',
    unmet: [],
  });
  const env = {
    SLUICE_URL: sluice.url,
    SLUICE_TOKEN: (await cli('token', 'create', 'lead', '--role', 'member')).stdout.trim(),
  };
  await cli('card', 'edit', card.id, '-', { input: stringify({ review: APPROVAL }), env });
  expect((await cli('card', 'move', card.id, 'done', { env })).code).toBe(0);

  const shown = parse((await cli('card', 'show', card.id.toLowerCase())).stdout);
  expect(shown).toMatchObject({ lane: 'done', story: SAMPLE.story, delivery: { state: 'ready', commit: head } });
  expect((await cli('card', 'list', 'SHOP', '--lane', 'done', '--json')).json).toMatchObject([{ id: card.id }]);
  expect((await cli('card', 'history', card.id)).stdout).toMatch(
    /was refused\. fitness[^]*lead moved the card from review to done/,
  );
});

test("a card's text cannot drive the terminal", async () => {
  const { json: card } = await cli('card', 'add', 'SHOP', '--title', 'Clear\u001b[2J\u0007\rit', '--json');

  expect(card.title).toBe('Clear\u001b[2J\u0007\rit');
  expect((await cli('card', 'list', 'SHOP')).stdout).toContain('Clear it');
});

test('a board takes another base branch and a workflow file', async () => {
  git(repo, 'branch', 'release');
  writeFiles(sluice.folder, {
    'flow.yaml': 'id: short\nlanes:\n  - { id: ideas, exit: [story] }\n  - { id: ready }\n',
  });
  const created = await cli(
    'board',
    'create',
    'FLOW',
    '--repo',
    `file://${repo}`,
    '--base',
    'release',
    '--workflow',
    'flow.yaml',
    '--json',
  );
  expect(created.json).toMatchObject({ key: 'FLOW', base: 'release', workflow: 'short' });

  expect((await cli('card', 'add', 'FLOW', '--title', 'An idea', '--json')).json.lane).toBe('ideas');
  expect((await cli('card', 'move', 'FLOW-1', 'ready', '--json')).json).toBeRefusedBy('story');
});

test('an agent that is named by a relative path is found from any worktree', async () => {
  writeFiles(sluice.folder, { 'my-agent.js': '' });
  await cli('agent', 'add', 'mine', '--', 'node', 'my-agent.js', '--help', '--acp');

  const { json } = await cli('agent', 'list', '--json');
  expect(json).toMatchObject([
    { id: 'mine', args: [join(sluice.folder, 'my-agent.js'), '--help', '--acp'] },
    ...['claude', 'codex', 'gemini', 'opencode', 'qwen', 'sluice'].map((id) => ({ id })),
  ]);
});

describe('exit status 1 comes with the cause', () => {
  beforeAll(() => {
    writeFiles(sluice.folder, {
      'bad.yaml': 'title: A\npriority: soon\n',
      'bad-flow.yaml': 'id: w\nlanes: [{id: a}]\n',
      'empty/x': '',
    });
    writeFileSync(join(sluice.folder, 'latin1.yaml'), Buffer.from('title: Café', 'latin1'));
    git(join(sluice.folder, 'empty'), 'init');
  });

  test.each([
    ['card add SHOP bad.yaml', 'bad.yaml:2:1: priority must be one of'],
    ['card add SHOP latin1.yaml', 'is not UTF-8 text'],
    ['card add SHOP absent.yaml', 'no such file'],
    ['card add NOPE --title A', 'no board NOPE'],
    ['card show SHOP-99', 'no card SHOP-99'],
    ['board create SHOP --repo .', 'already exists'],
    ['board create A-B --repo .', 'A board key is'],
    ['board create NEW --executor host --repo nowhere', 'does not exist'],
    ['board create NEW --executor host --repo REPO/src', 'not the top folder of a git repository'],
    ['board create NEW --executor host --repo empty', 'no commits yet'],
    ['board create NEW --executor host --repo REPO --base absent', 'absent not found'],
    ['board create NEW --repo REPO --agent absent', 'no agent "absent"'],
    ['board create NEW --repo REPO --workflow bad-flow.yaml', 'bad-flow.yaml:2:1: lanes needs at least 2 items'],
    ['board create NEW --repo REPO --executor container', 'needs an image'],
  ])('%s', async (command, cause) => {
    const answer = await cli(...command.replace('REPO', repo).split(' '), '--json');

    expect(answer).toMatchObject({ code: 1, json: { error: { message: expect.stringContaining(cause) } } });
    expect(answer.stderr).toContain(cause);
  });

  test.each([
    [{ SLUICE_HOME: '/nonexistent' }, 'No server is running'],
    [{ SLUICE_TOKEN: '' }, 'needs a valid token'],
    [{ SLUICE_URL: 'http://127.0.0.1:1' }, 'SLUICE_TOKEN is not'],
  ])('with %j', async (env, cause) => {
    expect(await cli('board', 'list', { env })).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  });
});

test.each([
  '',
  'frobnicate',
  'card move SHOP-1',
  'card add SHOP',
  'token create x --role king',
  'up --port many',
  'up --exit-when-done',
])('"sluice %s" is wrong usage', async (command) => {
  expect(await cli(...command.split(' ').filter(Boolean))).toMatchObject({ code: 2, stdout: '' });
});

test('--help needs no server', async () => {
  const help = await cli('card', 'move', '--help', { env: { SLUICE_HOME: '/nonexistent' } });
  expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining('--reason') });
});

// One import of a library of many modules adds half to the time of every such command.
test('a command on a card loads no library that it can do without', async () => {
  const hook = `export const load = (url, about, next) => (process._rawDebug(url), next(url, about));`;
  const tell = `import { register } from 'node:module'; register(${JSON.stringify(`data:text/javascript,${hook}`)});`;
  writeFiles(sluice.folder, { 'tell.mjs': tell });
  const { stderr } = await cli('card', 'list', 'SHOP', { env: { NODE_OPTIONS: `--import=${sluice.folder}/tell.mjs` } });

  expect(new Set(stderr.match(/(?<=node_modules\/)[^/]+/g))).toEqual(new Set(['commander', 'which']));
});
