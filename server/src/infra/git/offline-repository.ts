import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { promisify } from 'node:util';
import { readCommit, type LandedCommit } from '../../protocol/receipts/statement.js';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';

const LIMITS = { timeout: 60_000, maxBuffer: 64 * 1024 * 1024 };

/** Replace refs and grafts would let a repository show another history than it has, and a partial clone would fetch. */
const AS_IT_IS = { GIT_NO_REPLACE_OBJECTS: '1', GIT_GRAFT_FILE: devNull, GIT_ALLOW_PROTOCOL: 'none' };

/** In a hook, git's own variables name another repository. The user's settings still say whose are safe to read. */
const INHERITED = /^(?!GIT_)|^GIT_CONFIG/;

/** Someone's repository, read as it is on the disk. */
export class OfflineRepository {
  constructor(private readonly folder: string) {}

  async commit(id: string): Promise<LandedCommit | Refusal> {
    const fault = await this.git('rev-parse', '--git-dir').then(() => null, causeOf);
    if (fault !== null) return invalid(`Cannot read a git repository at ${this.folder}: ${fault}`);
    return this.git('cat-file', 'commit', id).then(
      (object) => readCommit(id, object),
      async () => {
        const remedy = (await this.isShallow())
          ? 'It is a shallow clone: run `git fetch --unshallow` there.'
          : 'Fetch it, or name the repository that it landed in.';
        return invalid(`${this.folder} does not have the commit ${id}. ${remedy}`);
      },
    );
  }

  /**
   * Whether the branch, or a remote's copy of it, has the commit in its history. Null if there is no such branch, or
   * if the commit may lie beyond the end of a shallow clone.
   */
  async holds(branch: string, commit: string): Promise<boolean | null> {
    const refs = [`refs/heads/${branch}`, `refs/remotes/*/${branch}`];
    const named = async (...filter: string[]) =>
      (await this.git('for-each-ref', '--format=%(refname)', ...filter, ...refs))
        .split('\n')
        // A pattern also matches the branches below it, such as main/topic.
        .some((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '') === branch);
    if (await named(`--contains=${commit}`)) return true;
    return (await named()) && !(await this.isShallow()) ? false : null;
  }

  private async isShallow(): Promise<boolean> {
    return (await this.git('rev-parse', '--is-shallow-repository')).trim() === 'true';
  }

  private async git(...args: string[]): Promise<string> {
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
    const env = { ...Object.fromEntries(inherited), ...AS_IT_IS };
    return (await promisify(execFile)('git', ['-C', this.folder, ...args], { env, ...LIMITS })).stdout;
  }
}

const causeOf = (error: unknown) => (error as { stderr?: string }).stderr?.trim() || messageOf(error);
