import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { TestBoard } from '../support/board.js';
import { createRepository } from '../support/repository.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

/** An ACP agent that opens a session, and answers each prompt with a question. */
const TINY_AGENT = `#!/usr/bin/env node
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Which discount?' } };
  if (method === 'session/prompt') send({ method: 'session/update', params: { sessionId: 's', update } });
  if (method === 'session/new' && process.argv[2] === 'locked') send({ id, error: { code: -32000, message: 'Who?' } });
  else if (id !== undefined) send({ id, result: { protocolVersion: 1, sessionId: 's', stopReason: 'end_turn' } });
});
`;
const MANIFEST = {
  name: 'tiny-agent',
  version: '1.2.3',
  bin: { 'tiny-agent': 'main.js' },
  // Its install fails if it can see any of Sluice's settings, which hold secrets.
  scripts: { postinstall: '! env | grep ^SLUICE_' },
};

let sluice: Sluice;
let tarball: Buffer;

/** An npm registry that holds that agent alone. */
const registry = createServer(({ url, headers }, response) => {
  const versions = { [MANIFEST.version]: { ...MANIFEST, dist: { tarball: `http://${headers.host}/tiny.tgz` } } };
  const body = { '/tiny-agent': JSON.stringify({ name: MANIFEST.name, versions }), '/tiny.tgz': tarball }[url];
  response.writeHead(body ? 200 : 404).end(body);
});

beforeAll(async () => {
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  sluice = new Sluice({ npm_config_registry: `http://127.0.0.1:${(registry.address() as AddressInfo).port}` });
  const manifest = JSON.stringify(MANIFEST);
  writeFiles(sluice.folder, { 'package/package.json': manifest, 'package/main.js': TINY_AGENT, 'bin/claude': '' });
  tarball = execFileSync('tar', ['-cz', 'package'], { cwd: sluice.folder });
  chmodSync(join(sluice.folder, 'bin/claude'), 0o755);
  // Not this machine's PATH, where its user's own agents may be.
  sluice.env.PATH = [join(sluice.folder, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
});

afterAll(async () => {
  await sluice?.remove();
  registry.close();
});

const addYaml = (agent: object) => sluice.cli('agent', 'add', '-', { input: stringify(agent) });

async function doctor(env = {}) {
  const { code, json } = await sluice.cli('doctor', '--json', { env });
  return { code, ...Object.fromEntries(json.findings.map((finding) => [finding.check, finding])) };
}

describe('with no server', () => {
  test('the doctor passes a machine with no agents, and makes no data folder', async () => {
    const ok = { state: 'ok' };
    const unused = { state: 'unused' };
    expect(await doctor()).toMatchObject({ code: 0, git: ok, postgres: ok, sandbox: ok, 'codex start': unused });
    expect(existsSync(sluice.home)).toBe(false);
  });

  test('each failure comes with a remedy', async () => {
    const failed = (words: string) => ({ state: 'failed', remedy: expect.stringContaining(words) });
    expect(await doctor({ PATH: join(sluice.folder, 'bin'), SLUICE_POSTGRES: sluice.folder })).toMatchObject({
      code: 1,
      git: failed('Install git'),
      postgres: failed('Install Postgres'),
    });
  });

  test('the list tells of a CLI that lacks its adapter', async () => {
    const { stdout } = await sluice.cli('agent', 'list');
    expect(stdout).toMatch(/^claude +no /m);
    expect(stdout).toContain('claude is here, but not its ACP adapter. Install it with: sluice agent install claude');
  });
});

describe('with a server', () => {
  beforeAll(() => sluice.up());

  test('a missing agent is named, installed, and then runs in the sandbox without a restart', async () => {
    await addYaml({ id: 'tiny', command: 'tiny-agent', package: 'tiny-agent@1.2.3', node: 20 });
    const repo = createRepository(scratchFolder(sluice.folder));
    const created = await sluice.cli('board', 'create', 'SHOP', '--repo', repo, '--agent', 'tiny');
    expect(created).toMatchObject({ code: 0, stderr: expect.stringContaining('sluice agent install tiny') });
    expect(await doctor()).toMatchObject({ code: 1, 'tiny start': { state: 'failed' } });

    expect((await sluice.cli('agent', 'install', 'tiny', '--json')).json).toMatchObject({ version: '1.2.3' });

    expect(await doctor()).toMatchObject({ code: 0, 'tiny sign-in': { state: 'unknown' } });
    const { json: card } = await sluice.cli('card', 'add', 'SHOP', '--title', 'Discounts', '--json');
    const { attention } = await sluice.until(card.id, (now) => now.attention);
    expect(attention.message).toContain('Which discount?');
  });

  test.each([
    [{ node: 999 }, 'needs Node 999 or newer'],
    [{ package: 'tiny-agent@9.9.9' }, 'npm could not install tiny-agent@9.9.9'],
    [{ command: 'other' }, 'has no command called other'],
  ])('an install that fails for %j says why, and leaves nothing', async (fields, words) => {
    await addYaml({ id: 'broken', command: 'tiny-agent', package: 'tiny-agent@1.2.3', ...fields });

    expect(await sluice.cli('agent', 'install', 'broken')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(words),
    });
    expect(readdirSync(join(sluice.home, 'agents'))).toEqual(['tiny']);
  });

  test('the server installs an agent for a browser, and says why if it cannot', async () => {
    const install = (id: string) =>
      sluice.owner.request(
        `mutation { installAgent(id: "${id}") { ... on Agent { version } ... on Refusal { code message } } }`,
      );

    expect(await Promise.all([install('tiny'), install('tiny')])).toEqual([{ version: '1.2.3' }, { version: '1.2.3' }]);
    expect(JSON.stringify(await install('broken'))).toContain('has no command called other');
  });

  test('the doctor tells an agent that does not start from one that is not signed in', async () => {
    await sluice.cli('agent', 'add', 'dies', '--', 'sh', '-c', 'echo No such flag >&2; exit 3');
    await sluice.cli('agent', 'add', 'locked', '--state', '~/.locked', '--', 'node', 'package/main.js', 'locked');

    expect(await doctor()).toMatchObject({
      code: 1,
      'dies start': { state: 'failed', message: expect.stringContaining('No such flag') },
      'locked start': { state: 'ok' },
      'locked sign-in': { state: 'failed', message: 'Who?', remedy: expect.stringContaining('Sign the agent in') },
    });
    expect(existsSync(join(sluice.env.HOME, '.locked'))).toBe(true);
  });

  test('an agent can be removed unless it ships with Sluice or a board names it', async () => {
    const remove = async (id: string) => (await sluice.cli('agent', 'remove', id, '--json')).json;
    await addYaml({ id: 'spare', command: 'true' });
    const { key } = await TestBoard.create(sluice, { settings: { fallback: 'spare' } });
    expect((await remove('spare')).error.message).toContain(`used by ${key}`);

    await sluice.cli('board', 'set', key, 'fallback=');
    expect(await remove('spare')).toMatchObject({ id: 'spare' });
    expect((await remove('spare')).error.code).toBe('not_found');
    expect((await remove('codex')).error.message).toContain('ships with Sluice');
  });

  test('an argument that only looks like a path is kept, and an empty state folder is refused', async () => {
    const added = await sluice.cli('agent', 'add', 'odd', '--json', '--', 'true', 'bin/claude/opus');
    expect(added.json).toMatchObject({ args: ['bin/claude/opus'] });
    const refused = await sluice.cli('agent', 'add', 'odd', '--state', '', '--', 'true');
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('state[0] must not be empty') });
  });

  test('a mistake in the YAML is shown with its line', async () => {
    const { code, stderr } = await addYaml({ id: 'typo', command: 'x', mdoe: 'default' });
    expect([code, stderr]).toEqual([1, expect.stringContaining(':3:1: mdoe is not allowed here')]);
  });

  test.each(['doctor', 'agent remove tiny', 'agent install tiny'])('a member may not run %s', async (line) => {
    const words = line.split(' ');
    const env = { SLUICE_TOKEN: await sluice.token('member', { name: words.join('-') }) };
    expect((await sluice.cli(...words, '--json', { env })).json.error.code).toBe('forbidden');
  });
});
