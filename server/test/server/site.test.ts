import 'reflect-metadata';
import { Site } from '../../src/api/http/site.js';
import { readListenAddress, readPublicUrl, readTrustedProxies } from '../../src/infra/config/network.js';

const PUBLIC = 'https://sluice.test';
const OWN = 'http://127.0.0.1:7420';

function withSettings(settings, read) {
  Object.assign(process.env, settings);
  try {
    return read();
  } finally {
    for (const name of Object.keys(settings)) delete process.env[name];
  }
}

const trusting = (proxies) => withSettings({ SLUICE_TRUSTED_PROXIES: proxies }, readTrustedProxies);

const siteAt = (address) =>
  new Site({
    url: OWN,
    isAlone: true,
    publicUrl: address ? new URL(address) : undefined,
    isTrustedProxy: trusting('127.0.0.1, 10.1.0.0/16'),
  });

test.each([
  ['keeps Host', { host: 'sluice.test', origin: PUBLIC }, '127.0.0.1', true],
  ['adds the default port', { host: 'Sluice.test:443', origin: PUBLIC }, '127.0.0.1', true],
  ['rewrites Host to loopback', { host: '127.0.0.1:7420', origin: PUBLIC }, '127.0.0.1', true],
  ['is trusted, elsewhere, and names its upstream', { host: 'app:7420', origin: PUBLIC }, '::ffff:10.1.2.3', true],
  ['is not trusted, and names its upstream', { host: 'app:7420', origin: PUBLIC }, '10.2.0.1', false],
  ['is really a rebound page', { host: 'other.test', 'x-forwarded-host': 'sluice.test' }, '127.0.0.1', false],
  ['passes on a rebound page', { host: 'other.test', origin: 'http://other.test' }, '10.1.2.3', false],
  ['passes on the plain HTTP twin', { host: 'sluice.test', origin: 'http://sluice.test' }, '127.0.0.1', false],
  ['passes on a sandboxed page', { host: 'sluice.test', origin: 'null' }, '127.0.0.1', false],
])('a proxy that %s', (_, headers, remoteAddress, isAdmitted) => {
  expect(siteAt(PUBLIC).objectTo({ headers, socket: { remoteAddress } }) === undefined).toBe(isAdmitted);
});

test('no proxy is trusted by default', () => {
  expect(['127.0.0.1', '::1', undefined].filter(trusting(''))).toEqual([]);
});

test.each([
  [{ host: 'sluice.test' }, PUBLIC, '__Host-sluice', 'secure'],
  [{ host: '127.0.0.1:7420', origin: PUBLIC }, PUBLIC, '__Host-sluice', 'secure'],
  [{ host: '127.0.0.1:7420', origin: OWN }, PUBLIC, 'sluice_7420', 'plain'],
  [{ host: '127.0.0.1:7420' }, '', 'sluice_7420', 'plain'],
])('%j, with the public address "%s", has the cookie %s', (headers, address, name, secret) => {
  const site = siteAt(address);
  const request = { headers, cookies: { sluice_7420: 'plain', '__Host-sluice': 'secure' } };

  expect(site.session(request)).toBe(secret);
  let set;
  const fragment = site.setSession({ request, setCookie: (...given) => (set = given) }, 'new', 1000);
  expect(fragment).toMatch(secret === 'secure' ? /^$/ : /^#cookie=\/_\/\w{32}$/);
  const path = fragment.split('=')[1] ?? '/';
  expect(set).toEqual([name, 'new', { path, httpOnly: true, sameSite: 'lax', secure: secret === 'secure', maxAge: 1 }]);
});

test.each([
  [{ SLUICE_PUBLIC_URL: 'https://tools.test/sluice' }, readPublicUrl, 'cannot be served under a path'],
  [{ SLUICE_PUBLIC_URL: 'sluice.test' }, readPublicUrl, 'http or https'],
  [{ SLUICE_LISTEN: 'all' }, readListenAddress, 'must be an IP address'],
  [{ SLUICE_TRUSTED_PROXIES: '10.0.0.1, nginx' }, readTrustedProxies, 'not "nginx"'],
  [{ SLUICE_TRUSTED_PROXIES: '0.0.0.0/0' }, readTrustedProxies, 'not "0.0.0.0/0"'],
])('%j is refused', (settings, read, message) => {
  expect(() => withSettings(settings, read)).toThrow(message);
});
