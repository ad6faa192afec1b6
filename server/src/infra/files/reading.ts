import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, readSync, type Dirent } from 'node:fs';
import { FILE_LIMITS, isGitName, type Entry, type FileView, type Listing } from '../../protocol/files/errand.js';
import { toEdit } from '../../protocol/files/text-form.js';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import type { Folder } from './folder.js';

/** A pipe that took the file's place after the look would otherwise wait for a writer. */
const TO_READ = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY;

export const TOO_LARGE = `is larger than the limit of ${FILE_LIMITS.bytes / 2 ** 20} MB`;

export const versionOf = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex').slice(0, 32);

function kindOf(entry: Dirent): Entry['kind'] {
  if (entry.isDirectory()) return 'folder';
  if (entry.isSymbolicLink()) return 'link';
  return entry.isFile() ? 'file' : 'other';
}

/** Folders first, and then by name in any letter case. It looks at no single file, and a collator would be too slow. */
export function list(top: Folder, path: string, skip: number, first: number): Listing {
  const all = top
    .within(path === '' ? [] : path.split('/'), (folder) => folder.entries())
    .filter(({ name }) => !isGitName(name))
    .map((entry) => ({ entry, key: `${entry.isDirectory() ? 0 : 1}${entry.name.toLowerCase()}\0${entry.name}` }))
    .sort((one, other) => (one.key < other.key ? -1 : 1));
  const page = all.slice(skip, skip + first);
  return { path, total: all.length, entries: page.map(({ entry }) => ({ name: entry.name, kind: kindOf(entry) })) };
}

/** An ordinary file's bytes, up to one past the limit, and what it was before they were read. */
export function contentOf(address: string) {
  if (!lstatSync(address).isFile()) return undefined;
  const descriptor = openSync(address, TO_READ);
  try {
    const about = fstatSync(descriptor, { bigint: true });
    if (!about.isFile()) return undefined;
    const room = Buffer.allocUnsafe(FILE_LIMITS.bytes + 1);
    let length = 0;
    for (let got = -1; got !== 0; length += got) got = readSync(descriptor, room, length, room.length - length, length);
    return { about, bytes: room.subarray(0, length) };
  } finally {
    closeSync(descriptor);
  }
}

export function whyNoText(bytes: Buffer): [FileView['kind'], string] | undefined {
  if (bytes.length > FILE_LIMITS.bytes) return ['too_large', TOO_LARGE];
  if (bytes.includes(0)) return ['binary', 'is binary, or in UTF-16'];
  return isUtf8(bytes) ? undefined : ['not_utf8', 'is not in UTF-8'];
}

export const read = (top: Folder, path: string): FileView | Refusal =>
  top.beside(path, (folder, name) => {
    const without = (kind: FileView['kind'], why: string, bytes = 0) =>
      ({ path, kind, bytes, text: null, version: null, note: `${path} ${why}.` }) satisfies FileView;
    const found = folder.look(name);
    if (found?.isDirectory()) return invalid(`${path} is a folder.`);
    if (found?.isSymbolicLink())
      return without('link', `is a symbolic link to ${readlinkSync(folder.at(name))}, and links are not followed`);

    const content = contentOf(folder.at(name));
    if (!content) return without('other', 'is not an ordinary file');
    const { about, bytes } = content;
    const why = whyNoText(bytes);
    if (why) return without(...why, Number(about.size));
    const text = toEdit(bytes.toString());
    return { path, kind: 'text', bytes: bytes.length, text, version: versionOf(bytes), note: null };
  });
