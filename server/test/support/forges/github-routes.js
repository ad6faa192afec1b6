import { findKey, omit, uniqBy } from 'es-toolkit';
import { isRun, STATUS_STATES } from './github-views.js';
import { SELF } from './mock-forge.js';

export const REPO = '/repos/{owner}/{repo}';
export const refusal = (status, message, headers) => ({ status, headers, body: { message } });
const NOT_FOUND = refusal(404, 'Not Found');

const invalid = (message) => ({
  status: 422,
  body: { message: 'Validation Failed', errors: [{ code: 'custom', message }] },
});
const inState = (state) => (item) => (item.state === 'open') === (state !== 'closed') || state === 'all';
const ordered = (items, direction) => (direction === 'asc' ? items : items.toReversed());

/** Each route is the permission that an App needs for it, and its answer. `items` are paged, within `within` if set. */
export function routesOf(forge, views) {
  const whole = (request) => ({ ...views.pull(request), merged_by: request.merge && { login: request.merge.by } });
  const onRequest = (answer) => (call) => {
    const request = forge.request(call.params.pull_number ?? call.params.issue_number);
    return request ? answer(request, call) : NOT_FOUND;
  };
  const checksOf = (commit) => forge.checks.filter((check) => check.commit === commit);
  const runAt = (id) => forge.checks.find((check) => check.id === Number(id) && isRun(check));

  function openPull({ body: { head: branch, base, title, body = '' } }) {
    if (!forge.headOf(branch) || !forge.headOf(base)) return invalid('head or base is invalid');
    if (title.length > 256 || body.length > 65_536) return invalid('title or body is too long');
    if (forge.requests.some((it) => it.state === 'open' && it.branch === branch && !it.isFromFork)) {
      return invalid(`A pull request already exists for team:${branch}.`);
    }
    if (forge.git.contains(base, forge.headOf(branch))) return invalid(`No commits between ${base} and ${branch}`);
    return { status: 201, body: whole(forge.addRequest({ branch, base, title, body, author: SELF })) };
  }

  function mergePull(request, { body: { sha, merge_method = 'merge', commit_title, commit_message } }) {
    if (request.state !== 'open') return refusal(405, 'Pull Request is not mergeable');
    if (sha && sha !== request.head) return refusal(409, 'Head branch was modified. Review and try the merge again.');
    if (forge.mergeBlock) return refusal(405, forge.mergeBlock);
    const isMerged = forge.land(request, merge_method, `${commit_title}\n\n${commit_message}`, SELF);
    if (!isMerged) return refusal(405, 'Pull Request is not mergeable');
    return { body: { sha: request.merge.commit, merged: true, message: 'Pull Request successfully merged' } };
  }

  function addStatus({ params, body: { context, state, description = '', target_url } }) {
    if (description.length > 140) return invalid('description is too long (maximum is 140 characters)');
    if (/[\u{10000}-\u{10FFFF}]/u.test(description)) return invalid("description doesn't accept 4-byte Unicode");
    const fields = { name: context, state: findKey(STATUS_STATES, (it) => it === state), summary: description };
    void forge.addCheck({ ...fields, commit: params.sha, url: target_url, log: null, by: SELF });
    return { status: 201, body: views.status(forge.checks.at(-1)) };
  }

  const hookOf = ({ events, config: { url, secret } }) => ({ url, secret, events });

  return {
    'metadata:read': {
      [`GET ${REPO}`]: ({ isApp }) => ({
        body: {
          html_url: forge.webUrl,
          clone_url: forge.cloneUrl,
          private: true,
          archived: false,
          permissions: { push: !isApp && forge.writers.has(SELF) },
        },
      }),
      [`GET ${REPO}/collaborators/{username}/permission`]: ({ params }) => ({
        body: { permission: forge.writers.has(params.username) ? 'write' : 'read' },
      }),
    },
    'pull_requests:read': {
      [`GET ${REPO}/pulls`]: ({ query: { state, head, direction } }) => {
        const isWanted = (it) => !head || head === `${it.isFromFork ? 'fork' : 'team'}:${it.branch}`;
        return { items: ordered(forge.requests.filter(inState(state)).filter(isWanted), direction).map(views.pull) };
      },
      [`GET ${REPO}/pulls/{pull_number}`]: onRequest((request) => ({ body: whole(request) })),
      [`GET ${REPO}/pulls/{pull_number}/reviews`]: onRequest(({ remarks }) => ({
        items: remarks.filter(({ kind }) => kind !== 'comment').map(views.review),
      })),
      [`GET ${REPO}/pulls/{pull_number}/comments`]: onRequest(({ remarks }) => ({
        items: remarks.flatMap(views.lineComments),
      })),
      [`GET ${REPO}/issues/{issue_number}/comments`]: ({ params: { issue_number } }) => {
        const remarks = forge.request(issue_number)?.remarks ?? forge.remarksOnIssue(issue_number);
        return remarks ? { items: remarks.filter(({ kind }) => kind === 'comment').map(views.comment) } : NOT_FOUND;
      },
    },
    'pull_requests:write': {
      [`POST ${REPO}/pulls`]: openPull,
      [`PATCH ${REPO}/pulls/{pull_number}`]: onRequest((request, { body }) => {
        void forge.change(request, body);
        return { body: whole(request) };
      }),
    },
    'contents:write': { [`PUT ${REPO}/pulls/{pull_number}/merge`]: onRequest(mergePull) },
    'checks:read': {
      // Each run is in a suite of its own, so each is the latest of its suite.
      [`GET ${REPO}/commits/{ref}/check-runs`]: ({ params }) => ({
        items: checksOf(params.ref).filter(isRun).toReversed().map(views.run),
        within: 'check_runs',
      }),
      [`GET ${REPO}/check-runs/{check_run_id}`]: ({ params }) => ({ body: views.run(runAt(params.check_run_id)) }),
    },
    'statuses:read': {
      [`GET ${REPO}/commits/{ref}/status`]: ({ params }) => {
        const statuses = checksOf(params.ref).filter((check) => !isRun(check));
        return { items: uniqBy(statuses.toReversed(), ({ name }) => name).map(views.status), within: 'statuses' };
      },
    },
    'statuses:write': { [`POST ${REPO}/statuses/{sha}`]: addStatus },
    'actions:read': {
      [`GET ${REPO}/actions/runs`]: ({ query }) => ({
        items: checksOf(query.head_sha)
          .filter((check) => isRun(check) && !check.app)
          .map(({ id, workflow = 1 }) => ({ id, check_suite_id: id, workflow_id: workflow })),
        within: 'workflow_runs',
      }),
      [`GET ${REPO}/actions/runs/{run_id}/jobs`]: ({ params }) => ({
        items: [omit(views.run(runAt(params.run_id)), ['output', 'app', 'check_suite'])],
        within: 'jobs',
      }),
      [`GET ${REPO}/actions/jobs/{job_id}/logs`]: ({ params: { job_id } }) =>
        runAt(job_id)?.log ? { status: 302, headers: { location: `${forge.storageUrl}/${job_id}` } } : NOT_FOUND,
    },
    'issues:read': {
      [`GET ${REPO}/issues`]: ({ query: { state, labels, direction } }) => {
        const isWanted = (it) => !labels || labels.split(',').every((label) => it.labels?.includes(label));
        const all = [...forge.issues, ...forge.requests].filter(inState(state)).filter(isWanted);
        return { items: ordered(all, direction).map(views.issue) };
      },
      [`GET ${REPO}/issues/{issue_number}`]: ({ params: { issue_number } }) => {
        const found = forge.issue(issue_number) ?? forge.request(issue_number);
        return found ? { body: views.issue(found) } : NOT_FOUND;
      },
    },
    'issues:write': {
      [`PATCH ${REPO}/issues/{issue_number}`]: ({ params, body }) => {
        void forge.editIssue(params.issue_number, { state: body.state });
        return { body: views.issue(forge.issue(params.issue_number)) };
      },
      [`POST ${REPO}/issues/{issue_number}/comments`]: ({ params, body }) => {
        forge.issue(params.issue_number).comments.push(body.body);
        return { status: 201, body: { id: forge.nextId(), body: body.body } };
      },
    },
    'repository_hooks:write': {
      [`GET ${REPO}/hooks`]: () => ({ items: forge.hooks.map(views.hook) }),
      [`POST ${REPO}/hooks`]: ({ body }) => {
        if (forge.hooks.some(({ url }) => url === body.config.url)) return invalid('Hook already exists');
        forge.hooks.push({ id: forge.nextId(), ...hookOf(body) });
        return { status: 201, body: views.hook(forge.hooks.at(-1)) };
      },
      [`PATCH ${REPO}/hooks/{hook_id}`]: ({ params, body }) => {
        const hook = forge.hooks.find(({ id }) => id === Number(params.hook_id));
        return { body: views.hook(Object.assign(hook, hookOf(body))) };
      },
    },
  };
}
