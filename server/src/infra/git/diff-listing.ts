import { isUtf8 } from 'node:buffer';

/** One end of a file's change. For a submodule, `id` is a commit of another repository. */
export interface Version {
  mode: string;
  id: string;
}

export interface FileChange {
  path: string;
  /** Where it was before, if it was renamed. */
  oldPath: string | null;
  old: Version | null;
  new: Version | null;
  binary: boolean;
  added: number;
  deleted: number;
}

export const SUBMODULE = '160000';

const RAW = /^:(\d+) (\d+) (\w+) (\w+) ([A-Z])/;

const versionOf = (mode: string, id: string) => (mode === '000000' ? null : { mode, id });

/** No two names may decode to one, or either file could hide behind the other. So what looks like an escape is escaped. */
function nameOf(raw: string): string {
  const field = raw.replace(/\\(?=x[\da-f]{2})/g, '\\x5c');
  const bytes = Buffer.from(field, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : field.replace(/[\x80-\xff]/g, (byte) => `\\x${hexOf(byte)}`);
}

const hexOf = (byte: string) => byte.charCodeAt(0).toString(16);

/** Reads `diff-tree -z --raw --numstat`, which lists every file's versions, and then their counts in the same order. */
export function parseListing(output: Buffer): FileChange[] {
  const fields = output.toString('latin1').split('\0');
  let at = 0;
  const next = () => fields[at++] ?? '';

  const files = [];
  while (fields[at]?.startsWith(':')) {
    const [, oldMode = '', newMode = '', oldId = '', newId = '', status] = RAW.exec(next()) ?? [];
    const oldPath = status === 'R' ? nameOf(next()) : null;
    files.push({ oldPath, path: nameOf(next()), old: versionOf(oldMode, oldId), new: versionOf(newMode, newId) });
  }
  return files.map((file) => {
    const [added, deleted] = next().split('\t');
    if (file.oldPath !== null) at += 2;
    return { ...file, binary: added === '-', added: Number(added) || 0, deleted: Number(deleted) || 0 };
  });
}
