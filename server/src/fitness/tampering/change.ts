import { memoize } from 'es-toolkit';
import type { ChangedFile } from '../../protocol/facts.js';

/** Comparing code takes some hundred times its size in memory, on the server's own thread. */
export const MAX_COMPARED_BYTES = 512 * 1024;
export const TOO_LARGE = `is over ${MAX_COMPARED_BYTES / 1024} KB, which is too large to be compared`;

/** The text of any file in a commit, or null if it is not there. A larger one than that is a NUL and its id. */
export type Read = (path: string) => Promise<string | null>;

export interface Change {
  files: ChangedFile[];
  /** At the merge base. */
  before: Read;
  /** At the card's commit. */
  after: Read;
}

export const isUnread = (text: string) => /^\0[\da-f]{40,64}$/.test(text);

export const isBinary = (text: string) => text.includes('\0') || text.includes('\uFFFD');

/** Reads each file once, without its BOM and with plain line endings. */
export const tidied = (read: Read): Read =>
  memoize(async (path: string) => (await read(path))?.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n') ?? null);

/** Both sides of a file. The side that it is absent from is empty, and costs no read. */
export async function versionsOf({ path, status }: ChangedFile, change: Change): Promise<[string, string]> {
  const [before, after] = await Promise.all([
    status === 'added' ? null : change.before(path),
    status === 'deleted' ? null : change.after(path),
  ]);
  return [before ?? '', after ?? ''];
}
