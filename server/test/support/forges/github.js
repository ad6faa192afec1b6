import { generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { descriptionOf } from './github-description.js';
import { refusal, REPO, routesOf } from './github-routes.js';
import { viewsOf, webhookOf } from './github-views.js';
import { MockForge } from './mock-forge.js';
import { pageOf, routeOf } from './mock-server.js';

const WRITABLE = ['contents', 'pull_requests', 'statuses', 'issues', 'repository_hooks', 'workflows', 'administration'];
const ALL_BUT_CHECKS = {
  metadata: 'read',
  actions: 'read',
  ...Object.fromEntries(WRITABLE.map((name) => [name, 'write'])),
};
const allows = (permissions, name, level) => [level, 'write'].includes(permissions[name]);

/** A GitHub App that is installed on the repository. */
class App {
  #keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  credentials = { appId: '42', privateKey: this.#keys.privateKey.export({ type: 'pkcs1', format: 'pem' }) };
  isInstalled = true;
  permissions = { ...ALL_BUT_CHECKS, checks: 'read' };
  tokenMinutes = 60;
  /** Each token that was given out, with the `repositories` and `permissions` that were asked for. */
  tokens = [];

  routes = {
    [`GET ${REPO}/installation`]: () =>
      this.isInstalled ? { body: { id: 7, permissions: this.permissions } } : refusal(404, 'Not Found'),
    'POST /app/installations/{installation_id}/access_tokens': ({ body }) => {
      const { repositories, permissions = this.permissions } = body;
      if (!Object.entries(permissions).every(([name, level]) => allows(this.permissions, name, level))) {
        return refusal(422, 'The permissions requested are not granted to this installation.');
      }
      const [token, expires] = [`ghs_${randomUUID()}`, Date.now() + this.tokenMinutes * 60_000];
      this.tokens.push({ token, expires, repositories, permissions });
      return { status: 201, body: { token, expires_at: new Date(expires).toISOString(), permissions } };
    },
  };

  grantOf(token) {
    return this.tokens.find((given) => given.token === token && given.expires > Date.now());
  }

  hasSigned(jwt) {
    const parts = jwt.split('.');
    if (parts.length !== 3) return false;
    const [header, claims, signature] = parts.map((part) => Buffer.from(part, 'base64url'));
    const [{ alg }, { iss, iat, exp }] = [JSON.parse(header), JSON.parse(claims)];
    const now = Date.now() / 1000;
    const isCurrent = iat <= now && now < exp && exp <= now + 600;
    const isGenuine = verify('sha256', Buffer.from(parts.slice(0, 2).join('.')), this.#keys.publicKey, signature);
    return alg === 'RS256' && String(iss) === this.credentials.appId && isCurrent && isGenuine;
  }
}

function dialectOf(forge, description) {
  const views = viewsOf(forge);
  const byPermission = routesOf(forge, views);
  const routes = Object.assign({}, ...Object.values(byPermission));

  function denial(route, token) {
    if (forge.app?.routes[route]) {
      return forge.app.hasSigned(token) ? null : refusal(401, 'A JSON web token could not be decoded');
    }
    if (token === forge.token) return null;
    const isFineGrained = token === forge.fineGrained.token;
    const grant = isFineGrained ? forge.fineGrained : forge.app?.grantOf(token);
    if (!grant) return refusal(401, 'Bad credentials');
    const needed = Object.keys(byPermission).find((key) => byPermission[key][route]);
    if (allows(grant.permissions, ...needed.split(':'))) return null;
    const headers = { 'x-accepted-github-permissions': needed.replace(':', '=') };
    return refusal(
      403,
      `Resource not accessible by ${isFineGrained ? 'personal access token' : 'integration'}`,
      headers,
    );
  }

  function paged({ items, within, ...answer }, url) {
    if (!items) return answer;
    const page = pageOf(items, url, forge.pageSize);
    return { headers: page.headers, body: within ? { total_count: items.length, [within]: page.items } : page.items };
  }

  return {
    kind: 'github',
    repository: 'team/shop',
    apiPath: '/api/v3',
    views,
    requestRef: (number) => `refs/pull/${number}/head`,
    numberFor: () => forge.requests.length + forge.issues.length + 1,
    acceptsGit: (user, password) =>
      [forge.token, forge.fineGrained.token].includes(password) ||
      (user === 'x-access-token' && forge.app?.grantOf(password) !== undefined),
    webhook: (hook, news, id) => webhookOf(views, hook, news, id),

    limited: ({ reset, secondary }) =>
      secondary
        ? refusal(403, 'You have exceeded a secondary rate limit.', {
            'retry-after': reset - Math.floor(Date.now() / 1000),
          })
        : refusal(403, 'API rate limit exceeded', { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': reset }),

    answer({ method, headers, url, body }, record) {
      const all = { ...routes, ...forge.app?.routes };
      const { route, params } = routeOf(all, method, record.path) ?? {};
      if (!route) throw new Error('the mock has no such route');
      if (!headers['user-agent']) throw new Error('GitHub refuses a call with no User-Agent');
      record.route = route;
      const token = headers.authorization?.replace(/^Bearer /, '') ?? '';
      const query = Object.fromEntries(url.searchParams);
      const call = { params, query, body: body.length ? JSON.parse(body) : undefined, isApp: token.startsWith('ghs_') };
      description.checkRequest(route, call);
      const isElsewhere = params.owner && `${params.owner}/${params.repo}` !== this.repository;
      const answer = denial(route, token) ?? (isElsewhere ? refusal(404, 'Not Found') : paged(all[route](call), url));
      return { ...answer, body: description.response(route, answer.status ?? 200, answer.body) };
    },
  };
}

/**
 * A loopback GitHub with the handles of `MockForge`. Every call and answer is checked against the description of
 * `edition`. With `app: true` it has `app`, whose `credentials` serve in place of the token.
 */
export async function startGitHub({ edition = 'api.github.com', app = false, ...options } = {}) {
  const description = descriptionOf(edition);
  const forge = await new MockForge().start((started) => dialectOf(started, description), options);
  // GitHub offers such a token no permission for checks.
  forge.fineGrained = { token: `github_pat_${randomUUID()}`, permissions: { ...ALL_BUT_CHECKS } };
  if (app) forge.app = new App();
  // Logs are on another origin, as they are in storage that is not GitHub's.
  forge.storageUrl = await forge.serve(({ headers, url }) => {
    if (headers.authorization) throw new Error('the credential was sent to storage');
    const { log, at } = forge.checks.find(({ id }) => url.pathname === `/${id}`);
    return { body: `\uFEFF${log.replace(/^(?=.)/gm, `${at} `)}` };
  });
  return forge;
}
