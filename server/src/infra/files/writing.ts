import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { FILE_LIMITS, isGitName, type Changed } from '../../protocol/files/errand.js';
import { toStore } from '../../protocol/files/text-form.js';
import { conflict, invalid, type Refusal } from '../../protocol/refusal.js';
import type { Folder } from './folder.js';
import { contentOf, TOO_LARGE, versionOf, whyNoText } from './reading.js';

const MAKING = { makes: true };

const denySize = (bytes: Buffer) => (bytes.length > FILE_LIMITS.bytes ? invalid(`The text ${TOO_LARGE}.`) : undefined);

/** The new text takes the old one's place by a rename, so a crash leaves one of the two whole, and a hard link's other names keep theirs. */
export const save = (top: Folder, path: string, text: string, replaces: string): Changed | Refusal =>
  top.beside(path, (folder, name) => {
    const overtaken = conflict(`${path} has changed since you opened it, so nothing was saved.`);
    const old = folder.look(name) && contentOf(folder.at(name));
    if (!old || whyNoText(old.bytes) || versionOf(old.bytes) !== replaces) return overtaken;
    const bytes = Buffer.from(toStore(text, old.bytes.toString()));
    const refusal = denySize(bytes);
    if (refusal) return refusal;

    const draft = folder.at(`.sluice-${randomUUID()}`);
    const descriptor = fs.openSync(draft, 'wx', 0o600);
    try {
      fs.writeFileSync(descriptor, bytes);
      fs.fchmodSync(descriptor, Number(old.about.mode) & 0o7777);
      fs.fsyncSync(descriptor);
      // Reaching the disk is slow enough for an agent to have written meanwhile.
      const now = folder.look(name);
      if (now?.ino !== old.about.ino || now.ctimeNs !== old.about.ctimeNs || now.size !== old.about.size)
        return overtaken;
      fs.renameSync(draft, folder.at(name));
      return { path, version: versionOf(bytes) };
    } finally {
      fs.closeSync(descriptor);
      if (fs.existsSync(draft)) fs.unlinkSync(draft);
    }
  });

export function create(top: Folder, path: string, isFolder: boolean, text: string): Changed | Refusal {
  const bytes = Buffer.from(text);
  const make = (folder: Folder, name: string) => {
    if (isFolder) fs.mkdirSync(folder.at(name));
    else fs.writeFileSync(folder.at(name), bytes, { flag: 'wx' });
    return { path, version: isFolder ? null : versionOf(bytes) };
  };
  return denySize(bytes) ?? top.beside(path, make, MAKING);
}

export const rename = (top: Folder, path: string, to: string): Changed | Refusal =>
  top.beside(path, (source, name) => {
    const { ino } = fs.lstatSync(source.at(name), { bigint: true });
    const move = (target: Folder, newName: string) => {
      const there = target.look(newName);
      // Where letter case does not count, a file is in its own way.
      const isItself = there?.ino === ino && to.toLowerCase() === path.toLowerCase();
      if (there && !isItself) return conflict(`${to} exists already.`);
      fs.renameSync(source.at(name), target.at(newName));
      return { path: to, version: null };
    };
    return top.beside(to, move, MAKING);
  });

/** Node's own `rm` goes by paths, and would follow a link that took a folder's place. */
export const remove = (top: Folder, path: string): Changed | Refusal =>
  top.beside(path, (folder, name) => {
    const why = whyKept(folder, name, 0, { left: FILE_LIMITS.deleted });
    if (why) return conflict(`${path} holds ${why}, so nothing was deleted. Use a terminal.`);
    erase(folder, name);
    return { path, version: null };
  });

function whyKept(folder: Folder, name: string, depth: number, room: { left: number }): string | undefined {
  if (isGitName(name)) return 'a git repository';
  if (room.left-- < 0) return `more than ${FILE_LIMITS.deleted.toLocaleString('en')} entries`;
  if (depth > FILE_LIMITS.depth) return `folders more than ${FILE_LIMITS.depth} deep`;
  const found = folder.look(name);
  if (!found && depth > 0 && name.includes('\uFFFD')) return 'a name that is not in UTF-8';
  if (!found?.isDirectory()) return undefined;
  return folder.within([name], (inner) => {
    for (const entry of inner.entries()) {
      const why = whyKept(inner, entry.name, depth + 1, room);
      if (why) return why;
    }
    return undefined;
  });
}

function erase(folder: Folder, name: string): void {
  if (!folder.look(name)?.isDirectory()) {
    fs.unlinkSync(folder.at(name));
    return;
  }
  folder.within([name], (inner) => {
    for (const entry of inner.entries()) erase(inner, entry.name);
  });
  fs.rmdirSync(folder.at(name));
}
