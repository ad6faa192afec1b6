import { z } from 'zod';
import { KeyedMutex } from '../../keyed-mutex.js';
import { clipWithin } from '../../../protocol/text.js';
import { refusedWith } from '../api-errors.js';
import { Api } from '../api.js';
import type { CommitStatus, Credentials, Forge, ForgeAddress, ForgeCheck } from '../forge.js';
import { closeOnce, oldestFirst, outcomeShownBy, publishOnce } from '../requests.js';
import { GITHUB_EVENTS } from '../webhook-hints.js';
import { GitHubApp } from './app.js';
import { GitHubChecks } from './checks.js';
import { Issue, IssueComment, LineComment, Pull, Repository, requestOf, Review, reviewRemarks } from './shapes.js';

const LONGEST = { title: 256, body: 65_536, status: 140 };
const STATES = { pending: 'pending', passed: 'success', failed: 'failure' };
const UNSEEN_CHECKS =
  "A fine-grained token sees a private repository's Actions jobs and commit statuses, and not the check runs of other " +
  'apps. If those must pass, require them in the branch protection, or connect with a classic token or a GitHub App.';

const Request = Pull.transform(requestOf);
const Permission = z.object({ permission: z.string() });
const Hook = z.object({ id: z.number(), config: z.object({ url: z.string().optional() }) });

/** GitHub's own hosts have the API on a host beside them. Enterprise Server has it under a path. */
export function apiRootOf(url: string): string {
  const host = new URL(url).hostname.replace(/^www\./, '');
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `${url}/api/v3`;
}

export class GitHub implements Forge {
  private readonly api: Api;
  private readonly path: string;
  private readonly token: () => string | Promise<string>;
  private readonly app: GitHubApp | undefined;
  private readonly isFineGrained: boolean;
  private readonly results: GitHubChecks;
  private readonly turns = new KeyedMutex();

  constructor(
    private readonly address: ForgeAddress,
    credentials: Credentials,
  ) {
    const options = {
      name: 'GitHub',
      root: apiRootOf(address.url),
      needs: 'the `repo` scope, and write access to the repository',
      page: { parameter: 'per_page', size: 100 },
      // Later versions leave out a pull request's merge_commit_sha.
      headers: { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' },
    };
    if ('token' in credentials) {
      this.token = () => credentials.token;
    } else {
      const app = (this.app = new GitHubApp(options, address.repository, credentials));
      this.token = () => app.token();
    }
    this.api = new Api({ ...options, token: this.token, onUnauthorized: () => this.app?.forgetToken() });
    this.path = `/repos/${address.repository}`;
    this.isFineGrained = 'token' in credentials && credentials.token.startsWith('github_pat_');
    this.results = new GitHubChecks(this.api, this.path, this.isFineGrained);
  }

  async repository() {
    const {
      html_url,
      clone_url,
      archived,
      permissions,
      private: isPrivate,
    } = await this.api.get(this.path, Repository);
    // These permissions are a user's. An App that has a token at all may push.
    const mayPush = this.app !== undefined || permissions?.push === true;
    const caveat = this.isFineGrained && isPrivate ? UNSEEN_CHECKS : undefined;
    return { webUrl: html_url, cloneUrl: clone_url, canPush: mayPush && !archived, caveat };
  }

  async gitLogin() {
    return { username: 'x-access-token', password: await this.token() };
  }

  async canWrite(login: string) {
    if (login === '') return false;
    const found = await this.api.find(`${this.path}/collaborators/${encodeURIComponent(login)}/permission`, Permission);
    return found?.permission === 'admin' || found?.permission === 'write';
  }

  pullRequest(number: number) {
    return this.api.get(`${this.path}/pulls/${number}`, Request);
  }

  openPullRequests() {
    return this.openRequests({});
  }

  publish: Forge['publish'] = ({ branch, base, title, body }) => {
    const text = { base, title: clipWithin(title, LONGEST.title), body: clipWithin(body, LONGEST.body) };
    const head = `${this.address.repository.split('/')[0]}:${branch}`;
    return this.turns.run(`branch ${branch}`, () =>
      publishOnce(text, {
        find: async () => (await this.openRequests({ head })).find((request) => request.branch === branch),
        create: () => this.api.send('POST', `${this.path}/pulls`, { ...text, head: branch }, Request),
        update: (number) => this.api.send('PATCH', `${this.path}/pulls/${number}`, text, Request),
      }),
    );
  };

  merge: Forge['merge'] = async (number, { head, method, message }) => {
    const [title, ...rest] = message.split('\n');
    const how = { sha: head, merge_method: method, commit_title: title, commit_message: rest.join('\n').trim() };
    try {
      await this.api.send('PUT', `${this.path}/pulls/${number}/merge`, how, z.object({ merged: z.literal(true) }));
      return { outcome: 'merged' };
    } catch (error) {
      // A base that moved during the call is worth another try, as an outage is.
      if (!refusedWith(error, 405, 409, 422) || error.said.startsWith('Base branch was modified')) throw error;
      return outcomeShownBy(await this.pullRequest(number), head, error);
    }
  };

  async remarks(number: number) {
    const comments = await this.api.list(`${this.path}/issues/${number}/comments`, IssueComment);
    // In this order, each line comment's review is among those that are read.
    const lines = await this.api.list(`${this.path}/pulls/${number}/comments`, LineComment);
    const reviews = await this.api.list(`${this.path}/pulls/${number}/reviews`, Review);
    return oldestFirst([...comments, ...reviewRemarks(reviews, lines)]);
  }

  checks(commit: string) {
    return this.results.of(commit);
  }

  logOf(check: ForgeCheck) {
    return this.results.logOf(check);
  }

  async setStatus(commit: string, { name, state, summary, url }: CommitStatus) {
    // GitHub refuses a description that has a character of four bytes.
    const description = clipWithin(summary.replace(/[\u{10000}-\u{10FFFF}]/gu, ''), LONGEST.status);
    const status = { context: name, state: STATES[state], description, target_url: url };
    await this.api.send('POST', `${this.path}/statuses/${commit}`, status);
  }

  async issue(number: number) {
    const issue = await this.api.find(`${this.path}/issues/${number}`, Issue);
    // One that was transferred redirects to its new self, in another repository.
    return issue?.number === number ? issue : null;
  }

  async openIssues(label: string) {
    const issues = await this.api.list(`${this.path}/issues`, Issue, {
      state: 'open',
      labels: label,
      direction: 'asc',
    });
    return issues.filter((issue) => issue !== null);
  }

  closeIssue(number: number, comment: string) {
    const [path, body] = [`${this.path}/issues/${number}`, clipWithin(comment, LONGEST.body)];
    return closeOnce(body, {
      issue: () => this.issue(number),
      comments: async () => (await this.api.list(`${path}/comments`, IssueComment)).map(({ text }) => text),
      close: () => this.api.send('PATCH', path, { state: 'closed', state_reason: 'completed' }),
      comment: () => this.api.send('POST', `${path}/comments`, { body }),
    });
  }

  subscribe(url: string, secret: string) {
    const hook = { active: true, events: GITHUB_EVENTS, config: { url, secret, content_type: 'json' } };
    return this.turns.run('hooks', async () => {
      const known = (await this.api.list(`${this.path}/hooks`, Hook)).find(({ config }) => config.url === url);
      if (known) await this.api.send('PATCH', `${this.path}/hooks/${known.id}`, hook);
      else await this.api.send('POST', `${this.path}/hooks`, hook);
    });
  }

  /** Oldest first, so that one that is opened meanwhile shifts no page. */
  private async openRequests(filter: { head?: string }) {
    const pulls = await this.api.list(`${this.path}/pulls`, Pull, { state: 'open', direction: 'asc', ...filter });
    return pulls.filter(({ head, base }) => head.repo?.id === base.repo?.id).map(requestOf);
  }
}
