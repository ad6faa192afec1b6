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
