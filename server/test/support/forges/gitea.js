import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { must, TestBoard } from '../board.js';
import { commit, git } from '../repository.js';
import { scratchFolder } from '../scratch.js';
import { GiteaServer } from './gitea-server.js';

const PASSWORD = 'only-for-tests';

/** `lead` owns each repository, and the others have these roles in it. Sluice acts as `sluice-bot`. */
const ROLES = { 'sluice-bot': 'admin', teammate: 'write', reader: 'read', outsider: 'read' };

const CONNECTION = `boardId kind url repository issuesOnly importLabel pollSeconds webhookUrl canCreateWebhook
  polledAt webhookAt failure limitedUntil`;
const CONNECTED = `... on Connected { connection { ${CONNECTION} } webhookSecret notes } ... on Refusal { code message }`;

export const connectForge = (client, boardId, forge) =>
  client.request(
    `mutation ($boardId: String!, $forge: ForgeInput!) { connectForge(boardId: $boardId, forge: $forge) { ${CONNECTED} } }`,
    { boardId, forge },
  );

export const setUpWebhook = (client, boardId, byHand) =>
  client.request(
    `mutation ($boardId: String!, $byHand: Boolean) { setUpForgeWebhook(boardId: $boardId, byHand: $byHand) { ${CONNECTED} } }`,
    { boardId, byHand },
  );

/** A real Gitea. Start one for a file, and `stop` it in `afterAll`. */
export class Gitea extends GiteaServer {
  repositories = 0;

  static async start() {
    const gitea = new Gitea();
    await gitea.start();
    const account = (username) => ({ username, password: PASSWORD, email: `${username}@example.invalid` });
    const flags = Object.entries(account('lead')).map(([name, value]) => `--${name}=${value}`);
    await gitea.command('admin', 'user', 'create', '--admin', ...flags);
    for (const name of Object.keys(ROLES))
      await gitea.api('POST', '/admin/users', { ...account(name), must_change_password: false });
    gitea.token = await gitea.tokenOf('sluice-bot');
    return gitea;
  }

  /** Throws what is refused, with its `status`. */
  async api(method, path, body, as = 'lead') {
    const headers = { authorization: `Basic ${btoa(`${as}:${PASSWORD}`)}`, 'content-type': 'application/json' };
    const response = await fetch(`${this.url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    const [{ status }, text] = [response, await response.text()];
    if (!response.ok)
      throw Object.assign(new Error(`Gitea answered ${status} to ${method} ${path}: ${text}`), { status });
    return text ? JSON.parse(text) : null;
  }

  async tokenOf(name, scopes = ['write:repository', 'write:issue']) {
    return (await this.api('POST', `/users/${name}/tokens`, { name: crypto.randomUUID(), scopes }, name)).sha1;
  }

  /** A private repository that holds the `main` of a local one, which becomes its clone. */
  async repository(folder, { organization } = {}) {
    const wanted = { name: `shop${++this.repositories}`, private: true, default_branch: 'main' };
    const { full_name } = await this.api('POST', organization ? `/orgs/${organization}/repos` : '/user/repos', wanted);
    const repository = new GiteaRepository(this, full_name, folder);
    for (const [name, permission] of Object.entries(ROLES))
      await repository.api('PUT', `/collaborators/${name}`, { permission });
    git(folder, 'remote', 'add', 'origin', repository.cloneUrl);
    await repository.git(folder, ['push', 'origin', 'main']);
    // Gitea notices the first push in the background, and until then has no pull requests to list.
    while ((await repository.api('GET', '')).empty) await delay(25);
    return repository;
  }

  /**
   * A `TestBoard` on a local checkout, connected to a new repository. `forge` is laid over the connection, as in
   * `{ pollSeconds: 1, importLabel: 'sluice' }`, and `webhook` has Gitea send real webhooks.
   */
  async board(sluice, { forge, webhook = false, ...options } = {}) {
    const board = await TestBoard.create(sluice, options);
    const repository = await this.repository(board.repo);
    const connection = { kind: 'gitea', token: this.token, ...forge };
    const { webhookSecret } = await must(connectForge(sluice.owner, board.key, connection));
    if (webhook) await must(setUpWebhook(sluice.owner, board.key));
    return { board, repository, webhookSecret };
  }
}

/** What people and CI do in one repository. */
class GiteaRepository {
  constructor(gitea, path, folder) {
    Object.assign(this, { gitea, folder, cloneUrl: `${gitea.url}/${path}.git`, credentials: { token: gitea.token } });
    this.address = { kind: 'gitea', url: gitea.url, repository: path };
  }

  api(method, path, body, as) {
    return this.gitea.api(method, `/repos/${this.address.repository}${path}`, body, as);
  }

  async git(cwd, args, as = 'lead') {
    const header = ['-c', `http.extraHeader=Authorization: Basic ${btoa(`${as}:${PASSWORD}`)}`];
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' };
    return (await promisify(execFile)('git', [...header, ...args], { cwd, env })).stdout.trim();
  }

  /** A new clone, beside the first. */
  async clone(branch = 'main') {
    const folder = scratchFolder(`${this.folder}/..`);
    await this.git(folder, ['clone', `--branch=${branch}`, this.cloneUrl, '.']);
    return folder;
  }

  /** Undefined if there is no such branch. */
  async tipOf(branch) {
    return (
      (await this.git(this.folder, ['ls-remote', this.cloneUrl, `refs/heads/${branch}`])).split('\t')[0] || undefined
    );
  }

  /** Commits the files to the branch, which starts from `main` if it is new. Returns the commit. */
  async push(branch, files, as = 'teammate') {
    const folder = await this.clone((await this.tipOf(branch)) ? branch : 'main');
    const head = commit(folder, files);
    await this.git(folder, ['push', 'origin', `HEAD:refs/heads/${branch}`], as);
    return head;
  }

  /** Returns its number. Labels are made as they are needed. */
  async openIssue({ title, body = '', labels = [], author = 'reader' }) {
    const { number } = await this.api('POST', '/issues', { title, body }, author);
    if (labels.length > 0) await this.label(number, labels);
    return number;
  }

  async label(number, labels) {
    this.labels ??= new Set();
    for (const name of labels.filter((name) => !this.labels.has(name))) {
      this.labels.add(name);
      await this.api('POST', '/labels', { name, color: '#888888' });
    }
    await this.api('POST', `/issues/${number}/labels`, { labels });
  }

  comment(number, body, as = 'teammate') {
    return this.api('POST', `/issues/${number}/comments`, { body }, as);
  }

  /** `event` is APPROVED, REQUEST_CHANGES, COMMENT or PENDING, and each of `lines` is `{ path, line, text }`. */
  review(number, { event = 'REQUEST_CHANGES', body = '', lines = [] }, as = 'teammate') {
    const comments = lines.map(({ path, line, text }) => ({ path, new_position: line, body: text }));
    return this.api('POST', `/pulls/${number}/reviews`, { event, body, comments }, as);
  }

  /** As an outside CI does. `state` is pending, success or failure. */
  report(commit, context, state, description = '') {
    return this.api('POST', `/statuses/${commit}`, { context, state, description });
  }

  close(number) {
    return this.api('PATCH', `/issues/${number}`, { state: 'closed' }, 'teammate');
  }

  /** By hand. Gitea tells nobody when it has finished checking a request, so this asks until it has. */
  async merge(number, method = 'merge', as = 'teammate') {
    for (let tries = 200; ; tries--) {
      try {
        await this.api('POST', `/pulls/${number}/merge`, { Do: method }, as);
        return (await this.api('GET', `/pulls/${number}`)).merge_commit_sha;
      } catch (error) {
        if (tries === 0 || !error.message.includes('try again later')) throw error;
        await delay(50);
      }
    }
  }
}
