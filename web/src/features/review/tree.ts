import { groupBy } from './group-by';
import type { ChangedFile } from './review.operations';

export interface Branch {
  /** A folder's ends in a slash. */
  path: string;
  name: string;
  depth: number;
  file?: ChangedFile;
}

/** The tree's rows, for files in git's order. Folders that hold only one folder share its row. */
export function branchesOf(files: ChangedFile[], closed: ReadonlySet<string>, parent = '', depth = 0): Branch[] {
  const groups = groupBy(files, ({ path }) => folderUnder(parent, path) ?? path);
  return [...groups].flatMap(([key, inside]) => {
    if (!key.endsWith('/')) return [{ path: key, name: key.slice(parent.length), depth, file: inside[0] }];
    const path = deepestShared(key, inside);
    const folder = { path, name: path.slice(parent.length, -1), depth };
    return closed.has(path) ? [folder] : [folder, ...branchesOf(inside, closed, path, depth + 1)];
  });
}

function folderUnder(parent: string, path: string): string | undefined {
  const slash = path.indexOf('/', parent.length);
  return slash < 0 ? undefined : path.slice(0, slash + 1);
}

function deepestShared(folder: string, files: ChangedFile[]): string {
  const deeper = folderUnder(folder, files[0]?.path ?? '');
  return deeper && files.every(({ path }) => path.startsWith(deeper)) ? deepestShared(deeper, files) : folder;
}
