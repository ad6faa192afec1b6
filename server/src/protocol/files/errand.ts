import { isWithin } from '../path-containment.js';
import { invalid, type Refusal } from '../refusal.js';
import { clip } from '../text.js';

export const FILE_LIMITS = { bytes: 2 * 2 ** 20, page: 20_000, path: 1000, depth: 100, deleted: 10_000 };

/** What a person asks of a worktree's files. A path is from the worktree's top, with `/` between its names. */
export type Errand =
  | { do: 'list'; path: string; skip: number; first: number }
  | { do: 'read'; path: string }
  | { do: 'save'; path: string; text: string; replaces: string }
  | { do: 'create'; path: string; isFolder: boolean; text: string }
  | { do: 'rename'; path: string; to: string }
  | { do: 'delete'; path: string };

export interface Entry {
  name: string;
  /** `other` is a pipe, a socket or a device. */
  kind: 'folder' | 'file' | 'link' | 'other';
}

export interface Listing {
  path: string;
  entries: Entry[];
  total: number;
}

export interface FileView {
  path: string;
  /** Only `text` can be edited. */
  kind: 'text' | 'binary' | 'too_large' | 'not_utf8' | 'link' | 'other';
  bytes: number;
  text: string | null;
  version: string | null;
  /** Why there is no text. */
  note: string | null;
}

export interface Changed {
  path: string;
  /** Of the file that was written, if one was. */
  version: string | null;
}

export type AnswerTo<E extends Errand> = E extends { do: 'list' }
  ? Listing
  : E extends { do: 'read' }
    ? FileView
    : Changed;

/** In every spelling that a file system may take for it. */
export const isGitName = (name: string) =>
  name.replace(/\p{Default_Ignorable_Code_Point}/gu, '').toLowerCase() === '.git';

const namesOf = (path: string) => path.split('/').filter((name) => name !== '' && name !== '.');

/** The path in its plain form, which is empty for the top. */
export function readPath(typed: string): string | Refusal {
  const refuse = (why: string) => invalid(`${JSON.stringify(clip(typed, 200))} ${why}.`);
  if (typed.length > FILE_LIMITS.path) return refuse(`is longer than ${FILE_LIMITS.path} characters`);
  if (typed.includes('\0') || !typed.isWellFormed()) return refuse('holds a character that no file name can');
  const names = namesOf(typed);
  if (typed.startsWith('/') || names.includes('..'))
    return refuse('is not a path in the worktree. Give one from its top, with no ".."');
  if (names.length > FILE_LIMITS.depth) return refuse(`is more than ${FILE_LIMITS.depth} folders deep`);
  return names.some(isGitName) ? refuse("is git's own, and is not offered") : names.join('/');
}

function readName(typed: string): string | Refusal {
  return readPath(typed) || invalid('Name a file or a folder in the worktree.');
}

function denyText(text: string): Refusal | undefined {
  if (text.includes('\0') || !text.isWellFormed()) return invalid('The text holds a NUL, or half of a surrogate pair.');
  return undefined;
}

/** The errand with its paths in their plain form, if it is one that may be tried. */
export function readErrand<E extends Errand>(asked: E): E | Refusal {
  const errand: Errand = asked;
  const path = errand.do === 'list' ? readPath(errand.path) : readName(errand.path);
  if (typeof path !== 'string') return path;
  if (errand.do === 'list' && (errand.skip < 0 || errand.first < 1 || errand.first > FILE_LIMITS.page))
    return invalid(`Skip 0 entries or more, and ask for 1 to ${FILE_LIMITS.page}.`);
  if (errand.do !== 'rename') return ('text' in errand ? denyText(errand.text) : undefined) ?? { ...asked, path };
  const to = readName(errand.to);
  if (typeof to !== 'string') return to;
  return isWithin({ path: to, folder: path })
    ? invalid('Give it another path, which is not inside it.')
    : { ...asked, path, to };
}

/** For the card's history, after the person's name. */
export function deedOf(errand: Errand): string {
  const path = clip(errand.path, 200);
  if (errand.do === 'rename') return `renamed ${path} to ${clip(errand.to, 200)}`;
  return `${errand.do}d ${path}`;
}
