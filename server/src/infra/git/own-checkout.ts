import { existsSync } from 'node:fs';
import { lstat, readFile, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { uniq } from 'es-toolkit';
import type { Combination } from '../../protocol/delivery.js';
import type { ChangedFile } from '../../protocol/facts.js';
import { isWithin } from '../../protocol/path-containment.js';
import { list } from '../../protocol/text.js';
import { git } from './git.js';
import { entriesIn } from './output.js';

/** The files by which git knows that something is half done. The first kind also holds the name of its branch. */
const DETACHING = { 'rebase-merge/head-name': 'rebase', 'rebase-apply/head-name': 'rebase', BISECT_START: 'bisect' };
const UNFINISHED = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-apply': '`git am`',
};

/** What git is to do about a checkout of the branch that is pushed to, as its `receive.denyCurrentBranch`. */
type CheckoutRule = 'refuse' | 'updateInstead' | 'ignore';

/** `path` is where the branch is checked out, if it is. */
interface Clearance {
  rule: CheckoutRule;
  path?: string;
}

export type CheckoutState = Clearance | { inTheWay: string };

/** A git that is at work holds the index for a moment only. */
const LOCK_PATIENCE_MS = 2000;

const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

/** The folder of a repository on this machine. */
export function folderOf(source: string): string | undefined {
  const path = source.startsWith('file://') ? unescape(source.slice('file://'.length)) : source;
  return isAbsolute(path) ? path : undefined;
}

/** Whether a branch of a person's repository can be moved to these files without touching anything of theirs. */
export async function surveyCheckouts(
  repository: string,
  branch: string,
  coming: { tree: string; files: ChangedFile[] },
): Promise<CheckoutState> {
  const worktrees = await worktreesOf(repository);
  for (const { path } of worktrees.filter(({ ref }) => ref === undefined)) {
    const deed = await detachedFrom(branch, path);
    if (deed) return { inTheWay: `A ${deed} of ${branch} is half done in ${path}. Finish or abort it.` };
  }
  const [path, other] = worktrees.filter(({ ref }) => ref === `refs/heads/${branch}`).map((one) => one.path);
  if (path === undefined) return { rule: 'refuse' };
  if (other) return { inTheWay: `${branch} is checked out in both ${path} and ${other}. Leave it in one.` };
  if (!existsSync(path)) {
    return {
      inTheWay: `${branch} is checked out in ${path}, which is gone. Run \`git worktree prune\` in ${repository}.`,
    };
  }
  return survey(path, branch, coming);
}

async function worktreesOf(repository: string) {
  const records = (await git(repository, 'worktree', 'list', '--porcelain', '-z')).split('\0\0');
  return records.flatMap((record) => {
    const fields = record.split('\0');
    const field = (name: string) => fields.find((one) => one.startsWith(`${name} `))?.slice(name.length + 1);
    const path = field('worktree');
    return path === undefined || fields.includes('bare') ? [] : [{ path, ref: field('branch') }];
  });
}

const gitFolderOf = async (path: string) => (await git(path, 'rev-parse', '--absolute-git-dir')).trimEnd();

async function detachedFrom(branch: string, path: string): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const folder = await gitFolderOf(path);
  for (const [file, deed] of Object.entries(DETACHING)) {
    const name = existsSync(join(folder, file)) && (await readFile(join(folder, file), 'utf8')).trim();
    if (name === branch || name === `refs/heads/${branch}`) return deed;
  }
  return undefined;
}

async function survey(
  path: string,
  branch: string,
  coming: { tree: string; files: ChangedFile[] },
): Promise<CheckoutState> {
  // With no optional locks, looking never makes the person's own `git commit` fail.
  const status = ['--no-optional-locks', 'status', '--porcelain', '--branch', '-z', '--no-renames'];
  const [folder, listing] = await Promise.all([
    gitFolderOf(path),
    git(path, ...status, '--untracked-files=no', '--ignore-submodules=all'),
  ]);
  const [, deed] = Object.entries(UNFINISHED).find(([file]) => existsSync(join(folder, file))) ?? [];
  if (deed) return { inTheWay: `A ${deed} is half done in ${path}. Finish or abort it.` };

  const lock = join(folder, 'index.lock');
  if (Date.now() - ((await lstat(lock).catch(() => null))?.mtimeMs ?? Infinity) > LOCK_PATIENCE_MS)
    return { inTheWay: `${lock} is in the way. If no git is at work in ${path}, delete it.` };

  const edits = entriesIn(listing).slice(1);
  if (edits.length > 0) {
    // A push that was cut short may have written the files, and not moved the branch.
    if (edits.every((edit) => edit[1] === ' ') && (await hasStaged(path, coming.tree))) return { rule: 'ignore', path };
    const names = list(edits.map((edit) => edit.slice(3)));
    return { inTheWay: `${branch} is checked out in ${path}, with local edits to ${names}. Commit or stash them.` };
  }
  const strays = await overwritten(path, coming.files);
  if (strays.length === 0) return { rule: 'updateInstead', path };
  return { inTheWay: `The card would overwrite ${list(strays)} in ${path}, which git does not track. Move that away.` };
}

/** The command line that is to receive the push. */
export async function receiverFor({ rule, path }: Clearance): Promise<string[]> {
  const hooks = path !== undefined && (await hasHooksInTree(path)) ? NO_HOOKS : [];
  return ['git', '-c', `receive.denyCurrentBranch=${rule}`, ...hooks, 'receive-pack'];
}

/** Whether the checkout's hooks are among its files. They could then be the card's own code, run outside any sandbox. */
async function hasHooksInTree(checkout: string): Promise<boolean> {
  const said = await git(checkout, 'rev-parse', '--absolute-git-dir', '--git-path', 'hooks');
  const [gitFolder = '', named = ''] = said.split('\n');
  const path = resolve(checkout, named);
  const hooks = await realpath(path).catch(() => path);
  return isWithin({ path: hooks, folder: checkout }) && !isWithin({ path: hooks, folder: gitFolder });
}

/** Git writes the files before it moves the branch, and leaves them there if a commit has moved it first. */
export async function takeBackFiles(checkout: string, { onto, tree }: Omit<Combination, 'commit'>): Promise<void> {
  const head = (await git(checkout, 'rev-parse', 'HEAD')).trim();
  if (head === onto || !(await hasStaged(checkout, tree))) return;
  await git(checkout, ...NO_HOOKS, 'read-tree', '-u', '-m', tree, head);
}

async function hasStaged(path: string, tree: string): Promise<boolean> {
  const isKnown = (await git(path, 'rev-list', '--objects', '--filter=tree:0', '--ignore-missing', tree)) !== '';
  return isKnown && (await git(path, 'diff-index', '--cached', '--name-only', tree)) === '';
}

/** Git itself protects untracked files, but not those that it ignores, such as a person's `.env`. */
async function overwritten(root: string, files: ChangedFile[]): Promise<string[]> {
  const pathsWith = (wanted: ChangedFile['status']) =>
    files.filter(({ status }) => status === wanted).map(({ path }) => path);
  const added = pathsWith('added');
  // Where letter case makes no difference, a file that is renamed by it seems to be there already.
  const going = new Set(pathsWith('deleted').map((path) => path.toLowerCase()));
  const folders = new Set(added.flatMap(parentsOf));

  const isInTheWay = async (path: string) => {
    const about = await lstat(join(root, path)).catch(() => null);
    if (!about?.isDirectory()) return about !== null && !going.has(path.toLowerCase());
    return (
      !folders.has(path) &&
      (await git(root, 'ls-files', '--others', '--directory', '--no-empty-directory', '--', `:(literal)${path}`)) !== ''
    );
  };
  const candidates = uniq([...added, ...folders]);
  const verdicts = await Promise.all(candidates.map(isInTheWay));
  return candidates.filter((_, index) => verdicts[index]);
}

const parentsOf = (path: string): string[] => (path.includes('/') ? [dirname(path), ...parentsOf(dirname(path))] : []);
