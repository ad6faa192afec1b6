import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORGE_WEBHOOKS } from '../../../src/api/http/forge-webhook.js';
import { ROOT } from '../scratch.js';
import { CARD_READERS, SERVER_ADMINS, TEAM } from './callers.js';
import { SESSIONS } from './sessions.js';

// Who may use each HTTP route, in the form of table.js.

const REPORT = { dimensions: [{ name: 'tests', weight: 100, results: [{ name: 'e2e', state: 'pass' }] }] };

export const ROUTES = {
  ...SESSIONS.routes,
  'GET /api/artifacts/:id': [CARD_READERS, ({ cardId }) => ({ id: `${cardId}.a1` })],
  'GET /api/boards/:key/audit': [TEAM, ({ key }) => ({ key })],
  'GET /metrics': [SERVER_ADMINS, () => ({})],
  'POST /api/boards/:key/fitness': [
    ['ci token'],
    ({ key, built }) => ({ key, body: { commit: built.commit, report: REPORT } }),
  ],
};

/** These come before signing in, so no role counts. What they take is a password, a link's code or a signature. */
export const OPEN_ROUTES = [
  'GET /api/health',
  'GET /auth/oidc/callback',
  'GET /auth/ways',
  'GET /healthz',
  'GET /livez',
  'GET /login',
  'POST /api/boards/:key/forge/webhook',
  'POST /api/boards/:key/forge/webhook/:repository',
  'POST /auth/invitation',
  'POST /auth/invitation/accept',
  'POST /auth/oidc/start',
  'POST /auth/reset',
  'POST /auth/reset/accept',
  'POST /auth/sign-in',
  'POST /auth/sign-out',
];

/** Fastify lists its routes only to its own process, so these are read from the controllers. One route has none. */
export const declaredRoutes = () => [...routesOfControllers(), ...FORGE_WEBHOOKS.map((route) => `POST ${route}`)];

const routesOfControllers = () =>
  readdirSync(join(ROOT, 'server/src/api'), { recursive: true })
    .filter((name) => name.endsWith('.controller.ts'))
    .map((name) => readFileSync(join(ROOT, 'server/src/api', name), 'utf8'))
    .flatMap((source) => {
      const prefix = /@Controller\('(.+?)'\)/.exec(source)?.[1];
      return [...source.matchAll(/@(Get|Post|Put|Patch|Delete|All)\((?:'(.*?)')?/g)].map(
        ([, method, path]) => `${method.toUpperCase()} /${[prefix, path].filter(Boolean).join('/')}`,
      );
    });
