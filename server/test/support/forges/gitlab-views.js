export const JOB_STATES = { pending: 'pending', passed: 'success', failed: 'failed', cancelled: 'canceled' };
const VERDICTS = {
  approved: { state: 'approved', note: 'approved this merge request' },
  changes_requested: { state: 'requested_changes', note: 'requested changes' },
};

const stateOf = ({ state }) => (state === 'open' ? 'opened' : state);

/** How GitLab shows the state of a mock forge. */
export function viewsOf(forge) {
  const logins = [];
  const user = (username) => {
    if (!logins.includes(username)) logins.push(username);
    return { id: logins.indexOf(username) + 1, username };
  };
  const note = ({ id, by, text, at, path, line, internal = false }, system = false) => ({
    id,
    author: user(by),
    body: text,
    created_at: at,
    system,
    internal,
    position: path
      ? { position_type: 'text', new_path: path, old_path: path, new_line: line, old_line: null }
      : undefined,
  });

  return {
    user,
    note,
    loginOf: (id) => logins[id - 1],

    /** A request may have `isPreparing`, and a `pipeline`: the commit of its head pipeline. */
    request: (request) => ({
      iid: request.number,
      web_url: `${forge.webUrl}/-/merge_requests/${request.number}`,
      state: stateOf(request),
      source_project_id: request.isFromFork ? 2 : 1,
      target_project_id: 1,
      source_branch: request.branch,
      target_branch: request.base,
      sha: request.isPreparing ? null : request.head,
      title: request.title,
      description: request.body || null,
      updated_at: request.updatedAt,
      merge_commit_sha: request.merge?.method === 'merge' ? request.merge.commit : null,
      squash_commit_sha: request.merge?.method === 'squash' ? request.merge.commit : null,
      merged_by: request.merge && user(request.merge.by),
      detailed_merge_status:
        request.state === 'open' ? (request.mergeStatus ?? forge.mergeBlock ?? 'mergeable') : 'not_open',
    }),

    /** GitLab keeps a review as plain notes, and one of its own about the verdict. */
    notes: (remark) => {
      if (!VERDICTS[remark.kind]) return [note(remark)];
      const lines = remark.lines.map((line) => note({ ...remark, ...line }));
      const verdict = note({ ...remark, id: remark.id + 1e6, text: VERDICTS[remark.kind].note }, true);
      return [...lines, ...(remark.text ? [note(remark)] : []), verdict];
    },

    reviewers: ({ remarks }) => {
      const latest = new Map(remarks.filter(({ kind }) => VERDICTS[kind]).map(({ by, kind }) => [by, kind]));
      return [...latest].map(([by, kind]) => ({
        user: user(by),
        state: VERDICTS[kind].state,
        created_at: remarks[0].at,
      }));
    },

    /** A check may have `mayFail`, and a `status` of GitLab's own. */
    status: ({ id, commit, name, state, status, mayFail = false, summary, url }) => ({
      id,
      sha: commit,
      name,
      status: status ?? JOB_STATES[state],
      allow_failure: mayFail,
      description: summary || null,
      target_url: url ?? null,
      pipeline_id: 1,
    }),

    issue: (issue) => ({
      iid: issue.number,
      web_url: `${forge.webUrl}/-/issues/${issue.number}`,
      state: stateOf(issue),
      title: issue.title,
      description: issue.body || null,
      labels: issue.labels,
      author: user(issue.author),
    }),

    hook: ({ id, url }) => ({ id, url }),
  };
}

/** The event's name, the setting that turns it on, and its payload. */
function eventOf({ about, request, check, issue, branch, commit }) {
  if (about === 'push') return ['Push', 'push', { ref: `refs/heads/${branch}`, after: commit }];
  if (about === 'issue') return ['Issue', 'issues', { object_attributes: { iid: issue.number } }];
  if (about === 'check')
    return ['Pipeline', 'pipeline', { object_attributes: { sha: check.commit }, merge_request: null }];
  if (about === 'remark') return ['Note', 'note', { merge_request: { iid: request.number } }];
  return ['Merge Request', 'merge_requests', { object_attributes: { iid: request.number } }];
}

export function webhookOf(hook, news, id) {
  const [name, setting, payload] = eventOf(news);
  if (hook.settings && !hook.settings[`${setting}_events`]) return null;
  const headers = {
    'content-type': 'application/json',
    'x-gitlab-event': `${name} Hook`,
    'x-gitlab-token': hook.secret,
    'idempotency-key': id,
  };
  return { headers, body: JSON.stringify({ object_kind: name.toLowerCase().replace(' ', '_'), ...payload }) };
}
