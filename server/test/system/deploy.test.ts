import { spawn, spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { omit } from 'es-toolkit';
import getPort from 'get-port';
import { parse } from 'yaml';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';

const folder = scratchFolder();
afterAll(() => rmSync(folder, { recursive: true, force: true }));

describe('the compose file', () => {
  const SECRETS = { POSTGRES_PASSWORD: 'first', REDIS_PASSWORD: 'second', SLUICE_SECRET_KEY: 'third' };
  const config = (variables: object) =>
    spawnSync('docker-compose', ['--env-file', '/dev/null', 'config', '--format', 'json'], {
      cwd: ROOT,
      env: { PATH: process.env.PATH, HOME: folder, ...variables },
      encoding: 'utf8',
    });

  test('is valid, gives no service a privilege, and opens one port on loopback', () => {
    const { status, stdout, stderr } = config(SECRETS);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });

    const { services } = JSON.parse(stdout);
    const { postgres, redis, worker } = services;
    expect(Object.keys(services)).toEqual(['postgres', 'redis', 'server', 'worker']);
    for (const service of Object.values(services)) {
      expect(service).toMatchObject({ cap_drop: ['ALL'], healthcheck: { test: expect.any(Array) } });
      expect(Object.keys(service).filter((key) => ['privileged', 'cap_add'].includes(key))).toEqual([]);
    }
    expect(Object.values(services).flatMap(({ ports = [] }) => ports)).toMatchObject([{ host_ip: '127.0.0.1' }]);
    expect(new URL(worker.environment.SLUICE_DATABASE_URL).password).toBe(postgres.environment.POSTGRES_PASSWORD);
    expect(new URL(worker.environment.SLUICE_REDIS_URL).password).toBe(redis.environment.REDISCLI_AUTH);
    expect(parseInt(worker.stop_grace_period) * 60).toBeGreaterThan(Number(worker.environment.SLUICE_DRAIN_SECONDS));
  });

  test.each(Object.keys(SECRETS))('is refused without %s', (name) => {
    const { status, stderr } = config(omit(SECRETS, [name]));

    expect(status).not.toBe(0);
    expect(stderr).toMatch(new RegExp(`${name} is missing a value: set it in .env`));
  });
});

describe('a real Kubernetes API server', () => {
  const token = randomUUID();
  const started = [];
  let port: number;

  /** Waits until it prints the line. */
  async function start(program: string, ready: RegExp, options: Record<string, unknown>) {
    const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(program, args, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
    started.push({ child, closed: once(child, 'close') });
    const lines = [];
    for await (const line of createInterface(child.stderr)) {
      if (ready.test(line)) return child.stderr.resume();
      lines.push(line);
    }
    throw new Error(lines.slice(-20).join('\n'));
  }

  async function create(path: string, body: object) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const ca = readFileSync(join(folder, 'apiserver.crt'));
    const url = `https://127.0.0.1:${port}/${path}?fieldValidation=Strict`;
    const [response] = await once(request(url, { method: 'POST', headers, ca }).end(JSON.stringify(body)), 'response');
    const { message } = await json(response);
    return { status: response.statusCode, warning: response.headers.warning, message };
  }

  beforeAll(async () => {
    const [clients, peers] = [`http://127.0.0.1:${await getPort()}`, `http://127.0.0.1:${await getPort()}`];
    port = await getPort();
    const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' });
    writeFiles(folder, { key, tokens: `${token},admin,1,system:masters\n` });
    await start('etcd', /serving (insecure )?client/, {
      'listen-client-urls': clients,
      'advertise-client-urls': clients,
      'listen-peer-urls': peers,
    });
    await start('kube-apiserver', /allocated clusterIPs/, {
      'etcd-servers': clients,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'secure-port': port,
      'cert-dir': folder,
      'token-auth-file': 'tokens',
      'service-account-key-file': 'key',
      'service-account-signing-key-file': 'key',
      'service-account-issuer': 'https://127.0.0.1',
      // Its controller makes each namespace's default account, and none runs here.
      'disable-admission-plugins': 'ServiceAccount',
    });
  });
  afterAll(async () => {
    for (const { child } of started) child.kill('SIGKILL');
    await Promise.all(started.map(({ closed }) => closed));
  });

  test('accepts the workers and their pod, and would refuse a mistake in either', async () => {
    const workers = parse(readFileSync(join(ROOT, 'deploy/workers.yaml'), 'utf8'));
    const [sets, pods] = ['apis/apps/v1/namespaces/default/statefulsets', 'api/v1/namespaces/default/pods'];
    const { spec } = workers.spec.template;
    const volumes = [...spec.volumes, { name: 'home', persistentVolumeClaim: { claimName: 'home' } }];
    const pod = (more = {}) => ({ metadata: { generateName: 'worker-' }, spec: { ...spec, volumes, ...more } });

    expect((await create(sets, { ...workers, spec: { ...workers.spec, replica: 1 } })).message).toMatch(
      'unknown field',
    );
    expect((await create(pods, pod({ hostUsers: true }))).message).toMatch('procMount');
    expect(await create(sets, workers)).toEqual({ status: 201 });
    expect(await create(pods, pod())).toEqual({ status: 201 });
    // /healthz fails during a drain and an outage, neither of which a restart would mend.
    const { startupProbe, livenessProbe, readinessProbe } = spec.containers[0];
    const asked = [startupProbe, livenessProbe, readinessProbe].map((probe) => probe?.exec.command.at(-1));
    expect(asked).toEqual(['livez', 'livez', 'healthz'].map((route) => `http://127.0.0.1:7420/${route}`));
    expect(spec.terminationGracePeriodSeconds).toBeGreaterThan(Number(spec.containers[0].env[0].value));
  });
});
