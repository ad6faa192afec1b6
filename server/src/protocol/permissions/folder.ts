import { posix } from 'node:path';
import type { Touch, Word } from './act.js';

/** Where a shell is, as far as that can be told without running it. */
export interface Folder {
  path: string;
  known: Touch['known'];
}

export const doubted = (folder: Folder): Folder =>
  folder.known === 'exactly' ? { ...folder, known: 'guess' } : folder;

/** What a word names, from this folder. `link/..` is not where it seems to be, so `..` stays in. */
export function locate(from: Folder, { text, isExact }: Word): Folder {
  const isAbsolute = text.startsWith('/');
  if (!isAbsolute && from.known === 'folder') return from;
  const start = isExact ? text : text.slice(0, text.lastIndexOf('/') + 1);
  const path = isAbsolute ? start : `${from.path}/${start}`;
  return { path, known: !isExact ? 'folder' : isAbsolute ? 'exactly' : from.known };
}

/** Unlike the kernel, a shell's `cd` takes `..` off the path before it follows links. */
export function changeTo(from: Folder, word: Word): Folder {
  const { path, known } = locate(from, word);
  return { path: posix.resolve(path), known };
}

export function touch(kind: Touch['kind'], from: Folder, word: Word, isByName = false): Touch {
  const { path, known } = locate(from, word);
  return { kind, written: path, known, isRelative: !word.text.startsWith('/'), isByName };
}
