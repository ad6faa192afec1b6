import { z } from 'zod';
import { KeyedMutex } from '../../keyed-mutex.js';
import { clipWithin } from '../../../protocol/text.js';
import { refusedWith } from '../api-errors.js';
import { Api } from '../api.js';
import { ForgeError, type CommitStatus, type Forge, type ForgeAddress, type ForgeCheck } from '../forge.js';
import { closeOnce, oldestFirst, outcomeShownBy, publishOnce } from '../requests.js';
import { GitLabChecks } from './checks.js';
import { Issue, IssueNote, MergeRequest, Note, Project, remarksOf, requestOf, Reviewer, User } from './shapes.js';

const LONGEST = { title: 255, body: 250_000, status: 255 };
const DEVELOPER = 30;
const STATES = { pending: 'pending', passed: 'success', failed: 'failed' };
const STILL_DECIDING = ['unchecked', 'checking', 'preparing', 'approvals_syncing'];
const EVENTS = ['push', 'merge_requests', 'note', 'pipeline', 'issues'];

const Member = z.object({ access_level: z.number() });
const Branch = z.object({ commit: z.object({ id: z.string() }) });
const Hook = z.object({ id: z.number(), url: z.string() });

/** GitLab obeys a line such as `/merge` with the token's rights, and drops carriage returns before it looks for one. */
const withoutQuickActions = (text: string) =>
  text.replaceAll('\r', '').replace(/^([^\S\n\u2028\u2029]*)(?=\/[\p{L}\d_]+(?:\s|$))/gmu, '$1\\');
const postable = (text: string) => withoutQuickActions(clipWithin(text, LONGEST.body));

export class GitLab implements Forge {
  private readonly api: Api;
  private readonly path: string;
  private readonly results: GitLabChecks;
  private readonly turns = new KeyedMutex();

  constructor(
    { url, repository }: ForgeAddress,
    private readonly token: string,
  ) {
    this.api = new Api({
      name: 'GitLab',
      root: `${url}/api/v4`,
      token: () => token,
      needs: 'the `api` scope, and the Developer role (Maintainer for webhooks and protected branches)',
      page: { parameter: 'per_page', size: 100 },
    });
    this.path = `/projects/${encodeURIComponent(repository)}`;
    this.results = new GitLabChecks(this.api, this.path, `${url}/${repository}`);
  }

  async repository() {
    const { web_url, http_url_to_repo, archived } = await this.api.get(this.path, Project);
    // The project's own `permissions` leave out access that comes through a shared group.
    const self = await this.api.get('/user', User);
    const canPush = !archived && (self.is_admin === true || (await this.isDeveloper(self.id)));
    return { webUrl: web_url, cloneUrl: http_url_to_repo, canPush };
  }

  gitLogin() {
    return Promise.resolve({ username: 'oauth2', password: this.token });
  }

  async canWrite(login: string) {
    // Asked for no name, GitLab lists everybody.
    const [user] = login === '' ? [] : await this.api.get('/users', z.array(User), { username: login });
    return user !== undefined && this.isDeveloper(user.id);
  }

  async pullRequest(number: number) {
    return this.withHead(await this.mergeRequest(number));
  }

  openPullRequests() {
    return this.openRequests({});
  }

  publish: Forge['publish'] = ({ branch, base, title, body }) => {
    const text = { base, title: clipWithin(title, LONGEST.title), body: postable(body) };
    const fields = { target_branch: base, title: text.title, description: text.body };
    const path = `${this.path}/merge_requests`;
    return this.turns.run(`branch ${branch}`, () =>
      publishOnce(text, {
        find: async () => (await this.openRequests({ source_branch: branch }))[0],
        create: async () =>
          this.withHead(await this.api.send('POST', path, { ...fields, source_branch: branch }, MergeRequest)),
        update: async (number) => this.withHead(await this.api.send('PUT', `${path}/${number}`, fields, MergeRequest)),
      }),
    );
  };

  merge: Forge['merge'] = async (number, { head, method, message }) => {
    const squash = method === 'squash';
    const how = { sha: head, squash, merge_commit_message: message, squash_commit_message: message };
    try {
      const { state } = await this.api.send('PUT', `${this.path}/merge_requests/${number}/merge`, how, MergeRequest);
      if (state === 'merged') return { outcome: 'merged' };
      throw new ForgeError(`GitLab has not finished merging !${number}.`, 200);
    } catch (error) {
      if (!refusedWith(error, 400, 401, 405, 406, 409, 422)) throw error;
      const request = await this.mergeRequest(number);
      const shown = outcomeShownBy(await this.withHead(request), head, error);
      if (shown.outcome !== 'refused') return shown;
      // The token has just read the request, so this 401 is about its role.
      if (error.status === 401)
        return { ...shown, why: `The token's role may not merge into ${request.target_branch}` };
      const status = request.detailed_merge_status;
      if (request.state === 'locked' || STILL_DECIDING.includes(status)) {
        throw new ForgeError(`GitLab is still working out whether !${number} can be merged.`, error.status);
      }
      return status && status !== 'mergeable'
        ? { ...shown, why: `GitLab says: ${status.replaceAll('_', ' ')}` }
        : shown;
    }
  };

  async remarks(number: number) {
    const path = `${this.path}/merge_requests/${number}`;
    const reviewers = await this.api.list(`${path}/reviewers`, Reviewer);
    const notes = await this.api.list(`${path}/notes`, Note, { sort: 'asc' });
    return oldestFirst(remarksOf(notes, reviewers));
  }

  checks(commit: string) {
    return this.results.of(commit);
  }

  logOf(check: ForgeCheck) {
    return this.results.logOf(check);
  }

  async setStatus(commit: string, { name, state, summary, url }: CommitStatus) {
    const status = { name, state: STATES[state], description: clipWithin(summary, LONGEST.status), target_url: url };
    try {
      await this.api.send('POST', `${this.path}/statuses/${commit}`, status);
    } catch (error) {
      const isPendingAlready =
        state === 'pending' && refusedWith(error, 400) && error.said.includes('Cannot transition');
      if (!isPendingAlready) throw error;
    }
  }

  issue(number: number) {
    return this.api.find(`${this.path}/issues/${number}`, Issue);
  }

  async openIssues(label: string) {
    const query = { state: 'opened', labels: label, confidential: false, sort: 'asc' };
    // To GitLab, the labels `Any` and `None` are wildcards.
    return (await this.api.list(`${this.path}/issues`, Issue, query)).filter(({ labels }) => labels.includes(label));
  }

  closeIssue(number: number, comment: string) {
    const [path, body] = [`${this.path}/issues/${number}`, postable(comment)];
    return closeOnce(body, {
      issue: () => this.issue(number),
      comments: async () => (await this.api.list(`${path}/notes`, IssueNote)).map((note) => note.body),
      close: () => this.api.send('PUT', path, { state_event: 'close' }),
      comment: () => this.api.send('POST', `${path}/notes`, { body }),
    });
  }

  subscribe(url: string, secret: string) {
    const hook = { url, token: secret, ...Object.fromEntries(EVENTS.map((event) => [`${event}_events`, true])) };
    return this.turns.run('hooks', async () => {
      const known = (await this.api.list(`${this.path}/hooks`, Hook)).find((other) => other.url === url);
      if (known) await this.api.send('PUT', `${this.path}/hooks/${known.id}`, hook);
      else await this.api.send('POST', `${this.path}/hooks`, hook);
    });
  }

  private async isDeveloper(userId: number) {
    const member = await this.api.find(`${this.path}/members/all/${userId}`, Member);
    return member !== null && member.access_level >= DEVELOPER;
  }

  private mergeRequest(number: number) {
    return this.api.get(`${this.path}/merge_requests/${number}`, MergeRequest);
  }

  private async openRequests(filter: { source_branch?: string }) {
    const query = { state: 'opened', sort: 'asc', ...filter };
    const requests = await this.api.list(`${this.path}/merge_requests`, MergeRequest, query);
    const own = requests.filter((request) => request.source_project_id === request.target_project_id);
    return Promise.all(own.map((request) => this.withHead(request)));
  }

  /** A new request has no commit until GitLab has prepared its diff. */
  private async withHead(request: MergeRequest) {
    if (request.sha) return requestOf(request);
    const path = `${this.path}/repository/branches/${encodeURIComponent(request.source_branch)}`;
    return requestOf({ ...request, sha: (await this.api.find(path, Branch))?.commit.id ?? '' });
  }
}
