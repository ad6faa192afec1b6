import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chunk } from 'es-toolkit';
import type { Snapshot } from './checkpoint-commits.js';
import { gap } from './checkpoint-survey.js';
import { entriesIn } from './output.js';
import type { Worktree } from './worktree.js';

// Work that `git status` does not show, and so no checkpoint holds. It is looked for only before files are deleted.

/** An entry of `git ls-files -v` that is marked `--skip-worktree`, or in lower case, `--assume-unchanged`. */
const MARKED = /^[Sa-z] (.*)$/s;

/** Git does not say whether these have been edited. A sparse checkout also marks files, but those are not there. */
export async function overlookedFiles(worktree: Worktree): Promise<string[]> {
  const entries = entriesIn(await worktree.git(['ls-files', '-v', '-z']));
  const marked = entries.flatMap((entry) => MARKED.exec(entry)?.[1] ?? []);
  const present = marked.filter((path) => existsSync(join(worktree.path, path)));
  return gap(present, 'marked --assume-unchanged or --skip-worktree');
}

/** The repositories that the card's commits add or move. What those commits point at may exist nowhere but here. */
export async function committedRepositories(worktree: Worktree): Promise<string[]> {
  const base = await worktree.repository.mirror.lastBase();
  const options = ['--raw', '-z', '--no-renames', '--ignore-submodules=none'];
  const changes = chunk(entriesIn(await worktree.git(['diff', ...options, `${base}...HEAD`, '--'])), 2);
  const paths = changes.flatMap(([modes = '', path = '']) => (/^:\d+ 160000 /.test(modes) ? [path] : []));
  const present = paths.filter((path) => existsSync(join(worktree.path, path, '.git')));
  return gap(present, 'a submodule that the card moved');
}

/** The ignored files that stand where `wanted` has a file or needs a folder. Git writes over those without a word. */
export async function ignoredInTheWay(worktree: Worktree, wanted: Snapshot): Promise<string[]> {
  const paths = async (...args: string[]) => entriesIn(await worktree.git(args));
  const trees = [wanted.commit, wanted.files].map((one) => paths('ls-tree', '-r', '-z', '--name-only', one));
  const files = new Set((await Promise.all(trees)).flat());
  const folders = new Set([...files].flatMap(foldersAbove));
  const ignored = await paths('ls-files', '-z', '--others', '--ignored', '--exclude-standard');
  const isInTheWay = (path: string) => folders.has(path) || [path, ...foldersAbove(path)].some((one) => files.has(one));
  return gap(ignored.filter(isInTheWay), 'ignored, and in the way');
}

const foldersAbove = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
