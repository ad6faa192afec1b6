import { access, constants, lstat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { partition, uniq } from 'es-toolkit';
import { digest, list } from '../../protocol/text.js';
import { entriesIn } from './output.js';
import { parseStatus, STATUS_ARGS } from './status.js';
import type { Worktree } from './worktree.js';

/** What one checkpoint may hold beyond its commit. */
const MAX_FILES = 10_000;
const MAX_MEGABYTES = 100;

const EVERY_FILE = ['--no-optional-locks', ...STATUS_ARGS, '--untracked-files=all', '--ignore-submodules=none'];

/** A changed path whose mode in the worktree is zero, which is to say that no file is there. */
const DELETION = /^1 \S+ \S+ \d+ \d+ 0{6} \S+ \S+ (.*)$/s;
const SUBMODULE = /^1 \S+ S\S+ \d+ \d+ 160000 \S+ \S+ (.*)$/s;

/** How a worktree differs from its HEAD. */
export interface Survey {
  /** Null if the branch that HEAD names is gone. */
  head: string | null;
  /** Null while HEAD is detached. */
  branch: string | null;
  uncommitted: string[];
  edited: string[];
  written: string[];
  deleted: string[];
  /** A phrase for each kind of thing that a checkpoint cannot hold. */
  omitted: string[];
  /** It changes when any of this does, or the content of a file. */
  fingerprint: string;
}

/** The phrase for paths that a checkpoint cannot hold, if there are any. */
export const gap = (paths: string[], why: string) => (paths.length > 0 ? [`${list(paths, 3)} (${why})`] : []);

/** One git command, which takes no lock and does not enter ignored folders. */
export async function survey(worktree: Worktree): Promise<Survey> {
  const [output, copied] = await Promise.all([worktree.git(EVERY_FILE), worktree.copied()]);
  const status = parseStatus(output);
  // An agent can stage a copied `.env` by force, or undo its ignore rule.
  const isWork = (path: string) => !copied.some((one) => `${path}/`.startsWith(posix.join(one, '/')));
  const matching = (kind: RegExp) => entriesIn(output).flatMap((entry) => kind.exec(entry)?.[1] ?? []);

  const uncommitted = uniq(status.uncommitted).filter(isWork);
  const [deleted, submodules, untracked] = [matching(DELETION), matching(SUBMODULE), new Set(matching(/^\? (.*)$/s))];
  const noFile = new Set([...deleted.filter((path) => !untracked.has(path)), ...submodules]);
  // Git lists a folder, and not its files, only if that is a repository of its own.
  const [nested, others] = partition(uncommitted, (path) => path.endsWith('/'));
  const [nameless, named] = partition(others, (path) => path.includes('\uFFFD'));
  const paths = named.filter((path) => !noFile.has(path));
  const files = await Promise.all(paths.slice(0, MAX_FILES).map((path) => measure(worktree.path, path)));

  let room = MAX_MEGABYTES * 1024 * 1024;
  const [readable, locked] = partition(files, ({ isReadable }) => isReadable);
  const smallestFirst = readable.toSorted((one, other) => one.size - other.size);
  const [fitting, large] = partition(smallestFirst, ({ size }) => (room -= size) >= 0);
  const omissions = {
    'a repository of its own': nested,
    'a submodule with changes': submodules,
    'a name that is not UTF-8': nameless,
    'not readable': locked.map(({ path }) => path),
    [`past the limit of ${MAX_FILES} files`]: paths.slice(MAX_FILES),
    [`past the limit of ${MAX_MEGABYTES} MB`]: large.map(({ path }) => path).reverse(),
  };
  return {
    head: status.commit === '(initial)' ? null : status.commit,
    branch: status.branch,
    uncommitted,
    edited: status.edited.filter(isWork),
    written: fitting.map(({ path }) => path),
    deleted: deleted.filter(isWork),
    omitted: Object.entries(omissions).flatMap(([why, left]) => gap(left, why)),
    fingerprint: digest([output, worktree.isMerging, ...files.map(({ version }) => version)].join()),
  };
}

/** A file may be gone by now, or be one side of a conflict that deleted it. */
async function measure(root: string, path: string) {
  const file = join(root, path);
  const about = await lstat(file, { bigint: true }).catch(() => null);
  const isReadable =
    !about?.isFile() ||
    (await access(file, constants.R_OK).then(
      () => true,
      () => false,
    ));
  const version = about && `${about.ino} ${about.size} ${about.ctimeNs}`;
  return { path, size: Number(about?.size ?? 0), isReadable, version };
}
