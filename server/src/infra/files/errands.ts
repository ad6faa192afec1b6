import { getSystemErrorMap } from 'node:util';
import type { Errand } from '../../protocol/files/errand.js';
import { conflict, invalid, notFound, unavailable, type Refusal } from '../../protocol/refusal.js';
import { Folder, LinkInTheWay } from './folder.js';
import { list, read } from './reading.js';
import { create, remove, rename, save } from './writing.js';

/** Does an errand that `readErrand` has passed. */
export function runErrand(worktree: string, errand: Errand): object {
  const top = new Folder(worktree);
  try {
    return dispatch(top, errand);
  } catch (error) {
    return refusalOf(error, errand.path || 'The worktree');
  } finally {
    top.close();
  }
}

function dispatch(top: Folder, errand: Errand): object {
  switch (errand.do) {
    case 'list':
      return list(top, errand.path, errand.skip, errand.first);
    case 'read':
      return read(top, errand.path);
    case 'save':
      return save(top, errand.path, errand.text, errand.replaces);
    case 'create':
      return create(top, errand.path, errand.isFolder, errand.text);
    case 'rename':
      return rename(top, errand.path, errand.to);
    case 'delete':
      return remove(top, errand.path);
  }
}

function refusalOf(error: unknown, path: string): Refusal {
  if (error instanceof LinkInTheWay) return invalid(`${error.message} is a symbolic link, and links are not followed.`);
  const [code, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  switch (code) {
    case undefined:
      throw error;
    case 'ENOENT':
      return notFound(`There is no ${path} in the worktree.`);
    case 'EEXIST':
      return conflict(`${path} exists already.`);
    case 'ENOTDIR':
    case 'ELOOP':
    case 'ENAMETOOLONG':
      return invalid(`${path}: ${words}.`);
    default:
      return unavailable(`${path}: ${words}.`);
  }
}
