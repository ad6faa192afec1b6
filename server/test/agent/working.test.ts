import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Latch } from '../support/latch.js';
import { calling, Editor, refusing, Replies } from '../support/own-agent.js';
import { git } from '../support/repository.js';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';

const KEY = 'sk-a-dummy-key';
const NOTES = {
  name: 'notes',
  command: process.execPath,
  args: [join(ROOT, 'server/test/agent/notes-server.js')],
  env: [],
};
const model = new Replies();
let editor;

const start = (env) =>
  Editor.start(['--model', 'm1', '--endpoint', model.url, '--max-rounds', '6', '--max-tokens', '100000'], {
    ANTHROPIC_API_KEY: KEY,
    ...env,
  });

beforeAll(async () => {
  await model.start();
  editor = await start();
});
afterAll(() => Promise.all([editor.stop(), model.stop()]));

async function resultsOf(...calls) {
  model.give(calling(...calls));
  await editor.prompt();
  return model.results.slice(-calls.length);
}

const fileOf = (name) => readFileSync(join(editor.cwd, name), 'utf8');
const lastSystemPrompt = () => model.requests.at(-1).body.system[0].text;

test('edits, commands and reads elsewhere ask first, and what is denied does not happen', async () => {
  const elsewhere = scratchFolder();
  writeFiles(elsewhere, { 'private.txt': 'private' });
  await editor.open({ 'a.txt': 'one' });
  symlinkSync(elsewhere, join(editor.cwd, 'link'));
  editor.decide = () => false;

  const results = await resultsOf(
    ['edit', { path: 'a.txt', old: 'one', new: 'two' }],
    ['shell', { command: 'touch made' }],
    ['read', { path: 'link/private.txt' }],
    ['edit', { path: 'link/private.txt', old: 'a guess', new: '' }],
    ['grep', { pattern: 'private' }],
    // The client would judge it in that folder, where it would not run.
    ['shell', { command: 'rm a.txt', workdir: '/tmp' }],
  );

  expect(results.pop()).toContain('Unrecognized key: "workdir"');
  expect(results).toEqual([...Array(4).fill(expect.stringContaining('not allowed')), 'Nothing was found.']);
  expect([fileOf('a.txt'), existsSync(join(editor.cwd, 'made'))]).toEqual(['one', false]);
  expect(editor.asked).toMatchObject([
    { kind: 'edit', content: [{ type: 'diff', oldText: 'one', newText: 'two' }] },
    { kind: 'execute', rawInput: { command: 'touch made' } },
    { kind: 'read' },
    { kind: 'edit' },
  ]);
});

test("an edit keeps a file's line ends, and loses nothing that it did not name", async () => {
  await editor.open({ 'dos.txt': '\uFEFFa\r\nb\r\nb\r\n', 'latin.txt': Buffer.from([0xe4]), 'raced.txt': 'mine' });
  editor.decide = ({ title }) => (
    title.includes('raced') && writeFileSync(join(editor.cwd, 'raced.txt'), 'mine too'),
    true
  );

  const results = await resultsOf(
    ['edit', { path: 'dos.txt', old: 'b', new: 'c' }],
    ['edit', { path: 'dos.txt', old: 'a\nb', new: '$&\nc' }],
    ['write', { path: 'latin.txt', content: '' }],
    ['write', { path: 'raced.txt', content: 'theirs' }],
  );

  expect(results.join('|')).toMatch(/occurs 2 times.*\|Saved.*\|.*not UTF-8.*\|The file changed/);
  expect([fileOf('dos.txt'), fileOf('raced.txt')]).toEqual(['\uFEFF$&\r\nc\r\nb\r\n', 'mine too']);
});

test.each(['a repository', 'a plain folder'])('in %s it finds and ranks files, but not ignored ones', async (kind) => {
  await editor.open({
    '.gitignore': 'built/',
    'built/discount.js': 'applyDiscount percentage',
    'src/cart.js': `import { applyDiscount } from './discount.js';\n${'const price = 1;\n'.repeat(50)}`,
    'src/discount.js': '// Rounds down.\nexport function applyDiscount(price, percentage) {}\n',
    'src/tax.ts': 'const price = 2;\n',
  });
  if (kind === 'a repository') git(editor.cwd, 'init');

  const [listed, found, ranked, invalid] = await resultsOf(
    ['glob', { pattern: '*.{js,ts}' }],
    ['grep', { pattern: 'price = \\d', glob: 'src/*.ts' }],
    ['search', { query: 'percentage discounts on a price' }],
    ['grep', { pattern: '(' }],
  );

  expect([listed, found]).toEqual(['src/cart.js\nsrc/discount.js\nsrc/tax.ts', 'src/tax.ts:1:const price = 2;']);
  expect(ranked.match(/^\S+$/gm)).toEqual(['src/discount.js', 'src/cart.js', 'src/tax.ts']);
  expect(ranked).toContain('2: export function applyDiscount');
  expect(invalid).toContain('parenthesis');
});

test('long output is cut, a long file is paged, and a command gets no key', async () => {
  await editor.open({ 'long.txt': 'A line of a long file.\n'.repeat(5000) });
  const [printed, page, environment] = await resultsOf(
    ['shell', { command: 'seq 1000000; exit 3' }],
    ['read', { path: 'long.txt' }],
    ['shell', { command: 'env; cat /proc/$PPID/environ' }],
  );

  expect(printed).toMatch(/^1\n2\n.*characters left out.*\n1000000\nExit status: 3$/s);
  expect(page).toMatch(/\n(\d+)\tA line of a long file.\n\[It has 5000 lines. Read on with offset \d+.\]$/);
  expect(Math.max(printed.length, page.length)).toBeLessThanOrEqual(30_000);
  expect(environment).toContain(`HOME=${editor.home}`);
  expect(environment).not.toContain(KEY);
  expect(model.requests[0].headers['x-api-key']).toBe(KEY);
});

test("an MCP server's reads run side by side, its images are shown, and one that is down is named", async () => {
  await editor.open({}, { mcpServers: [NOTES, { ...NOTES, name: 'broken', command: '/no/such/program' }] });
  const results = await resultsOf(...['first', 'second'].map((as) => ['mcp__notes__meet', { as }]), [
    'mcp__notes__snap',
    {},
  ]);

  expect(results.slice(0, 2)).toEqual(['first', 'second']);
  expect(JSON.stringify(model.requests.at(-1).body.messages.at(-1))).toContain('"data":"c25hcA=="');
  expect(editor.asked.map(({ name }) => name)).toEqual(['mcp__notes__meet', 'mcp__notes__meet', 'mcp__notes__snap']);
  expect(editor.said).toContain('The MCP server broken is not available');

  model.give(refusing(400, 'This model takes no image.'));
  expect((await editor.prompt()).stopReason).toBe('end_turn');
  expect(JSON.stringify(model.requests.at(-1).body)).not.toContain('c25hcA==');
  await editor.ask('close');
});

test('it reads AGENTS.md from the root down, a deeper one when it gets there, and a skill on demand', async () => {
  const files = {
    '.git/HEAD': '',
    'AGENTS.md': '\uFEFFRoot rule.\r\n',
    'web/Agents.md': Buffer.from('\uFEFFWeb rule.', 'utf16le'),
    'web/ui/AGENTS.md': Buffer.from('UI rule. Café.', 'latin1'),
    'web/ui/a.js': 'a',
    'web/leak/a.js': 'a',
    '.agents/skills/release/SKILL.md': '\uFEFF---\r\ndescription: Use when: releasing\r\n---\r\nTag it first.',
  };
  await editor.open(files, { below: '/web' });
  writeFiles(editor.home, { private: 'Private.' });
  symlinkSync(join(editor.home, 'private'), join(editor.cwd, 'leak/AGENTS.md'));

  const [first] = await resultsOf(['read', { path: 'ui/a.js' }]);
  expect(lastSystemPrompt()).toMatch(/:\nRoot rule.\n.*Web rule.*- release: Use when: releasing$/s);
  expect(lastSystemPrompt()).not.toMatch(/UI rule|Tag it/);
  expect(first).toContain('UI rule.');
  const later = await resultsOf(
    ['read', { path: 'ui/a.js' }],
    ['read', { path: 'leak/a.js' }],
    ['skill', { name: 'release' }],
  );
  expect(later).toEqual(['1\ta\n', '1\ta\n', expect.stringMatching(/\n\nTag it first.$/)]);
});

test('in plan mode it only reads, and reports its plan', async () => {
  await editor.open();
  await editor.ask('setMode', { modeId: 'plan' });
  const [refused] = await resultsOf(
    ['shell', { command: 'touch made' }],
    ['plan', { steps: [{ content: 'Add a cart' }] }],
  );

  expect(model.requests[0].body.tools.map(({ name }) => name)).toEqual(['read', 'glob', 'grep', 'search', 'plan']);
  expect([refused.split('.')[0], editor.asked]).toEqual(['There is no tool shell here', []]);
  expect(editor.heard('plan')).toMatchObject([{ entries: [{ content: 'Add a cart', status: 'pending' }] }]);
});

test.each([
  ['the same call 3 times', 'max_turn_requests', 3, 2, () => ({})],
  ['limit of 6 rounds', 'max_turn_requests', 6, 6, (n) => calling(['shell', { command: `echo ${n} >> ran` }])],
  ['budget of 100000 tokens', 'max_tokens', 2, 2, () => ({ usage: { input_tokens: 60_000 } })],
])('it stops, and says so, at %s', async (why, stopReason, requests, runs, more) => {
  await editor.open();
  model.give(
    ...Array.from({ length: 9 }, (_, n) => ({ ...calling(['shell', { command: 'echo >> ran' }]), ...more(n) })),
  );

  expect(await editor.prompt()).toMatchObject({ stopReason });
  expect(editor.said).toContain(why);
  expect([model.requests.length, fileOf('ran').split('\n').length - 1]).toEqual([requests, runs]);
});

test('it tries again after a passing fault, and compacts when the provider says that a request is too long', async () => {
  await editor.open({ 'a.txt': 'A line of a long file.\n'.repeat(1000), 'b.txt': 'b' });
  const reads = ['a.txt', 'b.txt'].map((path) => calling(['read', { path }]));
  model.give(refusing(500, 'Oops'), ...reads, refusing(400, 'prompt is too long'), { content: 'In short.' });

  expect((await editor.prompt()).stopReason).toBe('end_turn');
  expect(model.results).toEqual(['1\tb\n']);

  const started = 'data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}\n\n';
  const half = `${started}data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Half"}}\n\n`;
  model.give({ raw: (response) => response.end(half) });
  await expect(editor.prompt()).rejects.toMatchObject({ code: 503 });
});

test('a cancel ends a request, a question and a command, and the session goes on', async () => {
  await editor.open();
  const latch = await Latch.create();
  const touch = ['shell', { command: 'touch made' }];

  model.give({ raw: () => editor.cancel() });
  expect((await editor.prompt()).stopReason).toBe('cancelled');

  editor.decide = () => new Promise(() => void editor.cancel());
  model.give(calling(touch));
  expect((await editor.prompt()).stopReason).toBe('cancelled');

  editor.decide = () => true;
  model.give(calling(['shell', { command: `${latch.command} & wait` }], touch));
  const turn = editor.prompt();
  await latch.reached();
  await editor.cancel();
  expect((await turn).stopReason).toBe('cancelled');
  await latch.deserted();

  await editor.prompt();
  expect(model.results.join('|')).toMatch(/not allowed.*\|Cancelled.\|Not run/);
  expect(existsSync(join(editor.cwd, 'made'))).toBe(false);
});

test('another process goes on with a session that was killed in the middle of a call', async () => {
  await editor.open();
  // By default this signal opens Node's debugger, which would show the key.
  model.give({ content: 'On it.', ...calling(['shell', { command: 'kill -USR1 $PPID; sleep 2' }]) });
  await expect(editor.prompt('Add a cart.')).rejects.toThrow();
  const { sessionId, cwd, home } = editor;
  writeFileSync(join(home, `.local/state/sluice-agent/${sessionId}.jsonl`), '{"torn', { flag: 'a' });

  editor = Object.assign(await start({ HOME: home }), { sessionId });
  await expect(editor.ask('resume', { sessionId: '../other', cwd })).rejects.toMatchObject({ code: -32002 });
  await editor.ask('load', { cwd, mcpServers: [] });
  await editor.prompt('Go on.');

  expect([editor.heard('user_message_chunk')[0].content.text, editor.said]).toEqual(['Add a cart.', 'On it.Over.']);
  expect(model.results).toEqual([expect.stringContaining('may or may not')]);
});
