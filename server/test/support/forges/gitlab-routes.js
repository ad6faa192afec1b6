import { findKey } from 'es-toolkit';
import { JOB_STATES } from './gitlab-views.js';
import { SELF } from './mock-forge.js';

const PROJECT = '/projects/{project}';
const REQUEST = `${PROJECT}/merge_requests/{iid}`;
const COMMIT = `${PROJECT}/repository/commits/{sha}`;

export const refusal = (status, message) => ({ status, body: { message } });
const NOT_FOUND = refusal(404, '404 Not found');
const NOT_ALLOWED = refusal(405, '405 Method Not Allowed');
const ordered = (items, sort) => (sort === 'asc' ? items : items.toReversed());

/** Each route's answer, from the values in its path and the fields of its query or body. `items` are paged. */
export function routesOf(forge, views) {
  const on = (find) => (answer) => (params, fields) => (find(params) ? answer(find(params), fields) : NOT_FOUND);
  const onRequest = on(({ iid }) => forge.request(iid));
  const onIssue = on(({ iid }) => forge.issue(iid));
  const whole = (request) => ({
    ...views.request(request),
    head_pipeline: request.pipeline ? { sha: request.pipeline } : null,
  });
  const listed = (items, view, { state, sort }) => ({
    items: ordered(items.map(view), sort).filter((item) => !state || item.state === state),
  });

  /** Takes quick actions out of a text, as GitLab does, and keeps them in `quickActions`. */
  const obeyed = (text = '') =>
    text.replaceAll('\r', '').replace(/^\/[a-z_]+( .*)?\s*$/gim, (action) => (forge.quickActions.push(action), ''));

  function openRequest(_, { source_branch: branch, target_branch: base, title, description }) {
    if (title.length > 255) return refusal(400, { title: ['is too long (maximum is 255 characters)'] });
    if (!forge.headOf(branch)) return refusal(400, { source_branch: ['does not exist'] });
    if (forge.requests.some((it) => it.state === 'open' && it.branch === branch && !it.isFromFork)) {
      return refusal(409, ['Another open merge request already exists for this source branch']);
    }
    const request = forge.addRequest({ branch, base, title, body: obeyed(description), author: SELF });
    return { status: 201, body: whole({ ...request, isPreparing: true }) };
  }

  function mergeRequest(request, { sha, squash, merge_commit_message, squash_commit_message }) {
    if (!forge.writers.has(SELF)) return refusal(401, '401 Unauthorized');
    if (request.state !== 'open' || forge.mergeBlock) return NOT_ALLOWED;
    if (sha && sha !== request.head) return refusal(409, `SHA does not match HEAD of source branch: ${request.head}`);
    const [method, message] = squash ? ['squash', squash_commit_message] : ['merge', merge_commit_message];
    if (forge.land(request, method, message, SELF)) return { body: whole(request) };
    request.mergeStatus = 'conflict';
    return NOT_ALLOWED;
  }

  function addStatus({ sha }, { name, state, description = '', target_url }) {
    if (description.length > 255) return refusal(400, { description: ['is too long (maximum is 255 characters)'] });
    if (state === 'pending' && forge.statusesOf(sha).findLast((it) => it.name === name)?.state === 'pending') {
      return refusal(400, 'Cannot transition status via :enqueue from :pending');
    }
    const fields = { name, state: findKey(JOB_STATES, (it) => it === state), summary: description, url: target_url };
    void forge.addCheck({ ...fields, commit: sha, log: null, by: SELF });
    return { status: 201, body: views.status(forge.checks.at(-1)) };
  }

  const hookOf = ({ url, token, ...settings }) => ({ url, secret: token, settings });

  return {
    'GET /user': () => ({ body: views.user(SELF) }),
    'GET /users': (_, { username }) => ({ items: [views.user(username || 'lead')] }),
    [`GET ${PROJECT}`]: () => ({ body: { web_url: forge.webUrl, http_url_to_repo: forge.cloneUrl, archived: false } }),
    [`GET ${PROJECT}/members/all/{id}`]: ({ id }) => {
      const login = views.loginOf(id);
      if (forge.writers.has(login)) return { body: { access_level: 30 } };
      return login === 'reporter' ? { body: { access_level: 20 } } : NOT_FOUND;
    },
    [`GET ${PROJECT}/repository/branches/{branch}`]: on(({ branch }) => forge.headOf(branch))((id) => ({
      body: { commit: { id } },
    })),

    [`GET ${PROJECT}/merge_requests`]: (_, fields) => {
      const wanted = forge.requests.filter(({ branch }) => branch === (fields.source_branch ?? branch));
      return listed(wanted, views.request, fields);
    },
    [`POST ${PROJECT}/merge_requests`]: openRequest,
    [`GET ${REQUEST}`]: onRequest((request) => ({ body: whole(request) })),
    [`PUT ${REQUEST}`]: onRequest((request, { target_branch: base, title, description }) => {
      void forge.change(request, { base, title, body: obeyed(description) });
      return { body: whole(request) };
    }),
    [`PUT ${REQUEST}/merge`]: onRequest(mergeRequest),
    [`GET ${REQUEST}/reviewers`]: onRequest((request) => ({ items: views.reviewers(request) })),
    [`GET ${REQUEST}/notes`]: onRequest(({ remarks, author, updatedAt }, { sort }) => {
      const pushed = views.note({ id: 1, by: author, text: 'added 1 commit', at: updatedAt }, true);
      return { items: ordered([pushed, ...remarks.flatMap(views.notes)], sort) };
    }),

    [`GET ${COMMIT}`]: ({ sha }) => ({
      body: { id: sha, parent_ids: forge.git.run('log', '-1', '--format=%P', sha).split(' ') },
    }),
    [`GET ${COMMIT}/merge_requests`]: ({ sha }) => ({
      items: forge.requests.filter(({ head }) => head === sha).map(views.request),
    }),
    // Each result counts as from a pipeline of its own, so none is left out as retried.
    [`GET ${COMMIT}/statuses`]: ({ sha }) => ({
      items: forge.checks.filter((it) => it.commit === sha).map(views.status),
    }),
    [`POST ${PROJECT}/statuses/{sha}`]: addStatus,
    [`GET ${PROJECT}/jobs/{id}/trace`]: on(({ id }) => forge.checks.find((it) => it.id === Number(id))?.log)((log) => ({
      body: `section_start:1700000000:step_script\r\u001B[0K${log}\nsection_end:1700000001:step_script\r\u001B[0K`,
    })),

    [`GET ${PROJECT}/issues`]: (_, { labels, confidential, ...fields }) => {
      const hasLabels = (it) =>
        !labels || labels === 'Any' || labels.split(',').every((one) => it.labels.includes(one));
      const wanted = forge.issues.filter((it) => hasLabels(it) && !(it.isConfidential && confidential === 'false'));
      return listed(wanted, views.issue, fields);
    },
    [`GET ${PROJECT}/issues/{iid}`]: onIssue((issue) => ({ body: views.issue(issue) })),
    [`PUT ${PROJECT}/issues/{iid}`]: onIssue((issue, { state_event }) => {
      void forge.editIssue(issue.number, { state: state_event === 'close' ? 'closed' : issue.state });
      return { body: views.issue(issue) };
    }),
    [`GET ${PROJECT}/issues/{iid}/notes`]: onIssue(({ number }) => ({
      items: forge.remarksOnIssue(number).map(({ id, text }) => ({ id, body: text })),
    })),
    [`POST ${PROJECT}/issues/{iid}/notes`]: onIssue((issue, { body }) => {
      issue.comments.push(obeyed(body));
      return { status: 201, body: { id: forge.nextId(), body: issue.comments.at(-1) } };
    }),

    [`GET ${PROJECT}/hooks`]: () => ({ items: forge.hooks.map(views.hook) }),
    [`POST ${PROJECT}/hooks`]: (_, fields) => {
      forge.hooks.push({ id: forge.nextId(), ...hookOf(fields) });
      return { status: 201, body: views.hook(forge.hooks.at(-1)) };
    },
    [`PUT ${PROJECT}/hooks/{id}`]: on(({ id }) => forge.hooks.find((hook) => hook.id === Number(id)))(
      (hook, fields) => ({
        body: views.hook(Object.assign(hook, hookOf(fields))),
      }),
    ),
  };
}
