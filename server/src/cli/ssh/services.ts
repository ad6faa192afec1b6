import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls, type ConnectionOptions } from 'node:tls';
import { noop } from 'es-toolkit';
import { Redis } from 'ioredis';
import pg from 'pg';
import { SetupError } from '../../infra/config/setup-error.js';

/** Eight bytes long, with the code that asks Postgres for TLS. */
const SSL_REQUEST = Buffer.from('0000000804d2162f', 'hex');

/**
 * Postgres or Redis, as this machine reaches it. TLS ends here, where the certificate's name is the one that is dialled
 * and the files that the address names can be read. From here to the worker, SSH encrypts.
 */
export interface Service {
  name: string;
  /** The setting that holds its address. */
  setting: string;
  hasPassword: boolean;
  dial(signal: AbortSignal): Promise<Socket>;
  /** Its address for a worker to which it is forwarded at this port. */
  urlAt(port: number): string;
}

/** The address is asked for each time, since Sluice's own Postgres comes back on another port. */
export function postgresAt(address: () => string): Service {
  const read = () => new pg.Client({ connectionString: address() });
  const { user = '', password, database = '', ssl } = read();
  if (!password && optionsOf(ssl).cert) {
    throw new SetupError(
      'SLUICE_DATABASE_URL signs in by a certificate alone, which a forwarded port would lend to everyone on the far machine. Use a role that needs a password too.',
    );
  }
  return {
    name: 'Postgres',
    setting: 'DATABASE_URL',
    hasPassword: Boolean(password),
    async dial(signal) {
      const { host, port, ssl } = read();
      if (host.startsWith('/')) return open({ path: `${host}/.s.PGSQL.${port}` }, signal);
      const socket = await open({ host, port }, signal);
      if (!ssl) return socket;
      socket.write(SSL_REQUEST);
      const [answer] = (await once(socket, 'data', { signal })) as [Buffer];
      if (answer.toString() !== 'S') throw new Error('It does not offer TLS.');
      const options = optionsOf(ssl);
      // pg hides the key from a spread.
      return secure(socket, { ...options, key: options.key, host }, signal);
    },
    urlAt(port) {
      const given = [...new URLSearchParams(address().split('?')[1])];
      const query = given.filter(([name]) => !/^(ssl.*|uselibpqcompat|host|port|user|password)$/.test(name));
      const search = new URLSearchParams([...query, ['sslmode', 'disable']]).toString();
      return `postgresql://${signIn(user, password)}@127.0.0.1:${port}/${encodeURI(database)}?${search}`;
    },
  };
}

export function redisAt(url: string): Service {
  const { host, port = 6379, tls, username, password, db = 0 } = new Redis(url, { lazyConnect: true }).options;
  return {
    name: 'Redis',
    setting: 'REDIS_URL',
    hasPassword: Boolean(password),
    async dial(signal) {
      const socket = await open({ host, port }, signal);
      return tls ? secure(socket, { host }, signal) : socket;
    },
    urlAt: (forwarded) => `redis://${signIn(username, password)}@127.0.0.1:${forwarded}/${db}`,
  };
}

/** pg's types say that it is a boolean, and it may be either. */
const optionsOf = (ssl: boolean | ConnectionOptions): ConnectionOptions => (typeof ssl === 'object' ? ssl : {});

const signIn = (...parts: (string | null | undefined)[]) =>
  parts.map((part) => encodeURIComponent(part ?? '')).join(':');

async function open(to: { host?: string; port: number } | { path: string }, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ ...to, signal, noDelay: true, keepAlive: true, keepAliveInitialDelay: 5_000 });
  // Until it is joined to a worker, an error with no listener would end the process.
  await once(socket.on('error', noop), 'connect');
  return socket;
}

async function secure(socket: Socket, options: ConnectionOptions, signal: AbortSignal): Promise<Socket> {
  const { host = '' } = options;
  const secured = connectTls({ ...options, socket, servername: isIP(host) ? undefined : host });
  await once(secured.on('error', noop), 'secureConnect', { signal });
  return secured;
}
