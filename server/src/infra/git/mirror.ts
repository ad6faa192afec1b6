import { constants, existsSync } from 'node:fs';
import { copyFile, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Change } from '../../protocol/facts.js';
import { short } from '../../protocol/text.js';
import { KeyedMutex } from '../keyed-mutex.js';
import { Diffs } from './diffs.js';
import { git, PUSH, push, SILENCE_LIMIT_MS } from './git.js';
import { Merges } from './merges.js';
import { askGit } from './plain-git.js';
import { gitTo, type Remote } from './remote.js';
import { Snapshots } from './snapshots.js';
import { isPlainlyUnder } from './stale-locks.js';

/** How old the base of a remote repository may be when it is only shown. A move always asks the remote. */
const SHOWN_BASE_MS = 60_000;

/** Asking where a branch is takes one exchange, and every later look waits behind this one. */
const ANSWER_LIMIT_MS = 30_000;

/** The base as it last was in the repository that the board was made from. A forge may never have seen all of it. */
export const OWN_BASE = 'refs/own-base';

/** The work repository borrows a mirror's objects, and evidence names them. */
export const NEVER_PRUNED = ['gc.pruneExpire=never', 'gc.auto=0', 'maintenance.auto=false'];

const WHOLE_ID = /^([\da-f]{40}|[\da-f]{64})$/;

type CommitFacts = Pick<Change, 'tree' | 'mergeBase' | 'baseTree' | 'files'>;

export interface Upkeep {
  /** Makes this node's copies, unless it has them. */
  copy: (source: Remote) => Promise<void>;
  /** Hears of a base that is new to this node, before anyone is given it. */
  onNewBase: (commit: string, previous: string) => Promise<void>;
  /** Hears that the board's own base has commits which the forge's lacks. */
  onUnpushed: (own: string, base: string) => Promise<void>;
  /** Each such base that any node has had, brought into this mirror. */
  unpushed: () => Promise<string[]>;
}

/** The trusted copy of a board's repository. Base, policy and check checkouts come from here, never from a worktree. */
export class Mirror {
  readonly snapshots: Snapshots;
  readonly diffs: Diffs;
  readonly merges: Merges;
  private readonly mutex = new KeyedMutex();
  private readonly commits = new LRUCache<string, CommitFacts>({
    maxSize: 200_000,
    sizeCalculation: ({ files }) => Math.min(files.length + 100, 100_000),
  });
  private remote: Remote;
  private known?: { commit: string; at: number; from: Remote };
  /** The base as the mirror had it before this process first looked at the source. */
  private firstBase?: string;
  private nextLook?: Promise<string>;
  private copied?: Promise<void>;
  private isBehind = false;
  private catchingUp?: Promise<unknown>;

  constructor(
    readonly path: string,
    private readonly ownSource: string,
    readonly baseBranch: string,
    private readonly upkeep: Upkeep,
  ) {
    this.remote = { url: ownSource };
    this.snapshots = new Snapshots(path);
    this.diffs = new Diffs(path);
    this.merges = new Merges(path);
  }

  /** Copies the repository, and returns its base branch: the one named, or else the one that it has checked out. */
  static async create(path: string, source: Remote, base: string | undefined): Promise<string> {
    const keep = NEVER_PRUNED.flatMap((setting) => ['-c', setting]);
    const branch = base ? [`--branch=${base}`] : [];
    const options = ['--bare', '--progress', '--single-branch', '--dissociate', ...keep, ...branch];
    await gitTo(source, SILENCE_LIMIT_MS, dirname(path), ['clone', ...options, '--', source.url, path]);

    const name = (await git(path, 'branch', '--show-current')).trim();
    if (!name) throw new Error('it has no such branch, or none checked out. Name the base branch.');
    if (!(await git(path, 'branch', '--list', name))) throw new Error(`${name} has no commits yet.`);
    return name;
  }

  /** Where the base comes from, and where pushes go. */
  get source(): string {
    return this.remote.url;
  }

  /** Makes a forge's repository the source, or with null the one that the board was made from. */
  follow(forge: Remote | null): void {
    this.remote = forge ?? { url: this.ownSource };
  }

  /** The base as it is at the source now. Callers that arrive during one look share the next, which began after them. */
  freshBase(): Promise<string> {
    this.nextLook ??= this.mutex.run('base', async () => {
      this.nextLook = undefined;
      const from = this.remote;
      const previous = await this.heldBase();
      const commit = await this.fetchBase(from);
      if (commit !== previous) await this.upkeep.onNewBase(commit, previous);
      if (from.url !== this.ownSource && from.url !== this.known?.from.url) await this.tellOfUnpushed(commit);
      this.known = { commit, at: Date.now(), from };
      return commit;
    });
    return this.nextLook;
  }

  /** The base as it was last fetched. This waits for the source only if another node has seen a newer one. */
  async lastBase(): Promise<string> {
    if (this.isBehind) this.catchingUp = Promise.allSettled([this.freshBase()]);
    this.isBehind = false;
    await this.catchingUp;
    return this.heldBase();
  }

  /** Another node has seen this base. With none named, it may have seen any. */
  hearOfBase(commit?: string): void {
    this.isBehind ||= commit === undefined || commit !== this.known?.commit;
  }

  recentBase(): Promise<string> {
    const { known } = this;
    const recent = known?.from.url === this.source && !isAbsolute(this.source) && Date.now() - known.at < SHOWN_BASE_MS;
    return recent ? this.lastBase() : this.freshBase();
  }

  /** How a card's commit stands to the base. */
  async examine(commit: string, base: string): Promise<CommitFacts> {
    const cached = this.commits.get(commit + base);
    if (cached) return cached;

    const mergeBase = await this.mergeBaseOf(base, commit);
    if (!mergeBase)
      throw new Error(`the branch shares no history with ${this.baseBranch}, and must be rebased onto it.`);
    const [trees, files] = await Promise.all([
      git(this.path, 'rev-parse', `${commit}^{tree}`, `${mergeBase}^{tree}`),
      mergeBase === commit ? [] : this.snapshots.changes(mergeBase, commit),
    ]);
    const [tree = '', baseTree = ''] = trees.split('\n');
    const facts = { tree, mergeBase, baseTree, files };
    this.commits.set(commit + base, facts);
    return facts;
  }

  /** Moves a branch of the source: forward, or with `from` only if it is still there. An empty `from` is no branch. */
  async push(commit: string, branch: string, { from, receivePack }: { from?: string; receivePack?: string[] } = {}) {
    const { remote } = this;
    const ref = `refs/heads/${branch}`;
    const lease = from === undefined ? [] : [`--force-with-lease=${ref}:${from}`];
    const args = [...lease, '--', remote.url, `${commit}:${ref}`];
    if (!remote.login) return push(this.path, args, receivePack);

    const unpushed = await this.unpushedIn(commit);
    if (unpushed) {
      throw new Error(
        `it was built on ${short(unpushed)}, which is on ${this.baseBranch} in the board's own repository and not on the forge. ` +
          `Push ${this.baseBranch} there first, or rebase the card's own commits onto the forge's.`,
      );
    }
    await gitTo(remote, SILENCE_LIMIT_MS, this.path, [...PUSH, ...args]);
  }

  /** The newest commit in this one's history that came from the board's own base, and that the forge's base lacks. */
  async unpushedIn(commit: string): Promise<string | null> {
    if (this.source === this.ownSource) return null;
    const base = await this.recentBase();
    for (const own of [OWN_BASE, ...(await this.upkeep.unpushed())]) {
      const shared = await this.mergeBaseOf(commit, own);
      if (!shared || (await this.merges.holds(base, shared))) continue;
      if (!(await this.merges.holds(await this.freshBase(), shared))) return shared;
    }
    return null;
  }

  /** Where a branch of the source is now, or null if it has none of that name. */
  async tipOf(branch: string, remote = this.remote): Promise<string | null> {
    const ref = `refs/heads/${branch}`;
    return (await plainTip(remote.url, ref)) ?? this.firstOf([ref], remote);
  }

  /** The commit of the first of these refs that the source has. */
  async firstOf(refs: string[], remote = this.remote): Promise<string | null> {
    await this.copy();
    const tips = await gitTo(remote, ANSWER_LIMIT_MS, this.path, ['ls-remote', '--', remote.url, ...refs]);
    const lines = tips.split('\n').map((line) => line.split('\t'));
    return refs.map((ref) => lines.find(([, name]) => name === ref)?.[0]).find(Boolean) ?? null;
  }

  /** Copies a commit of the source, such as a pull request's head. It needs no ref, since nothing here is pruned. */
  async fetchCommit(commit: string, remote = this.remote): Promise<void> {
    if (!WHOLE_ID.test(commit)) throw new Error('a commit must be named by its whole id.');
    await this.copy();
    const args = ['fetch', '--verbose', '--no-tags', '--no-write-fetch-head', '--', remote.url, commit];
    await gitTo(remote, SILENCE_LIMIT_MS, this.path, args);
  }

  /** As much of `floor` as is still in the base, if the merge base lies behind that. */
  async dropped(floor: string | null, base: string, mergeBase: string): Promise<string | null> {
    if (floor === null || mergeBase === floor || mergeBase === base) return null;
    const kept = await this.mergeBaseOf(floor, base);
    return kept && Number(await git(this.path, 'rev-list', '--count', kept, `^${mergeBase}`)) > 0 ? kept : null;
  }

  /** `clone --shared` does this by itself, except from a shallow repository, whose borrower must also know its cuts. */
  async lendObjectsTo(gitFolder: string): Promise<void> {
    const shallow = join(this.path, 'shallow');
    if (!existsSync(shallow)) return;
    const [alternates, draft] = [join(gitFolder, 'objects/info/alternates'), join(gitFolder, 'shallow.new')];
    // An agent may have left links under these names, and none is written through.
    if (!existsSync(alternates)) {
      if (!isPlainlyUnder(gitFolder, dirname(alternates)))
        throw new Error(`${dirname(alternates)} is not a plain folder.`);
      await writeFile(alternates, `${join(this.path, 'objects')}\n`, { flag: 'wx' });
    }
    await rm(draft, { force: true });
    await copyFile(shallow, draft, constants.COPYFILE_EXCL);
    await rename(draft, join(gitFolder, 'shallow'));
  }

  async has(commit: string): Promise<boolean> {
    if (commit === this.known?.commit) return true;
    await this.copy();
    return (await askGit(this.path, 'rev-list', '-1', '--ignore-missing', commit, '--')) !== '';
  }

  /** Unlike `merge-base`, this does not fail for two commits that have none. */
  async mergeBaseOf(one: string, other: string): Promise<string | null> {
    return /^\^(\w+)/m.exec(await git(this.path, 'rev-parse', `${one}...${other}`))?.[1] ?? null;
  }

  /** One that fails is tried again by the next caller. */
  private copy(): Promise<void> {
    return (this.copied ??= this.upkeep.copy(this.remote).catch((error: unknown) => {
      this.copied = undefined;
      throw error;
    }));
  }

  private async tellOfUnpushed(base: string): Promise<void> {
    const own = await askGit(this.path, 'rev-parse', OWN_BASE);
    if (!(await this.merges.holds(base, own))) await this.upkeep.onUnpushed(own, base);
  }

  private async heldBase(): Promise<string> {
    if (this.known) return this.known.commit;
    await this.copy();
    return (this.firstBase ??= await this.readBase());
  }

  private async readBase(): Promise<string> {
    const ref = `refs/heads/${this.baseBranch}`;
    return (await plainTip(this.path, ref)) ?? askGit(this.path, 'rev-parse', ref);
  }

  private async fetchBase(from: Remote): Promise<string> {
    const ref = `refs/heads/${this.baseBranch}`;
    const known = this.known?.from.url === from.url ? this.known.commit : undefined;
    if ((await this.tipOf(this.baseBranch, from)) === known) return known;
    const isOwn = from.url === this.ownSource;
    if (!isOwn && !known && !(await askGit(this.path, 'for-each-ref', OWN_BASE)))
      await askGit(this.path, 'update-ref', OWN_BASE, ref);
    const refspecs = (isOwn ? [ref, OWN_BASE] : [ref]).map((into) => `+${ref}:${into}`);
    // Without --update-shallow, git leaves the branch behind a shallow source that was cut again, and still exits 0.
    const fetch = ['fetch', '--verbose', '--no-tags', '--update-shallow', '--', from.url, ...refspecs];
    await gitTo(from, SILENCE_LIMIT_MS, this.path, fetch);
    return this.readBase();
  }
}

/** The ref's commit, if the repository is on this machine and has it as a file. To ask git takes up to three processes. */
async function plainTip(source: string, ref: string): Promise<string | undefined> {
  if (!isAbsolute(source)) return undefined;
  const gitFolder = existsSync(join(source, '.git')) ? join(source, '.git') : source;
  const commit = (await readFile(join(gitFolder, ref), 'utf8').catch(() => '')).trimEnd();
  return WHOLE_ID.test(commit) ? commit : undefined;
}
