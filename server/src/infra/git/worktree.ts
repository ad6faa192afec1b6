import { existsSync } from 'node:fs';
import { appendFile, chmod, lstat, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { chunk, difference } from 'es-toolkit';
import { entriesIn } from './output.js';
import type { Repository } from './repositories.js';
import { breakStaleLocks, isPlainlyUnder } from './stale-locks.js';
import { Trash } from './trash.js';

/** Few enough that long paths fit on one command line. */
const PATHS_A_COMMAND = 250;

const OWN_LOCKS = ['index', 'HEAD', 'ORIG_HEAD', 'AUTO_MERGE', 'MERGE_MSG', 'MERGE_RR', 'CHERRY_PICK_HEAD'];
const SHARED_LOCKS = ['packed-refs', 'config', 'shallow'];

/** Where git keeps a rebase, or a series of picks, that is under way. */
const SERIES = ['rebase-merge', 'rebase-apply', 'sequencer'];

/**
 * One card's worktree as a thing on disk: made, mended and removed in steps that a kill may cut anywhere. It is marked
 * as unfinished for as long as it is being made or removed, and then holds nothing that is not kept elsewhere.
 */
export class Worktree {
  readonly path: string;
  readonly branch: string;
  /** Its own folder in the work repository, with its HEAD and its index. */
  readonly gitFolder: string;
  private readonly root: string;
  private readonly mark: string;
  private readonly copiedList: string;
  private readonly trash: Trash;

  constructor(
    readonly repository: Repository,
    readonly cardId: string,
  ) {
    const { work } = repository;
    this.path = work.worktreeOf(cardId);
    this.branch = work.branchOf(cardId);
    this.gitFolder = join(work.path, 'worktrees', cardId);
    this.root = dirname(work.path);
    this.mark = join(this.root, 'unfinished', cardId);
    this.copiedList = join(this.root, 'copied', cardId);
    this.trash = new Trash(repository);
  }

  /** The cards that have a folder, complete or not. */
  static cardIdsIn({ work }: Repository): Promise<string[]> {
    return namesIn(work.worktreeOf(''));
  }

  get isComplete(): boolean {
    return existsSync(join(this.path, '.git')) && !existsSync(this.mark);
  }

  get isMerging(): boolean {
    return existsSync(join(this.gitFolder, 'MERGE_HEAD'));
  }

  get isInSeries(): boolean {
    return SERIES.some((name) => existsSync(join(this.gitFolder, name)));
  }

  async holdsNothing(): Promise<boolean> {
    return existsSync(this.mark) || (await namesIn(this.path)).length === 0;
  }

  git(args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    return this.repository.work.gitIn(this.cardId, args, env);
  }

  /** Runs a command as often as it takes to give it all of these paths. */
  async gitOnEach(args: string[], paths: string[], env?: NodeJS.ProcessEnv): Promise<void> {
    for (const some of chunk(paths, PATHS_A_COMMAND)) await this.git([...args, '--', ...some], env);
  }

  /** Whether the card's branch lacks commits of the base, and whether it has any of its own. */
  async compareWith(base: string): Promise<{ isBehind: boolean; isAhead: boolean }> {
    const counts = await this.git(['rev-list', '--left-right', '--count', `${base}...refs/heads/${this.branch}`, '--']);
    const [behind, ahead] = counts.split('\t').map(Number);
    return { isBehind: behind !== 0, isAhead: ahead !== 0 };
  }

  /** Undoes what a killed process left, and keeps every file. It runs no command unless something is wrong. */
  async mend(): Promise<void> {
    await this.breakLocks();
    const [hasLink, hasGitFolder] = [existsSync(join(this.path, '.git')), existsSync(join(this.gitFolder, 'HEAD'))];
    if (!(hasLink || hasGitFolder) || (await this.holdsNothing())) return;

    if (!hasGitFolder) await this.register();
    if (!hasLink) await this.link();
    if (!existsSync(join(this.gitFolder, 'index'))) await this.git(['read-tree', 'HEAD']);
    // Whatever took the link may have taken files too.
    const missing = hasLink ? [] : entriesIn(await this.git(['ls-files', '--deleted', '-z']));
    await this.gitOnEach(['checkout-index', '--force'], missing);
  }

  /** Checks out the card's branch at `start`. The folder itself stays, since an agent may be starting in it. */
  async make(start: string, furnish: () => Promise<void>): Promise<void> {
    const leftovers = existsSync(this.mark) ? await namesIn(this.path) : [];
    await write(this.mark, '');
    await Promise.all(leftovers.map((name) => this.trash.take(join(this.path, name))));
    await this.register();
    await this.link();
    await this.git(['reset', '--hard', '--quiet', start]);
    await furnish();
    await rm(this.mark);
  }

  /** The branch stays. */
  async remove(): Promise<void> {
    await write(this.mark, '');
    await this.trash.take(this.path);
    await this.unregister();
    await rm(this.copiedList, { force: true });
    await rm(this.mark);
  }

  /** Those of these paths that are folders. Git only warns when it cannot delete a file from a read-only one. */
  async makeWritable(paths: string[]): Promise<void> {
    for (const path of ['.', ...paths].map((one) => join(this.path, one))) {
      const about = await lstat(path).catch(() => null);
      if (about && !(about.mode & 0o200) && isPlainlyUnder(this.root, path)) await chmod(path, about.mode | 0o200);
    }
  }

  async quitSeries(): Promise<void> {
    if (!isPlainlyUnder(this.root, this.gitFolder)) return;
    await Promise.all(SERIES.map((name) => rm(join(this.gitFolder, name), { recursive: true, force: true })));
  }

  /** Copies in the ignored files that a person listed, and remembers them for longer than the list or an ignore rule. */
  async copyIn(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const unknown = difference(paths, await this.copied());
    await mkdir(dirname(this.copiedList), { recursive: true });
    await appendFile(this.copiedList, unknown.map((path) => `${path}\0`).join(''));
    await this.repository.local.copy(paths, this.path);
  }

  async copied(): Promise<string[]> {
    return existsSync(this.copiedList) ? entriesIn(await readFile(this.copiedList, 'utf8')) : [];
  }

  /**
   * Writes what `git worktree add` would, as gitrepository-layout(5) has it. Git's own command wants an empty folder,
   * and trips over the half-written entry of another that runs beside it. This entry appears whole, by a rename.
   */
  private async register(): Promise<void> {
    const draft = `${this.mark}.git`;
    const files = {
      HEAD: `ref: refs/heads/${this.branch}`,
      commondir: '../..',
      gitdir: join(this.path, '.git'),
      // A sandbox hides the other cards' worktrees, so `git worktree prune` would take them for gone.
      locked: 'Sluice looks after this worktree.',
    };
    await Promise.all(Object.entries(files).map(([name, text]) => write(join(draft, name), `${text}\n`)));
    await this.unregister();
    await rename(draft, this.gitFolder);
  }

  private async unregister(): Promise<void> {
    const list = dirname(this.gitFolder);
    await mkdir(list, { recursive: true });
    if (!isPlainlyUnder(this.root, list)) throw new Error(`${list} has been replaced by a link.`);
    await this.trash.take(this.gitFolder);
  }

  private async link(): Promise<void> {
    const draft = `${this.mark}.link`;
    await Promise.all([write(draft, `gitdir: ${this.gitFolder}\n`), mkdir(this.path, { recursive: true })]);
    await rename(draft, join(this.path, '.git'));
  }

  private async breakLocks(): Promise<void> {
    const { work, mirror } = this.repository;
    const locksIn = (folder: string, names: string[]) => names.map((name) => join(folder, `${name}.lock`));
    const shared = [...SHARED_LOCKS, `refs/heads/${mirror.baseBranch}`];
    const own = [...locksIn(this.gitFolder, OWN_LOCKS), ...locksIn(work.path, [`refs/heads/${this.branch}`])];
    await Promise.all([
      breakStaleLocks(this.root, own, [this.path, work.path]),
      breakStaleLocks(this.root, locksIn(work.path, shared), [this.root]),
      breakStaleLocks(this.root, locksIn(mirror.path, [...shared, work.seenRefOf(this.cardId)]), [mirror.path]),
    ]);
  }
}

const namesIn = async (folder: string) => (existsSync(folder) ? readdir(folder) : []);

async function write(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}
