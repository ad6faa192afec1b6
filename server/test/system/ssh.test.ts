import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, statSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { processesNaming, untilNoneNames } from '../support/processes.js';
import { SAMPLE } from '../support/sample.js';
import { build, DILIGENT, move, READY, scene, update } from '../support/scenes.js';
import { CLI } from '../support/sluice.js';
import { TestSshd } from '../support/sshd.js';
import { Team } from '../support/team.js';
import { TestTerminal } from '../support/terminals.js';

let team;
let sshd;
let overTls;
const commands = [];

beforeAll(async () => {
  team = await Team.start({}, { servers: 1, workers: 0 });
  sshd = await new TestSshd(join(team.folder, 'ssh')).start();
  overTls = await offerTls();
});
afterAll(async () => {
  for (const command of commands) command.kill('SIGKILL');
  await untilNoneNames(sshd.home);
  await sshd.stop();
  await team.remove();
});

/** Gives Postgres and Redis a certificate for `localhost` alone. Answers the team's settings under a host's name. */
async function offerTls() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(team.folder, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const { uid, gid } = statSync(join(team.folder, 'database/postgres/data'));
  chownSync(key, uid, gid);
  for (const [name, value] of Object.entries({ ssl_key_file: key, ssl_cert_file: cert, ssl: 'on' })) {
    await team.sql(`ALTER SYSTEM SET ${name} = '${value}'`);
  }
  await team.sql('SELECT pg_reload_conf()');
  const port = await getPort();
  const tls = { 'tls-key-file': key, 'tls-cert-file': cert, 'tls-auth-clients': 'no', 'tls-port': port };
  await team.redis.command('CONFIG', 'SET', ...Object.entries(tls).flat());
  return (host) => ({
    ...team.settings,
    SLUICE_DATABASE_URL: `${team.databaseUrl().replace('127.0.0.1', host)}?sslmode=verify-full&sslrootcert=${cert}`,
    SLUICE_REDIS_URL: `rediss://:${team.redis.password}@${host}:${port}`,
    NODE_EXTRA_CA_CERTS: cert,
  });
}

const attempt = (...args) => team.cli('worker', 'ssh', '-F', sshd.config, ...args, { env: team.settings });

/** The command, left running. `says` waits until it has printed a text. */
function startWorker(env, ...args) {
  const child = spawn(team.node, [CLI, 'worker', 'ssh', 'far', '-F', sshd.config, ...args], {
    env: { ...team.env, ...env },
  });
  commands.push(child);
  const command = Object.assign(child, { log: '', exited: once(child, 'close') });
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk) => (command.log += chunk) && child.emit('said'));
  }
  const ended = command.exited.then(() => 'ended');
  command.says = async (text) => {
    while (!command.log.includes(text)) {
      if ((await Promise.race([once(child, 'said'), ended])) === 'ended') break;
    }
    expect(command.log).toContain(text);
  };
  return command;
}

const workers = () => team.sql('SELECT id, name, state, offer FROM "Node" WHERE works');
const childOf = ({ pid }) => Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));

test('with no host it lists those of the config, and connects to none', async () => {
  const { code, json } = await attempt('--json');

  expect([code, json]).toEqual([0, { hosts: ['far', 'stranger', 'impostor', 'locked', 'walled'] }]);
  expect(readdirSync(sshd.home)).toEqual([]);
});

test.each([
  ['stranger', 'The host key of stranger is not known. Check its fingerprint and accept it with: ssh -F'],
  ['impostor', 'The host key of impostor is not the one that you trust'],
  ['locked', 'locked took none of your keys, and Sluice never gives a password'],
  ['-oProxyCommand=id', `"-oProxyCommand=id" is not a host's name`],
])('%s is refused at once, however lax the config', async (host, reason) => {
  const { code, stderr } = await attempt('--', host);

  expect([code, stderr]).toEqual([1, expect.stringContaining(reason)]);
  expect(readdirSync(sshd.home)).toEqual([]);
});

test.each(['--name', '--label'])('a %s that a shell would act on is refused', async (option) => {
  const { code, stderr } = await attempt('far', option, '$(id)');

  expect([code, stderr]).toEqual([2, expect.stringContaining("'$(id)' is invalid")]);
});

test('a host that lacks Node, and whose git is too old, is told both', async () => {
  writeFileSync(join(sshd.bin, 'git'), '#!/bin/sh\necho git version 2.30.2', { mode: 0o755 });
  const { code, stderr } = await attempt('far', '--node', "no node's; touch ran");
  rmSync(join(sshd.bin, 'git'));

  expect(code).toBe(1);
  expect(stderr).toContain('far has no Node on its PATH. Install Node 20.20 or newer there.');
  expect(stderr).toContain('far has git 2.30.2. Install git 2.38 or newer there.');
});

test.each([
  ['Postgres', 'SLUICE_DATABASE_URL'],
  ['Redis', 'SLUICE_REDIS_URL'],
])("%s is refused under a name that is not its certificate's", async (service, setting) => {
  const env = { ...overTls('localhost'), [setting]: overTls('127.0.0.1')[setting] };
  const { code, stderr } = await team.cli('worker', 'ssh', 'far', '-F', sshd.config, { env });

  expect(code).toBe(1);
  expect(stderr).toContain(`Could not connect to ${service} from this machine: Hostname/IP does not match`);
});

test('a worker reached through ssh finishes a card, across a dropped connection, and drains', async () => {
  const command = startWorker(overTls('localhost'), '--name', 'box', '--label', 'gpu', '--capacity', '2');
  await command.says(`far: The worker box has joined the team, with its data in ${sshd.home}/.sluice-worker/`);
  const [worker] = await workers();
  expect(worker.offer).toMatchObject({ labels: ['gpu'], capacity: 2 });

  const [latch, last] = [await Latch.create(), await Latch.create()];
  const seen = join(team.shared, 'seen');
  const itsWorker = `$(grep -las '${sshd.folder}/.*/far/worke[r]' /proc/[0-9]*/cmdline | sed s/cmdline/environ/)`;
  const spy = `(pwd; env; cat ${itsWorker} /dev/null) > ${seen}`;
  const script = [
    scene('dev', [{ run: spy }, { run: latch.command }, ...build(), move('review')]),
    scene('done', [{ run: last.command }, update({ summary: SAMPLE.summary })]),
    ...DILIGENT,
  ];
  const id = await (await TestBoard.create(team, { script, executor: 'host' })).card(READY);
  await latch.reached();

  const secrets = [team.settings.SLUICE_SECRET_KEY, team.redis.password, new URL(team.databaseUrl()).password];
  expect(readFileSync(seen, 'utf8')).toContain(`${sshd.home}/.sluice-worker/`);
  expect(readFileSync(seen, 'utf8')).toContain('SSH_CONNECTION=');
  for (const secret of secrets) {
    expect(readFileSync(seen, 'utf8')).not.toContain(secret);
    expect(processesNaming(secret)).toEqual([]);
    expect(spawnSync('grep', ['-rqF', secret, sshd.home]).status).toBe(1);
  }

  process.kill(childOf(command), 'SIGKILL');
  await command.says('Lost the connection to far, or the worker there. Trying again in 1 s (1 of 30).');
  await latch.deserted();
  latch.open();
  await command.says('The worker on far is back.');
  await last.reached();

  const terminal = await TestTerminal.open(team, { cardId: id });
  await terminal.run('pwd', /\.sluice-worker\//);
  expect((await team.cli('card', 'files', id)).stdout).toContain('package.json');
  command.kill('SIGTERM');
  await command.says('Draining: runs and checks have 600 seconds to end.');
  last.open();
  expect((await terminal.ended()).message).toMatch(/The card left the worker box|Sluice was stopped/);
  expect(await command.exited).toEqual([0, null]);

  const card = await team.owner.get(id);
  expect(card.lane).toBe('done');
  expect(card.runs.map(({ state }) => state)).toEqual(['interrupted', 'finished', 'finished', 'finished']);
  expect(command.log.match(/Bringing Sluice/g)).toHaveLength(1);
  expect(await workers()).toMatchObject([{ id: worker.id, state: 'left' }]);
  expect(processesNaming(sshd.home)).toEqual([]);
});

test("it is the same worker next time, by a data folder's own Postgres and key, and ends with the command", async () => {
  const [{ id }] = await workers();
  const home = join(team.folder, 'database');
  writeFileSync(join(home, 'secret.key'), team.settings.SLUICE_SECRET_KEY);
  const env = { SLUICE_HOME: home, SLUICE_REDIS_URL: team.redis.url, SLUICE_LOG_LEVEL: 'error', TMPDIR: team.shared };
  const command = startWorker(env, '--json');
  await command.says('}');

  expect(JSON.parse(command.log)).toMatchObject({ id, host: 'far' });
  command.kill('SIGKILL');
  expect(await untilNoneNames(sshd.home)).toEqual([]);
});

test('a host that forwards no ports says so', async () => {
  const { code, stderr } = await attempt('walled');

  expect([code, stderr]).toEqual([1, expect.stringContaining('walled forwards no ports')]);
});
