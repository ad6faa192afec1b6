import { refusal, routesOf } from './gitlab-routes.js';
import { viewsOf, webhookOf } from './gitlab-views.js';
import { MockForge } from './mock-forge.js';
import { pageOf, routeOf } from './mock-server.js';

function dialectOf(forge) {
  const views = viewsOf(forge);
  const routes = routesOf(forge, views);
  return {
    kind: 'gitlab',
    repository: 'team/web/shop',
    apiPath: '/api/v4',
    routes,
    requestRef: (number) => `refs/merge-requests/${number}/head`,
    numberFor: (list) => list.length + 1,
    acceptsGit: (_, password) => password === forge.token,
    webhook: webhookOf,

    limited: ({ reset, secondary }) => ({
      status: 429,
      body: 'Retry later',
      headers: {
        'retry-after': reset - Math.floor(Date.now() / 1000),
        ...(!secondary && { 'ratelimit-remaining': 0, 'ratelimit-reset': reset }),
      },
    }),

    answer({ method, headers, url, body }, record) {
      const { route, params } = routeOf(routes, method, record.path) ?? {};
      if (!route) throw new Error('the mock has no such route');
      const fields = { ...Object.fromEntries(url.searchParams), ...(body.length > 0 && JSON.parse(body)) };
      Object.assign(record, { route, fields: Object.keys(fields) });
      const token = headers['private-token'] ?? headers.authorization?.replace(/^Bearer /, '');
      if (token !== forge.token) return refusal(401, '401 Unauthorized');
      if (params.project && params.project !== this.repository) return refusal(404, '404 Project Not Found');
      const { items, ...answer } = routes[route](params, fields);
      if (!items) return answer;
      const page = pageOf(items, url, forge.pageSize);
      return { headers: page.headers, body: page.items };
    },
  };
}

/** A loopback GitLab with the handles of `MockForge`. `quickActions` are those that it was made to obey. */
export async function startGitLab(options = {}) {
  return Object.assign(await new MockForge().start(dialectOf, options), { quickActions: [] });
}
