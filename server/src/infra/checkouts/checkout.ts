import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CHECK_ENVIRONMENT } from '../../fitness/config.js';
import type { Place } from '../../fitness/commands/shell.js';
import type { Executor } from '../executors/executor.js';
import type { Confine } from '../executors/executors.js';
import { executedGit, executedGitSteps } from '../git/executed-git.js';
import { rootedRule, WITHOUT_LFS } from '../git/git.js';
import type { Mirror } from '../git/mirror.js';
import { entriesIn } from '../git/output.js';
import type { Submodules } from '../git/submodules.js';
import { settled } from '../settled.js';

export interface CheckoutTools {
  mirror: Mirror;
  submodules: Submodules;
  confine: Confine;
}

/** Which files a checkout is to hold. */
export interface Scene {
  commit: string;
  /** What the base branch's name stands for there. */
  base: string;
  /** Files to take from another commit instead, or to delete if that one lacks them. */
  overlay?: { from: string; paths: string[] };
}

/**
 * A folder that is made to hold exactly a commit's files, again and again. The commands that run there may write
 * anywhere in it, so the git folder that says what is clean lies outside it, and they get a copy to play with.
 */
export class Checkout {
  readonly root: string;
  private readonly gitFolder: string;
  /** The commit that the index holds, if it holds nothing else. */
  private at?: string;

  private constructor(
    readonly folder: string,
    private readonly tools: CheckoutTools,
  ) {
    this.root = join(folder, 'files');
    this.gitFolder = join(folder, 'git');
  }

  static async create(parent: string, tools: CheckoutTools): Promise<Checkout> {
    const { mirror, confine } = tools;
    await mkdir(parent, { recursive: true });
    const checkout = new Checkout(await mkdtemp(join(parent, 'check-')), tools);
    const { folder, root, gitFolder } = checkout;
    const args = [
      'clone',
      '--shared',
      '--no-checkout',
      '--template=',
      ...WITHOUT_LFS,
      `--separate-git-dir=${gitFolder}`,
    ];
    const env = { GIT_DEFAULT_REF_FORMAT: 'files' };
    // Nothing but Sluice has written here yet, so this command may see the whole mirror.
    const executor = confine({ writable: [folder], readable: [mirror.path] });
    await executor.read({ command: 'git', args: [...args, '--', mirror.path, root], cwd: folder, env });
    return checkout;
  }

  /** Where the repository's own commands run. */
  place(secrets: NodeJS.ProcessEnv): Place {
    return this.tools
      .confine({ writable: [this.root], for: 'check' })
      .place(this.root, { ...secrets, ...CHECK_ENVIRONMENT });
  }

  /** For Sluice's own commands, which also reach the folder around the files. */
  upkeep(): Executor {
    return this.tools.confine({ writable: [this.folder] });
  }

  /** Makes it hold the scene's files, and nothing else but the untracked paths in `keep`. */
  async reset({ commit, base, overlay }: Scene, keep: readonly string[]): Promise<void> {
    const { mirror, submodules } = this.tools;
    const copy = join(this.root, '.git');
    const kept = keep.map((path) => `--exclude=${rootedRule(path)}`);
    const checkOut = ['-c', 'core.logAllRefUpdates=false', 'checkout', '--force', '--detach', commit];
    const clean = ['clean', '-ffdx', ...kept];
    // While the index stays as it is, cleaning need not wait for the files to be put back.
    const isThere = this.at === commit && !overlay;
    this.at = overlay ? undefined : commit;

    await mirror.lendObjectsTo(this.gitFolder);
    const commands = [checkOut, ...(overlay ? [await this.laying(overlay)] : []), clean];
    const steps = isThere ? [commands] : commands.map((command) => [command]);
    await settled(
      executedGitSteps(this.upkeep(), this.root, steps, this.gitVariables()),
      rm(copy, { recursive: true, force: true }),
    );
    this.copyGitFolder(copy, base);
    await submodules.fill(this.root, base, { afresh: true });
  }

  /** What has happened since the last reset. `written` has ignored files too, and a whole new folder as one path. */
  async changes(): Promise<{ written: string[]; edited: string[] }> {
    const list = async (...which: string[]) =>
      entriesIn(await executedGit(this.upkeep(), this.root, ['ls-files', '-z', ...which], this.gitVariables())).map(
        (path) => path.replace(/\/$/, ''),
      );
    return { written: await list('--others', '--directory'), edited: await list('--modified') };
  }

  /** The git command that lays the files over the checkout. */
  private async laying({ from, paths }: NonNullable<Scene['overlay']>): Promise<string[]> {
    const list = join(this.folder, 'overlay');
    await writeFile(list, paths.join('\0'));
    const listed = [`--pathspec-from-file=${list}`, '--pathspec-file-nul'];
    return ['--literal-pathspecs', 'restore', `--source=${from}`, '--staged', '--worktree', ...listed];
  }

  /** A dozen small files, for which a trip to the thread pool each would take longer than the copying. */
  private copyGitFolder(copy: string, base: string): void {
    cpSync(this.gitFolder, copy, { recursive: true });
    for (const kind of ['heads', 'remotes/origin']) {
      const ref = join(copy, 'refs', kind, this.tools.mirror.baseBranch);
      mkdirSync(dirname(ref), { recursive: true });
      writeFileSync(ref, `${base}\n`);
    }
  }

  private gitVariables(): NodeJS.ProcessEnv {
    return { GIT_DIR: this.gitFolder, GIT_WORK_TREE: this.root };
  }
}
