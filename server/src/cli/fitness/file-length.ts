import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { partition } from 'es-toolkit';
import { countLines, covers, describeOverBudget, FILE_BUDGETS } from '../../fitness/file-budgets.js';
import { isExcluded, overBudget, readFileBudgets, type FileBudgets } from '../../fitness/file-budgets.js';
import { list, oneLine } from '../../protocol/text.js';
import { output } from '../output.js';
import { Checkout } from './checkout.js';
import { findRoot, fromRoot, isFile, isFolder, readSettings } from './project.js';

const ENTRIX_FOLDERS = ['src', 'apps', 'crates', 'scripts', 'tests', 'e2e', 'tools'];

export interface FileLengthFlags {
  config?: string;
  base?: string;
  stagedOnly?: boolean;
  changedOnly?: boolean;
  overridesOnly?: boolean;
  strictLimit?: boolean;
}

export async function checkFileLengths(named: string[], flags: FileLengthFlags): Promise<void> {
  const root = findRoot();
  const checkout = new Checkout(root);
  const budgets = await readSettings(root, { named: flags.config, otherwise: FILE_BUDGETS }, readFileBudgets);
  // Before the first commit, or outside a repository, no file has an earlier length.
  const base = flags.base === undefined ? checkout.find('HEAD') : checkout.commit(flags.base);

  const chosen = chosenBy(checkout, budgets, named, flags);
  const files = [...new Set(chosen?.filter((path) => isFile(join(root, path))) ?? filesUnderRoots(root, budgets))]
    .filter((path) => covers(budgets, path))
    .filter((path) => !flags.overridesOnly || budgets.overrides.some((override) => override.path === path))
    .sort();

  const long = new Map<string, Buffer>();
  let violations = files.flatMap((path) => {
    const content = readFileSync(join(root, path));
    const over = overBudget(budgets, [{ path, lines: countLines(content) }]);
    if (over.length > 0) long.set(path, content);
    return over;
  });
  if (base && !flags.strictLimit && violations.length > 0) {
    const before = checkout.contentsAt(base, long);
    const withBase = violations
      .filter(({ path }) => before.get(path) !== long.get(path))
      .map((file) => ({ ...file, baseLines: countLines(before.get(file.path) ?? '') }));
    violations = overBudget(budgets, withBase);
  }

  // Metrics' patterns depend on the spelling of these two lines.
  const counts = [`file_budget_checked: ${files.length}`, `file_budget_violations: ${violations.length}`];
  const text = [...counts, ...violations.map((one) => oneLine(describeOverBudget(one)))].join('\n');
  output.result({ checked: files.length, violations }, text);
  if (budgets.roots.length === 0 || budgets.extensions.length === 0) {
    output.note('These budgets cover no file: they need both include_roots and extensions.');
  } else if (!budgets.roots.some((path) => existsSync(join(root, path)))) {
    output.note(`These budgets cover no file: ${root} has none of their include_roots, ${list(budgets.roots)}.`);
  }
  process.exitCode = violations.length > 0 ? 1 : 0;
}

/** Null if all files are meant. */
function chosenBy(checkout: Checkout, budgets: FileBudgets, named: string[], flags: FileLengthFlags): string[] | null {
  const { root } = checkout;
  if (named.length > 0) return named.map((path) => fromRoot(root, path));
  if (flags.stagedOnly) return inEntrixFolders(checkout.staged(), root, budgets);
  if (flags.changedOnly)
    return inEntrixFolders(checkout.changedSince(checkout.commit(flags.base ?? 'HEAD')), root, budgets);
  return null;
}

function filesUnderRoots(root: string, budgets: FileBudgets): string[] {
  const ifFile = (path: string) => (isFile(join(root, path)) ? [path] : []);
  const under = (folder: string): string[] =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder === '.' ? entry.name : `${folder}/${entry.name}`;
      if (entry.isFile()) return [path];
      if (!entry.isDirectory()) return ifFile(path);
      return entry.name === '.git' || isExcluded(budgets, `${path}/`) ? [] : under(path);
    });
  return budgets.roots.flatMap((path) => (isFolder(join(root, path)) ? under(path) : ifFile(path)));
}

/** Entrix asks git only about certain folders, if the project has any of them. Sluice does too, but says so. */
function inEntrixFolders(changed: string[], root: string, budgets: FileBudgets): string[] {
  const folders = ENTRIX_FOLDERS.filter((folder) => isFolder(join(root, folder)));
  if (folders.length === 0) return changed;
  const [seen, unseen] = partition(
    changed.filter((path) => covers(budgets, path)),
    (path) => folders.some((folder) => path.startsWith(`${folder}/`)),
  );
  if (unseen.length > 0) {
    const remedy = 'Name them as arguments, or leave this flag out.';
    output.note(`sluice: warning: not checked, being outside ${list(folders)}: ${list(unseen)}. ${remedy}`);
  }
  return seen;
}
