import { readOidcSettings } from '../../src/infra/config/oidc-settings.js';
import { allowedEnvironment } from '../../src/infra/executors/environment.js';

const original = process.env;
afterEach(() => (process.env = original));

const read = (issuer: string, clientId = 'sluice') => {
  process.env = { SLUICE_OIDC_ISSUER: issuer, SLUICE_OIDC_CLIENT_ID: clientId, SLUICE_OIDC_CLIENT_SECRET: 'a secret' };
  return readOidcSettings();
};

test('an identity provider needs a client, and HTTPS unless it is on loopback', () => {
  expect(read('https://id.example.com/team')?.name).toBe('id.example.com');
  expect(read('http://127.0.0.1:8080')?.clientId).toBe('sluice');
  for (const issuer of ['http://id.example.com', 'http://127.0.0.1.example.com', 'id.example.com'])
    expect(() => read(issuer)).toThrow('must be an https address');
  expect(() => read('https://id.example.com', '')).toThrow('needs both');
});

test("the client secret, and the team's addresses and key, reach no agent, even one that names them", () => {
  read('https://id.example.com');
  Object.assign(process.env, { SLUICE_DATABASE_URL: 'a', SLUICE_REDIS_URL: 'b', SLUICE_SECRET_KEY: 'c' });

  expect(allowedEnvironment(Object.keys(process.env))).toEqual({
    SLUICE_OIDC_ISSUER: 'https://id.example.com',
    SLUICE_OIDC_CLIENT_ID: 'sluice',
  });
});
