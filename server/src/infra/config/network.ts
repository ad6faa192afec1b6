import { BlockList, isIP } from 'node:net';
import { setting } from './paths.js';
import { SetupError } from './setup-error.js';

export function readPublicUrl(): URL | undefined {
  const text = setting('PUBLIC_URL');
  if (text === undefined) return undefined;
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) {
    throw new SetupError(`SLUICE_PUBLIC_URL must be an http or https address, not "${text}".`);
  }
  const url = new URL(text);
  if (url.href === `${url.origin}/`) return url;
  throw new SetupError(
    `SLUICE_PUBLIC_URL must be a bare address, such as ${url.origin}. Sluice cannot be served under a path: give it a host name or a port of its own.`,
  );
}

export function readRedisUrl(): string | undefined {
  const text = setting('REDIS_URL');
  if (text === undefined || (/^rediss?:\/\//.test(text) && URL.canParse(text))) return text;
  // It is not quoted, since it may hold a password.
  throw new SetupError(
    'SLUICE_REDIS_URL must be an address such as redis://:PASSWORD@HOST:6379, or rediss:// for TLS.',
  );
}

export function readListenAddress(): string {
  const text = setting('LISTEN') ?? '127.0.0.1';
  if (isIP(text)) return text;
  throw new SetupError(`SLUICE_LISTEN must be an IP address of this machine, or 0.0.0.0 for all, not "${text}".`);
}

export const isLoopback = (url: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** Tells whether a peer's X-Forwarded-For is to be believed. Nobody's is, until the operator names them. */
export function readTrustedProxies(): (address: string | undefined) => boolean {
  const trusted = new BlockList();
  for (const entry of setting('TRUSTED_PROXIES')?.match(/[^\s,]+/g) ?? []) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const width = isIP(address) === 6 ? 128 : 32;
    const bits = Number(prefix ?? width);
    if (!isIP(address) || bits < 1 || bits > width) {
      throw new SetupError(`SLUICE_TRUSTED_PROXIES takes addresses and ranges, such as 10.0.0.0/8, not "${entry}".`);
    }
    trusted.addSubnet(address, bits, familyOf(address));
  }
  return (address = '') => isIP(address) !== 0 && trusted.check(address, familyOf(address));
}
