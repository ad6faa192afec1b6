import { randomUUID } from 'node:crypto';
import { HostedGit } from './hosted-git.js';
import { conditionally, listen } from './mock-server.js';

/** The account that the token belongs to. */
export const SELF = 'sluice-bot';

/**
 * What the mocks of GitHub and GitLab share: the state of one repository, and the handles with which a test plays
 * everybody else. A handle resolves once its webhooks have been answered. `stop` throws if any call broke the API's rules.
 *
 * A dialect has `kind`, `repository`, `apiPath`, `answer(request)`, `acceptsGit(user, password)`, `limited(limit)`,
 * `requestRef(number)`, `numberFor(list)` and `webhook(hook, news, id)`.
 */
export class MockForge {
  token = `token-${randomUUID()}`;
  /** Who may write. Anybody else may only read and comment. */
  writers = new Set([SELF, 'lead', 'teammate']);
  /** Each call of the API, as `{method, path, route, status}`. */
  calls = [];
  /** Each webhook, as `{url, headers, body, status}`. A lost one has no status. */
  webhooks = [];
  pageSize = 100;
  hasEtags = true;
  losesWebhooks = false;
  /** A status with which every call of the API fails. */
  outage = null;
  /** If set, why no request can be merged through the API. */
  mergeBlock = null;

  requests = [];
  issues = [];
  checks = [];
  hooks = [];
  faults = [];

  #heads;
  #limit = null;
  #servers = [];
  #sending = new Set();
  #ids = 1000;
  #time = 0;

  /** `options` may have `from`, a repository to copy, or `files`. */
  async start(dialectOf, options) {
    this.git = new HostedGit(options);
    this.#heads = this.git.heads();
    this.dialect = dialectOf(this);
    this.url = await this.serve((request) => this.#answer(request));
    this.address = { kind: this.dialect.kind, url: this.url, repository: this.dialect.repository };
    this.credentials = { token: this.token };
    this.webUrl = `${this.url}/${this.dialect.repository}`;
    this.cloneUrl = `${this.webUrl}.git`;
    return this;
  }

  async stop() {
    await Promise.all(this.#sending);
    await Promise.all(this.#servers.map((server) => server.close()));
    this.git.remove();
    if (this.faults.length > 0) throw new Error(`The mock of ${this.dialect.kind} found:\n${this.faults.join('\n')}`);
  }

  /** Refuses every call for this long. A `secondary` limit says so in Retry-After alone. */
  rateLimit(seconds, { secondary = false } = {}) {
    this.#limit = { reset: Math.ceil(Date.now() / 1000) + seconds, seconds, secondary };
  }

  headOf(branch) {
    return this.git.heads().get(branch) ?? null;
  }

  /** `{number, state, branch, base, head, title, body, merge, remarks}` */
  request(number) {
    return this.requests.find((request) => request.number === Number(number));
  }

  /** `{number, state, title, body, labels, author, comments}` */
  issue(number) {
    return this.issues.find((issue) => issue.number === Number(number));
  }

  /** What was posted through the API about this commit, oldest first, as `{name, state, summary, url}`. */
  statusesOf(commit) {
    return this.checks.filter((check) => check.commit === commit && check.by === SELF);
  }

  /** Commits the files to the branch, which starts from `from` if it is new. Returns the commit. */
  async push(branch, files = {}, { from = 'main' } = {}) {
    const commit = this.git.commitOn(branch, files, this.headOf(branch) ? branch : from);
    await this.noticePushes();
    return commit;
  }

  /** `state` is pending, passed, failed or cancelled. A result with no `log` is a plain status, and not a job. */
  async check(commit, { name = 'test', state, summary = '', log = null, ...more }) {
    await this.addCheck({ commit, name, state, summary, log, url: null, by: 'ci', ...more });
  }

  /** With a `path` and a `line`, it is a line comment. */
  async comment(number, { by = 'lead', text, path = null, line = null, ...more }) {
    await this.#remark(number, { kind: path ? 'line' : 'comment', by, text, path, line, ...more });
  }

  /** `verdict` is approved or changes_requested. `comments` are `{path, line, text}`. */
  async review(number, { by = 'lead', verdict, text = '', comments = [], ...more }) {
    const lines = comments.map((comment) => ({ ...comment, id: this.nextId() }));
    await this.#remark(number, { kind: verdict, by, text, lines, ...more });
  }

  /** `method` is merge, squash, rebase or fast-forward. Returns the commit that the base moved to. */
  async merge(number, { method = 'merge', by = 'lead' } = {}) {
    const request = this.request(number);
    if (!this.land(request, method, `${request.title} (#${number})`, by)) throw new Error(`#${number} does not merge`);
    await Promise.all(this.#sending);
    return request.merge.commit;
  }

  async close(number) {
    await this.change(this.request(number), { state: 'closed' });
  }

  async reopen(number) {
    const request = this.request(number);
    await this.change(request, { state: 'open', head: this.headOf(request.branch) });
  }

  /** Returns its number. */
  async openRequest({ branch, base = 'main', title = branch, body = '', by = 'lead', isFromFork = false }) {
    const { number } = this.addRequest({ branch, base, title, body, author: by, isFromFork });
    await Promise.all(this.#sending);
    return number;
  }

  /** Returns its number. */
  async openIssue({ title, body = '', labels = [], by = 'lead', ...more }) {
    const number = this.dialect.numberFor(this.issues);
    const issue = { number, state: 'open', title, body, labels, author: by, comments: [], ...more };
    this.issues.push(issue);
    await this.announce({ about: 'issue', issue });
    return number;
  }

  async editIssue(number, changes) {
    await this.announce({ about: 'issue', issue: Object.assign(this.issue(number), changes) });
  }

  /** Sends a webhook again, or at last if it was lost. Returns the status of the answer. */
  async redeliver(webhook = this.webhooks.at(-1)) {
    const { url, headers, body } = webhook;
    // A receiver that is down loses the webhook, as it would the real one.
    const response = await fetch(url, { method: 'POST', headers, body }).catch(() => null);
    await response?.arrayBuffer();
    return (webhook.status = response?.status);
  }

  // The rest is for the dialects.

  nextId() {
    return ++this.#ids;
  }

  remarksOnIssue(number) {
    const at = new Date(0).toISOString();
    return this.issue(number)?.comments.map((text, index) => ({ id: index + 1, kind: 'comment', by: SELF, text, at }));
  }

  now() {
    this.#time = Math.max(this.#time + 1, Date.now());
    return new Date(this.#time).toISOString();
  }

  async serve(answer) {
    const server = await listen(async (request) => {
      try {
        return await answer(request);
      } catch (error) {
        this.faults.push(`${request.method} ${request.url.pathname}: ${error.message}`);
        return { status: 500, body: { message: error.message } };
      }
    });
    this.#servers.push(server);
    return server.url;
  }

  addRequest(fields) {
    const number = this.dialect.numberFor(this.requests);
    const request = { number, state: 'open', merge: null, remarks: [], ...fields };
    this.requests.push(request);
    void this.change(request, { head: this.headOf(request.branch) });
    return request;
  }

  change(request, changes) {
    Object.assign(request, changes, { updatedAt: this.now() });
    if (changes.head) this.git.run('update-ref', this.dialect.requestRef(request.number), changes.head);
    return this.announce({ about: 'request', request });
  }

  addCheck(fields) {
    const check = { id: this.nextId(), at: this.now(), ...fields };
    this.checks.push(check);
    return this.announce({ about: 'check', check });
  }

  /** False if it does not merge. */
  land(request, method, message, by) {
    const commit = this.git.combine(request.base, request.head, method, message);
    if (!commit) return false;
    this.git.run('update-ref', `refs/heads/${request.base}`, commit);
    void this.change(request, { state: 'merged', merge: { commit, by, method } });
    void this.noticePushes();
    return true;
  }

  /** Call it after changing `git.folder` directly. */
  noticePushes() {
    const before = this.#heads;
    this.#heads = this.git.heads();
    for (const [branch, commit] of this.#heads) {
      if (before.get(branch) === commit) continue;
      void this.announce({ about: 'push', branch, commit });
      for (const request of this.requests.filter(({ state, isFromFork }) => state === 'open' && !isFromFork)) {
        if (request.branch === branch) void this.change(request, { head: commit });
        else if (request.base === branch && this.git.contains(branch, request.head)) {
          void this.change(request, { state: 'merged', merge: { commit, by: 'lead', method: 'merge' } });
        }
      }
    }
    return Promise.all(this.#sending);
  }

  announce(news) {
    for (const hook of this.hooks) {
      const message = this.dialect.webhook(hook, news, randomUUID());
      if (!message) continue;
      const webhook = { url: hook.url, ...message };
      this.webhooks.push(webhook);
      if (this.losesWebhooks) continue;
      const sending = this.redeliver(webhook).finally(() => this.#sending.delete(sending));
      this.#sending.add(sending);
    }
    return Promise.all(this.#sending);
  }

  #remark(number, fields) {
    const request = this.request(number);
    const remark = { id: this.nextId(), at: this.now(), lines: [], ...fields };
    request.remarks.push(remark);
    request.updatedAt = remark.at;
    return this.announce({ about: 'remark', request, remark });
  }

  async #answer(request) {
    const { pathname } = request.url;
    const gitPath = `/${this.dialect.repository}.git`;
    if (pathname.startsWith(`${gitPath}/`)) return this.#answerGit(request, pathname.slice(gitPath.length));
    if (!pathname.startsWith(`${this.dialect.apiPath}/`)) return { status: 404, body: '<h1>Not found</h1>' };

    const call = { method: request.method, path: pathname.slice(this.dialect.apiPath.length), route: null };
    this.calls.push(call);
    const whole = this.#refusal() ?? { status: 200, ...this.dialect.answer(request, call) };
    const answer = this.hasEtags ? conditionally(request, whole) : whole;
    call.status = answer.status;
    return answer;
  }

  #refusal() {
    if (this.outage) return { status: this.outage, body: '<h1>Unavailable</h1>' };
    return this.#limit && Date.now() < this.#limit.reset * 1000 ? this.dialect.limited(this.#limit) : null;
  }

  #answerGit(request, path) {
    const login = Buffer.from(request.headers.authorization?.replace(/^Basic /i, '') ?? '', 'base64').toString();
    if (!this.dialect.acceptsGit(...login.split(':'))) {
      return { status: 401, headers: { 'www-authenticate': 'Basic realm="git"' } };
    }
    return this.git.serve(request, path, () => void this.noticePushes());
  }
}
