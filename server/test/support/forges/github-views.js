import { createHmac } from 'node:crypto';

const CONCLUSIONS = { passed: 'success', failed: 'failure', cancelled: 'cancelled' };
export const STATUS_STATES = { pending: 'pending', passed: 'success', failed: 'failure' };

const user = (login) => login && { login };

/** How GitHub shows the state of a mock forge. */
export const viewsOf = (forge) => ({
  pull: (request) => ({
    number: request.number,
    html_url: `${forge.webUrl}/pull/${request.number}`,
    state: request.state === 'open' ? 'open' : 'closed',
    title: request.title,
    body: request.body || null,
    user: user(request.author),
    head: { ref: request.branch, sha: request.head, repo: { id: request.isFromFork ? 2 : 1 } },
    base: { ref: request.base, repo: { id: 1 } },
    updated_at: request.updatedAt,
    merged_at: request.merge && request.updatedAt,
    merge_commit_sha: request.merge?.commit ?? 'f'.repeat(40),
  }),

  issue: (issue) => ({
    number: issue.number,
    html_url: `${forge.webUrl}/issues/${issue.number}`,
    state: issue.state === 'open' ? 'open' : 'closed',
    title: issue.title,
    body: issue.body || null,
    user: user(issue.author),
    labels: (issue.labels ?? []).map((name) => ({ name })),
    pull_request: issue.branch && { html_url: `${forge.webUrl}/pull/${issue.number}` },
  }),

  comment: ({ id, by, text, at }) => ({ id, user: user(by), body: text, created_at: at }),

  /** A review's `state` may be PENDING or DISMISSED. A lone line comment is wrapped in an empty review. */
  review: ({ id, kind, by, text, at, state }) => ({
    id,
    user: user(by),
    body: kind === 'line' ? '' : text,
    state: state ?? (kind === 'line' ? 'COMMENTED' : kind.toUpperCase()),
    submitted_at: state === 'PENDING' ? undefined : at,
  }),

  lineComments: (remark) =>
    (remark.kind === 'line' ? [remark] : remark.lines).map(({ id, text, path, line }) => ({
      id,
      pull_request_review_id: remark.id,
      user: user(remark.by),
      body: text,
      path,
      line,
      original_line: line,
      created_at: remark.at,
    })),

  /** A check may name its `app`, its `workflow`, and a `conclusion` of GitHub's own. */
  run: ({ id, name, commit, state, summary, log, at, app = 'github-actions', conclusion }) => ({
    id,
    name,
    head_sha: commit,
    status: state === 'pending' ? 'in_progress' : 'completed',
    conclusion: conclusion ?? CONCLUSIONS[state] ?? null,
    completed_at: state === 'pending' ? null : at,
    html_url: `${forge.webUrl}/runs/${id}`,
    output: { title: summary || null, summary: null, text: app === 'github-actions' ? null : log },
    app: { slug: app },
    check_suite: { id },
  }),

  status: ({ id, name, state, summary, url }) => ({
    id,
    context: name,
    state: STATUS_STATES[state],
    description: summary || null,
    target_url: url ?? null,
  }),

  hook: ({ id, url, events }) => ({ id, events, config: { url, secret: '********', content_type: 'json' } }),
});

/** A commit status cannot be cancelled. */
export const isRun = (check) => check.log !== null || check.state === 'cancelled';

function eventOf(views, { about, request, remark, check, issue, branch, commit }) {
  if (about === 'push') return ['push', { ref: `refs/heads/${branch}`, after: commit }];
  if (about === 'issue') return ['issues', { issue: views.issue(issue) }];
  if (about === 'check') {
    return isRun(check) ? ['check_run', { check_run: views.run(check) }] : ['status', { sha: check.commit }];
  }
  if (remark?.kind === 'comment') return ['issue_comment', { issue: views.issue(request) }];
  const event = remark ? `pull_request_review${remark.kind === 'line' ? '_comment' : ''}` : 'pull_request';
  return [event, { pull_request: views.pull(request) }];
}

export function webhookOf(views, hook, news, id) {
  const [event, payload] = eventOf(views, news);
  if (hook.events && !hook.events.includes(event)) return null;
  const body = JSON.stringify(payload);
  const headers = {
    'content-type': 'application/json',
    'x-github-event': event,
    'x-github-delivery': id,
    'x-hub-signature-256': `sha256=${createHmac('sha256', hook.secret).update(body).digest('hex')}`,
  };
  return { event, payload, headers, body };
}
