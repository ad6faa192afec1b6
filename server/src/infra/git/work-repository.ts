import { mkdirSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent } from '../../protocol/agent.js';
import { messageOf, tail } from '../../protocol/text.js';
import type { Executor } from '../executors/executor.js';
import type { Confine } from '../executors/executors.js';
import { KeyedMutex } from '../keyed-mutex.js';
import { executedGit } from './executed-git.js';
import { fetchThrough, git, rootedRule, WITHOUT_LFS } from './git.js';
import type { Mirror } from './mirror.js';
import { parseStatus, STATUS_ARGS, type Status } from './status.js';

const SETTINGS = ['user.name=Sluice agent', 'user.email=agent@sluice.invalid', 'commit.gpgsign=false', 'gc.auto=0'];

/** What names programs for git to run, and what Sluice writes from outside the sandbox. */
const GUARDED_FOLDERS = ['hooks', 'info'];

/** The copy of a board's repository that holds the cards' worktrees. Agents write here, so git runs in the executor. */
export class WorkRepository {
  readonly path: string;
  private readonly mutex = new KeyedMutex();
  private base?: string;
  private rules?: string;

  constructor(
    private readonly folder: string,
    private readonly mirror: Mirror,
    private readonly confine: Confine,
  ) {
    this.path = join(folder, 'work.git');
  }

  async create(path: string): Promise<void> {
    const settings = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...WITHOUT_LFS];
    // A worktree's entry is written, and its stale locks are found, as files.
    const asFiles = ['-c', 'init.defaultRefFormat=files'];
    await git(this.folder, ...asFiles, 'clone', '--bare', '--shared', ...settings, '--', this.mirror.path, path);
    await this.mirror.lendObjectsTo(path);
  }

  worktreeOf(cardId: string): string {
    return join(this.folder, 'worktrees', cardId);
  }

  branchOf(cardId: string): string {
    // Git cannot hold both a branch `sluice` and branches under `sluice/`.
    return `sluice${this.mirror.baseBranch.toLowerCase() === 'sluice' ? '-' : '/'}${cardId}`;
  }

  /** In the mirror: the tip of the card's branch, when it was last judged. */
  seenRefOf(cardId: string): string {
    return `refs/examined/${this.branchOf(cardId)}`;
  }

  /** For commands that write to this repository and one card's worktree: an agent's, a person's, or else Sluice's own. */
  executorFor(cardId: string | null, whose?: Agent | 'person'): Executor {
    const guarded = GUARDED_FOLDERS.map((name) => join(this.path, name));
    for (const folder of guarded) mkdirSync(folder, { recursive: true });
    const writable = cardId === null ? [this.path] : [this.path, this.worktreeOf(cardId)];
    return this.confine({ writable, readable: [join(this.path, 'config'), ...guarded], for: whose });
  }

  /** Moves this copy's own base branch, which agents compare their work with. */
  async followBase(base: string): Promise<void> {
    await this.mutex.run('base', async () => {
      if (this.base === base) return;
      await this.mirror.lendObjectsTo(this.path);
      await this.git(null, 'update-ref', `refs/heads/${this.mirror.baseBranch}`, base);
      this.base = base;
    });
  }

  /** Copies a commit into the mirror. An agent can make this repository point at any other, so it is read in the executor. */
  async sendToMirror(commit: string, ref: string): Promise<void> {
    const asked = { command: 'git', args: ['upload-pack'], cwd: this.path, env: { GIT_PROTOCOL: 'version=2' } };
    const { launch, release } = this.confine({ writable: [], readable: [this.path] }).enclose(asked);
    // A list of processes shows these, and a proxy's address may hold a password. An engine's client is given none.
    const kept = launch.container ? launch.env : { PATH: launch.env.PATH, ...asked.env };
    const bare = ['env', '-i', ...Object.entries(kept).map(([name, value]) => `${name}=${value}`)];
    const uploadPack = [...bare, launch.command, ...launch.args];
    await fetchThrough(uploadPack, this.mirror.path, this.path, `+${commit}:${ref}`).finally(release);
  }

  /** Has git ignore these paths in every worktree, whatever the repository's own ignore files say. */
  async ignore(paths: string[]): Promise<void> {
    const rules = paths.map((path) => `${rootedRule(path)}\n`).join('');
    await this.mutex.run('ignore', async () => {
      if (rules === this.rules) return;
      await mkdir(join(this.path, 'info'), { recursive: true });
      await writeFile(join(this.path, 'info/exclude'), rules);
      this.rules = rules;
    });
  }

  /** Merges the base into the card's branch. Returns git's words if that did not finish, and leaves any conflict. */
  async mergeBase(cardId: string, base: string, name = this.mirror.baseBranch): Promise<string | null> {
    try {
      const message = `Merge ${name} into ${this.branchOf(cardId)}`;
      await this.git(cardId, 'merge', '--ff', '--no-edit', '-m', message, base);
      return null;
    } catch (error) {
      return tail(messageOf(error), 2000);
    }
  }

  async status(cardId: string): Promise<Status> {
    // With no optional locks, looking never makes an agent's own `git commit` fail.
    return parseStatus(await this.git(cardId, '--no-optional-locks', ...STATUS_ARGS));
  }

  async tipOf(cardId: string): Promise<string> {
    return (await this.git(null, 'rev-parse', '--verify', `refs/heads/${this.branchOf(cardId)}`)).trim();
  }

  /** Undefined if there is no such branch, or its commit is gone. */
  async findTip(cardId: string): Promise<string | undefined> {
    const branch = `refs/heads/${this.branchOf(cardId)}`;
    return (await this.git(null, 'rev-list', '-1', '--ignore-missing', branch, '--')).trim() || undefined;
  }

  /** The tips of all the cards' branches, by the branch's name. */
  async tips(): Promise<Map<string, string>> {
    const refs = await this.git(null, 'for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads');
    return new Map(refs.split('\n').map((line) => line.split(' ') as [string, string]));
  }

  /** The tip of the card's branch, or empty if there is no branch or the base already holds all of it. */
  async ownTipOf(cardId: string, base: string): Promise<string> {
    const branch = `refs/heads/${this.branchOf(cardId)}`;
    return (await this.git(null, 'rev-list', '-1', '--topo-order', '--ignore-missing', branch, `^${base}`)).trim();
  }

  /** In a card's worktree, or with no card in the repository itself. */
  gitIn(cardId: string | null, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    const cwd = cardId === null ? this.path : this.worktreeOf(cardId);
    // The ceiling keeps a worktree that lost its `.git` from being taken for part of some repository above it.
    return executedGit(this.executorFor(cardId), cwd, args, { GIT_CEILING_DIRECTORIES: this.folder, ...env });
  }

  private git(cardId: string | null, ...args: string[]): Promise<string> {
    return this.gitIn(cardId, args);
  }
}
