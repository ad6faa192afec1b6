import { spawn } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commit, createRepository, git, SHOP } from '../repository.js';
import { scratchFolder } from '../scratch.js';

/** A mock forge's repository: a real bare one, which git's own server serves. */
export class HostedGit {
  #root = scratchFolder();
  #work = join(this.#root, 'work');
  folder = join(this.#root, 'hosted.git');

  /** It starts as a copy of the repository in `from`, or else with these files. */
  constructor({ from, files = SHOP }) {
    mkdirSync(this.#work);
    if (from) git(this.#root, 'clone', '--quiet', from, this.#work);
    else createRepository(this.#work, files);
    git(this.#root, 'clone', '--quiet', '--bare', from ?? this.#work, this.folder);
  }

  run(...args) {
    return git(this.folder, ...args);
  }

  /** Each branch's commit. */
  heads() {
    const lines = this.run('for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads').split('\n');
    return new Map(lines.map((line) => line.split(' ')));
  }

  commitOn(branch, files, start) {
    git(this.#work, 'fetch', '--quiet', this.folder, `refs/heads/${start}`);
    git(this.#work, 'checkout', '--quiet', '--detach', 'FETCH_HEAD');
    const made = commit(this.#work, files);
    git(this.#work, 'push', '--quiet', this.folder, `HEAD:refs/heads/${branch}`);
    return made;
  }

  contains(branch, ancestor) {
    return this.run('rev-list', '--max-count=1', ancestor, `^refs/heads/${branch}`) === '';
  }

  /** The commit that merging would move `base` to, or null if it cannot be done. No branch moves. */
  combine(base, head, method, message) {
    const ref = `refs/heads/${base}`;
    if (method === 'fast-forward') return this.run('rev-list', ref, `^${head}`) === '' ? head : null;
    if (method === 'rebase') return this.#rebased(head, ref);
    try {
      const tree = this.run('merge-tree', '--write-tree', ref, head);
      return this.run('commit-tree', tree, '-p', ref, ...(method === 'merge' ? ['-p', head] : []), '-m', message);
    } catch (error) {
      if (error.stdout?.includes('CONFLICT')) return null;
      throw error;
    }
  }

  #rebased(head, onto) {
    git(this.#work, 'fetch', '--quiet', this.folder, onto, head);
    git(this.#work, 'rebase', '--quiet', '--force-rebase', this.run('rev-parse', onto), head);
    git(this.#work, 'push', '--quiet', '--force', this.folder, 'HEAD:refs/mock/rebased');
    return this.run('rev-parse', 'refs/mock/rebased');
  }

  /** Answers one request of git's smart HTTP. `onPush` is called before the client hears of the result. */
  async serve({ method, headers, url, body }, path, onPush) {
    const env = {
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROJECT_ROOT: this.folder,
      GIT_PROTOCOL: headers['git-protocol'] ?? '',
      HTTP_CONTENT_ENCODING: headers['content-encoding'] ?? '',
      CONTENT_TYPE: headers['content-type'] ?? '',
      PATH_INFO: path,
      QUERY_STRING: url.search.slice(1),
      REMOTE_USER: 'sluice',
      REQUEST_METHOD: method,
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: [body.length ? 'pipe' : 'ignore', 'pipe', 'ignore'] });
    backend.stdin?.end(body);
    const output = Buffer.concat(await backend.stdout.toArray());
    if (path === '/git-receive-pack') onPush();
    const split = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, split).toString().split('\r\n');
    const { Status = '200', ...sent } = Object.fromEntries(lines.map((line) => line.split(': ')));
    return { status: parseInt(Status), headers: sent, body: output.subarray(split + 4) };
  }

  remove() {
    rmSync(this.#root, { recursive: true, force: true });
  }
}
