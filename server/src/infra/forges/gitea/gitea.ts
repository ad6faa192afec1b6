import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { KeyedMutex } from '../../keyed-mutex.js';
import { clipWithin } from '../../../protocol/text.js';
import { refusedWith } from '../api-errors.js';
import { Api } from '../api.js';
import { ForgeError, type CommitStatus, type Forge, type ForgeAddress, type ForgeCheck } from '../forge.js';
import { closeOnce, outcomeShownBy, publishOnce } from '../requests.js';
import { GiteaChecks } from './checks.js';
import { remarksOn } from './remarks.js';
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
} from './shapes.js';

const EVENTS = ['push', 'status', 'issues', 'issue_comment', 'pull_request'];

const LONGEST_TITLE = 255;

const Request = Pull.transform(pullRequestOf);

const WRITERS = ['write', 'admin', 'owner'];

/** After a push Gitea works out in the background whether a request merges. It says this until then, and of a conflict. */
const NOT_YET = /try again later/i;
const PAUSES_MS = [100, 200, 400, 800, 1500, 3000, 6000];

/** Gitea, and Forgejo, which keeps its API. */
export class Gitea implements Forge {
  private readonly api: Api;
  private readonly statuses: GiteaChecks;
  private readonly turns = new KeyedMutex();

  constructor(
    { url, repository }: ForgeAddress,
    private readonly token: string,
    private readonly pausesMs = PAUSES_MS,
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

  pullRequest(number: number) {
    return this.api.get(`/pulls/${number}`, Request);
  }

  async openPullRequests() {
    const open = await this.api.list('/pulls', Pull, { state: 'open', sort: 'oldest' });
    return open.filter(isFromOwnBranch).map(pullRequestOf);
  }

  /** Gitea looks for a second request from the branch before it locks anything, so two at once would both be opened. */
  publish: Forge['publish'] = ({ branch, base, title, body }) => {
    const text = { base, title: clipWithin(title, LONGEST_TITLE), body };
    return this.turns.run(`branch ${branch}`, () =>
      publishOnce(text, {
        find: async () => (await this.openPullRequests()).find((request) => request.branch === branch),
        create: () => this.api.send('POST', '/pulls', { ...text, head: branch }, Request),
        update: (number) => this.api.send('PATCH', `/pulls/${number}`, text, Request),
      }),
    );
  };

  merge: Forge['merge'] = async (number, { head, method, message }) => {
    const [title, ...rest] = message.split('\n');
    const how = { Do: method, head_commit_id: head, MergeTitleField: title, MergeMessageField: rest.join('\n').trim() };
    for (let tries = 0; ; tries++) {
      try {
        await this.api.send('POST', `/pulls/${number}/merge`, how);
        return { outcome: 'merged' };
      } catch (error) {
        if (!refusedWith(error, 404, 405, 409, 423)) throw error;
        const request = await this.pullRequest(number);
        const shown = outcomeShownBy(request, head, error);
        if (shown.outcome !== 'refused' || request.state !== 'open' || !NOT_YET.test(error.said)) return shown;
        const pause = this.pausesMs[tries];
        if (!pause) return { outcome: 'refused', why: 'It conflicts with its base, or Gitea is still checking it' };
        await delay(pause);
      }
    }
  };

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
    return issues.filter(({ labels }) => labels.includes(label)).reverse();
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
