import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { untilNoneNames } from '../support/processes.js';
import { ROOT, writeFiles } from '../support/scratch.js';
import { Reporter, sessionsOf } from '../support/sessions.js';
import { CLI, Sluice } from '../support/sluice.js';
import { REAL_AGENTS } from './real-agents.js';
import { ScriptedModel } from './scripted-model.js';

const { claude } = REAL_AGENTS;
const CLAUDE = join(
  ROOT,
  `server/test/system/agents/node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
);

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

/** Another user's machine, in a folder whose name a shell would trip over. */
function machine(name, files = {}) {
  const HOME = join(sluice.folder, `${name}'s "$home"`);
  const env = { PATH: `${HOME}/bin:${sluice.env.PATH}`, HOME, SLUICE_HOME: join(HOME, '.sluice') };
  writeFiles(HOME, { 'bin/claude': '#!/bin/sh\necho "${VERSION:-2.1.101} (Claude Code)"\n', ...files });
  chmodSync(join(HOME, 'bin/claude'), 0o755);
  const read = (path) => readFileSync(join(HOME, path), 'utf8');
  const hookIn = (path) => JSON.parse(read(path)).hooks.SessionStart.at(-1).hooks[0].command;
  const hooks = (...args) => {
    const more = typeof args.at(-1) === 'object' ? args.pop() : {};
    return sluice.cli('hooks', ...args, '--json', { env: { ...env, ...more } });
  };
  return { HOME, env, read, hookIn, hooks };
}

const fire = (command, env, event) =>
  spawnSync('/bin/sh', ['-c', command], { env, input: JSON.stringify(event), encoding: 'utf8' });
const UNNOTICED = { status: 0, stdout: '', stderr: '' };
const keys = () => sluice.owner.request('{ sessionKeys { id } }');

async function sessionWhen(query, state) {
  const changes = sluice.subscribe('subscription { agentSessionsChanged }');
  const timer = setTimeout(() => changes.return(), 60_000);
  try {
    while (!(await changes.next()).done) {
      const [session] = await sessionsOf(sluice.owner, { query, state, isReported: true });
      if (session) return session;
    }
  } finally {
    clearTimeout(timer);
    await changes.return();
  }
  throw new Error(`Never ${state}: ${JSON.stringify(await sessionsOf(sluice.owner, { query }))}`);
}

test('the real Claude Code is working, needs approval, and is done', async () => {
  const model = new ScriptedModel();
  const url = await model.start();
  const [cwd, prompt] = [join(sluice.folder, 'shop'), 'Leave a note for card HOOK-1, in lane dev'];
  execFileSync('git', ['init', '-q', '-b', 'notes', cwd]);
  // The model answers only once the server has heard that it is at work.
  model.play('HOOK', claude, async ({ results }) => {
    await sessionWhen('HOOK-1', 'working');
    if (results.length > 0) return { content: 'Left.' };
    return { toolCalls: [{ name: 'Bash', arguments: JSON.stringify({ command: 'touch note' }) }] };
  });

  const env = { PATH: `${dirname(CLAUDE)}:${sluice.env.PATH}` };
  const { json: installed } = await sluice.cli('hooks', 'install', 'claude', '--json', { env });
  expect(installed).toMatchObject({ link: { problem: null }, tools: [{ tool: 'claude', state: 'installed' }] });
  const streams = ['--input-format=stream-json', '--output-format=stream-json', '--verbose'];
  const agent = spawn(CLAUDE, ['-p', ...streams, '--permission-mode=default', '--permission-prompt-tool=stdio'], {
    cwd,
    env: {
      ...sluice.env,
      ...claude.env(url),
      [claude.key]: 'dummy',
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: '127.0.0.1',
    },
  });
  const tell = (message) => agent.stdin.write(`${JSON.stringify(message)}\n`);
  const asked = new Promise<string>((resolve) =>
    createInterface(agent.stdout).on('line', (line) => {
      const { type, request_id } = JSON.parse(line);
      if (type === 'control_request') resolve(request_id);
    }),
  );
  try {
    tell({ type: 'user', message: { role: 'user', content: prompt } });
    const waiting = await sessionWhen('HOOK-1', 'needs_approval');
    expect(waiting).toMatchObject({ agent: 'claude', cwd, branch: 'notes', title: prompt, detail: 'Bash: touch note' });
    expect(await sluice.owner.request('{ inbox { count } }')).toEqual({ count: 1 });

    const response = { subtype: 'success', request_id: await asked, response: { behavior: 'allow' } };
    tell({ type: 'control_response', response });
    await sessionWhen('HOOK-1', 'done');
    expect(existsSync(join(cwd, 'note'))).toBe(true);

    agent.stdin.end();
    await sessionWhen('HOOK-1', 'closed');
  } finally {
    agent.kill();
    await model.stop();
  }
  const link = join(sluice.home, 'sessions/link.json');
  expect(statSync(link).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(link, 'utf8'))).toMatchObject({
    url: null,
    key: expect.stringMatching(/^sluice_hook_/),
  });
}, 200_000);

test("a teammate's settings get the hooks once, and come back as they were", async () => {
  const original = '\uFEFF{\r\n\t// mine\r\n\t"hooks": {\r\n\t\t"AfterAgent": [{ "hooks": [] }]\r\n\t}\r\n}\r\n';
  const laptop = machine('ana', { 'dotfiles/gemini.json': original, '.gemini/x': '', '.claude/settings.json': '{,}' });
  const [real, link] = ['dotfiles/gemini.json', '.gemini/settings.json'].map((path) => join(laptop.HOME, path));
  symlinkSync(real, link);
  chmodSync(real, 0o640);
  const { secret, keyId } = await Reporter.of(sluice.owner);
  const team = { SLUICE_URL: sluice.url, SLUICE_TOKEN: secret };

  const broken = await laptop.hooks('install', 'gemini', 'claude', team);
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining('settings.json: line 1 is not JSON') });
  expect([laptop.read('.claude/settings.json'), readFileSync(real, 'utf8')]).toEqual(['{,}', original]);

  const old = await laptop.hooks('install', 'claude', { ...team, VERSION: '2.1.96' });
  expect(old).toMatchObject({ code: 1, stderr: expect.stringContaining('2.1.96 would ignore all of') });

  writeFiles(laptop.env.SLUICE_HOME, { 'hooks/installed.json': '[[' });
  expect((await laptop.hooks('install', 'codex', team)).stderr).toContain('installed.json is damaged. Delete it');
  rmSync(join(laptop.env.SLUICE_HOME, 'hooks/installed.json'));

  const first = await laptop.hooks('install', 'codex', 'gemini', team);
  expect(first.json.tools).toMatchObject([{ state: 'untrusted', remedy: expect.any(String) }, { state: 'installed' }]);
  const installed = readFileSync(real, 'utf8');
  await laptop.hooks('install', 'codex', 'gemini');
  expect(readFileSync(link, 'utf8')).toBe(installed);
  expect(installed).not.toContain(secret);

  // Gemini fires no hook when a request is denied. It only writes this row.
  const transcript_path = join(laptop.HOME, 'chat.jsonl');
  const hook = laptop.hookIn('.codex/hooks.json').replace(' codex ', ' gemini ');
  const turn = { session_id: 'g', hook_event_name: 'BeforeAgent', prompt: 'Deny me', transcript_path };
  writeFiles(laptop.HOME, { 'chat.jsonl': '' });
  // The sender of the turn before, whose end never showed, gives way.
  fire(hook.replace('$PPID', 'earlier'), laptop.env, turn);
  await sessionWhen('Deny me', 'working');
  fire(hook, laptop.env, turn);
  expect(await untilNoneNames('send.js gemini earlier')).toEqual([]);
  const row = { timestamp: new Date(), type: 'info', content: 'Request cancelled.' };
  writeFiles(laptop.HOME, { 'chat.jsonl': `${JSON.stringify(row)}\n` });
  await sessionWhen('Deny me', 'idle');

  expect(await keys()).toContainEqual({ id: keyId });
  expect((await laptop.hooks('uninstall')).json.isKeyRevoked).toBe(true);
  expect(await keys()).not.toContainEqual({ id: keyId });
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual([original, 0o640]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readdirSync(join(laptop.HOME, '.codex'))).toEqual([]);
  expect(readdirSync(laptop.env.SLUICE_HOME, { recursive: true })).toEqual(['sessions']);
  expect((await laptop.hooks('install', 'codex', team)).stderr).toContain('refuses this session key');
});

test('a server that hangs, and a Sluice that is gone, go unnoticed by a hook and by a wrapped command', async () => {
  const serverFile = (url) => ({ '.sluice/server.json': JSON.stringify({ url, token: sluice.ownerToken }) });
  const laptop = machine('ben', serverFile(sluice.url));
  await laptop.hooks('install', 'claude');
  const hook = laptop.hookIn('.claude/settings.json');
  const event = { session_id: 'b', hook_event_name: 'PostToolBatch', tool_calls: ['output'.repeat(500_000)] };

  // The server starts again on another port, and answers nothing.
  const hung = createServer();
  await once(hung.listen(0, '127.0.0.1'), 'listening');
  writeFiles(laptop.HOME, serverFile(`http://127.0.0.1:${hung.address().port}`));
  const requests = [];
  hung.on('request', (request) => requests.push(request));
  try {
    fire(hook, { ...laptop.env, SLUICE_TOKEN: 'sluice_run_1' }, { ...event, session_id: 'of a run' });
    const before = Date.now() - 20;
    expect(fire(hook, { ...laptop.env, TERM_PROGRAM: 'tmux', TMUX: 't', TMUX_PANE: '%1' }, event)).toMatchObject(
      UNNOTICED,
    );
    const after = Date.now();
    const [request] = await once(hung, 'request');
    const { timestamp, ...sent } = await json(request);
    const added = { cli_type: 'claude', machine: expect.any(String), term_session_id: 't %1' };
    expect(sent).toEqual({ session_id: 'b', hook_event_name: 'PostToolBatch', ...added });
    expect(Date.parse(timestamp)).toBeGreaterThanOrEqual(before);
    expect(Date.parse(timestamp)).toBeLessThanOrEqual(after + 1);
    expect(request.headers.authorization).toMatch(/^Bearer sluice_hook_/);
    expect(request.socket.destroyed).toBe(false);

    const wrapped = sluice.cli('wrap', '--agent=ben', '--', 'sh', '-c', 'cat; exit 3', {
      env: laptop.env,
      input: 'hi',
    });
    expect(await wrapped).toMatchObject({ code: 3, stdout: 'hi', stderr: '' });
    await once(request.socket, 'close');
    expect(await untilNoneNames('send.js ben')).toEqual([]);
    expect(requests).toHaveLength(3);
  } finally {
    hung.close().closeAllConnections();
  }

  rmSync(laptop.env.SLUICE_HOME, { recursive: true });
  const orphan = fire(hook, laptop.env, event);
  expect(orphan).toMatchObject(UNNOTICED);
  expect(orphan.error).toBeUndefined();
});

test('a wrapped command is working for as long as it runs, and dies of the signal that it is sent', async () => {
  // Its minutes pass when a file appears in its folder.
  const clock = `import { watch } from 'node:fs';
    globalThis.setInterval = (beat) => void watch(process.cwd(), beat).unref();`;
  const args = ['--import', `data:text/javascript,${encodeURIComponent(clock)}`, CLI, 'wrap', '--title', 'Long job'];
  const wrap = spawn(process.execPath, [...args, '--', 'cat'], { cwd: sluice.shared, env: sluice.env });
  try {
    const { key, ...session } = await sessionWhen('Long job', 'working');
    expect(session).toMatchObject({ agent: 'cat', cwd: sluice.shared, title: 'Long job', resumeCommand: null });

    await sluice.sql(`UPDATE "AgentSession" SET "heardAt" = "heardAt" - interval '4 hours' WHERE key = $1`, [key]);
    expect(await sessionsOf(sluice.owner, { query: 'Long job' })).toMatchObject([{ state: 'idle' }]);
    writeFiles(sluice.shared, { later: '' });
    await sessionWhen('Long job', 'working');
  } finally {
    wrap.kill('SIGTERM');
  }
  expect(await once(wrap, 'exit')).toEqual([null, 'SIGTERM']);
  await sessionWhen('Long job', 'done');

  expect(await sluice.cli('wrap', '--', 'no-such-tool')).toMatchObject({
    code: 127,
    stderr: expect.stringContaining('no-such-tool'),
  });
});
