import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { refusedWith } from './api-errors.js';
import { Api } from './api.js';
import {
  ForgeError,
  type CommitStatus,
  type Forge,
  type ForgeAddress,
  type ForgeCheck,
  type MergeOutcome,
  type PullRequest,
} from './forge.js';
import { GiteaChecks } from './gitea-checks.js';
import { remarksOn } from './gitea-remarks.js';
import {
  Comment,
  Hook,
  isFromOwnBranch,
  Issue,
  issueOf,
  Pull,
  pullRequestOf,
  Repository,
  Team,
  User,
} from './gitea-shapes.js';
import { closeOnce } from './requests.js';

const EVENTS = ['push', 'status', 'issues', 'issue_comment', 'pull_request'];

const WRITERS = ['write', 'admin', 'owner'];

/** After each push Gitea works out, in the background, whether a request can be merged. Until then it says only this. */
const NOT_YET = /try again later/i;
const PAUSES_MS = [100, 200, 400, 800, 1500, 3000, 6000];

/** Gitea, and Forgejo, which keeps its API. */
export class Gitea implements Forge {
  private readonly api: Api;
  private readonly statuses: GiteaChecks;

  constructor(
    { url, repository }: ForgeAddress,
    private readonly token: string,
  ) {
    this.api = new Api({
      name: 'Gitea',
      root: `${url}/api/v1/repos/${repository}`,
      token: () => token,
      needs: 'the scopes write:repository and write:issue, and for a webhook the Administrator role in the repository',
      page: { parameter: 'limit', size: 50 },
    });
    this.statuses = new GiteaChecks(this.api, url);
  }

  async repository() {
    const { html_url, clone_url, archived, permissions } = await this.api.get('', Repository);
    return { webUrl: html_url, cloneUrl: clone_url, canPush: permissions.push && !archived };
  }

  /** Gitea knows the account by the token, and ignores the name. */
  gitLogin() {
    return Promise.resolve({ username: 'sluice', password: this.token });
  }

  async canWrite(login: string): Promise<boolean> {
    if (!/^\w[\w.-]*$/.test(login)) return false;
    try {
      const found = await this.api.find(`/collaborators/${login}/permission`, z.object({ permission: z.string() }));
      return WRITERS.includes(found?.permission ?? 'none');
    } catch (error) {
      // Only the repository's administrators may ask about others.
      if (refusedWith(error, 403)) return this.seemsToWrite(login);
      throw error;
    }
  }

  async pullRequest(number: number) {
    return pullRequestOf(await this.api.get(`/pulls/${number}`, Pull));
  }

  async openPullRequests() {
    const open = await this.api.list('/pulls', Pull, { state: 'open', sort: 'oldest' });
    return open.filter(isFromOwnBranch).map(pullRequestOf);
  }

  async publish(wanted: Pick<PullRequest, 'branch' | 'base' | 'title' | 'body'>): Promise<PullRequest> {
    const { branch, base, title, body } = wanted;
    const reword = async () => {
      const open = (await this.openPullRequests()).find((request) => request.branch === branch);
      if (!open || (open.title === title && open.body === body && open.base === base)) return open;
      return pullRequestOf(await this.api.send('PATCH', `/pulls/${open.number}`, { title, body, base }, Pull));
    };
    try {
      return (
        (await reword()) ??
        pullRequestOf(await this.api.send('POST', '/pulls', { head: branch, base, title, body }, Pull))
      );
    } catch (error) {
      const rival = refusedWith(error, 409) && (await reword());
      if (rival) return rival;
      throw error;
    }
  }

  async merge(number: number, { head, method, message }: Parameters<Forge['merge']>[1]): Promise<MergeOutcome> {
    const [title, ...rest] = message.split('\n');
    const order = {
      Do: method,
      head_commit_id: head,
      MergeTitleField: title,
      MergeMessageField: rest.join('\n').trim(),
    };
    for (let tries = 0; ; tries++) {
      try {
        await this.api.send('POST', `/pulls/${number}/merge`, order);
        return { outcome: 'merged' };
      } catch (error) {
        if (!refusedWith(error, 404, 405, 409, 423)) throw error;
        // Reading the request also starts a check that Gitea has put off.
        const request = await this.pullRequest(number);
        if (request.head !== head) return { outcome: 'head_moved' };
        if (request.state === 'merged') return { outcome: 'merged' };
        if (request.state === 'closed') return { outcome: 'refused', why: 'The pull request is closed.' };
        if (!NOT_YET.test(error.said)) return { outcome: 'refused', why: error.said || error.message };
        const pause = PAUSES_MS[tries];
        if (!pause) return { outcome: 'refused', why: 'It conflicts with its base, or Gitea is still checking it.' };
        await delay(pause);
      }
    }
  }

  remarks(number: number) {
    return remarksOn(this.api, number);
  }

  checks(commit: string) {
    return this.statuses.of(commit);
  }

  logOf(check: ForgeCheck) {
    return this.statuses.logOf(check);
  }

  setStatus(commit: string, status: CommitStatus) {
    return this.statuses.report(commit, status);
  }

  async issue(number: number) {
    const issue = await this.api.find(`/issues/${number}`, Issue);
    return issue && !issue.pull_request ? issueOf(issue) : null;
  }

  async openIssues(label: string) {
    // Gitea splits the filter at commas, and answers with every issue if it knows no such label.
    const filter = { state: 'open', type: 'issues', ...(!label.includes(',') && { labels: label }) };
    const issues = (await this.api.list('/issues', Issue, filter)).map(issueOf);
    return issues.filter(({ labels }) => labels.includes(label));
  }

  closeIssue(number: number, comment: string) {
    const path = `/issues/${number}`;
    return closeOnce(comment, {
      issue: () => this.issue(number),
      comments: async () => (await this.api.list(`${path}/comments`, Comment)).map(({ body }) => body),
      close: () => this.api.send('PATCH', path, { state: 'closed' }),
      comment: () => this.api.send('POST', `${path}/comments`, { body: comment }),
    });
  }

  /** Editing a webhook leaves its secret as it was, so it is replaced. */
  async subscribe(url: string, secret: string): Promise<void> {
    const earlier = (await this.api.list('/hooks', Hook)).filter(({ config }) => config.url === url);
    const config = { url, secret, content_type: 'json' };
    await this.api.send('POST', '/hooks', { type: 'gitea', active: true, events: EVENTS, config });
    for (const { id } of earlier) await this.api.send('DELETE', `/hooks/${id}`);
  }

  /** Those who can be assigned are the writers, and the members of any team that may so much as read pull requests. */
  private async seemsToWrite(login: string): Promise<boolean> {
    const assignable = await this.api.get('/assignees', z.array(User));
    if (!assignable.some((user) => user.login.toLowerCase() === login.toLowerCase())) return false;
    const teams = await this.api.get('/teams', z.array(Team)).catch((error: unknown) => {
      // A person's own repository has no teams.
      if (refusedWith(error, 405)) return [];
      throw error;
    });
    if (teams.every(({ permission, units_map }) => WRITERS.includes(units_map?.['repo.code'] ?? permission)))
      return true;
    throw new ForgeError(
      `Gitea does not say whether ${login} may write. Give the token's account the Administrator role in the repository.`,
      403,
    );
  }
}
