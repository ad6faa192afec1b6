import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf } from '../../protocol/text.js';
import { Failure } from '../output.js';

/** Null if there is no such file. A link that leads nowhere is an error, since a write would replace it. */
export function readSettings(file: string): string | null {
  if (!lstatSync(file, { throwIfNoEntry: false })) return null;
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
}

/** Works out a change without making it, so that one bad file stops a command before it has touched any. */
export function planChange(file: string, change: (text: string | null) => string | null) {
  try {
    const before = readSettings(file);
    const after = change(before);
    if (after !== before && existsSync(file))
      for (const path of [file, dirname(realpathSync(file))]) accessSync(path, constants.W_OK);
    return { isChanged: after !== before, make: () => after !== before && write(file, after) };
  } catch (error) {
    throw new Failure('invalid', `Cannot change ${file}: ${messageOf(error)}. No file was changed.`);
  }
}

/** The library writes once and does not count the bytes, so on a full disk it would put half a file in place. */
export const replaceFile = (file: string, text: string) =>
  writeFileAtomic.sync(file, '', { tmpfileCreated: (draft) => writeFileSync(draft, text) });

function write(file: string, text: string | null): void {
  mkdirSync(dirname(file), { recursive: true });
  if (text === null) rmSync(file);
  else replaceFile(file, text);
}
