import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { decodeSaved } from '../../../protocol/text.js';

const MOST_BYTES = 4 * 1024 * 1024;

/** From the top down, and itself last. */
export const ancestorsOf = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [...ancestorsOf(dirname(folder)), folder];

export const repositoryOf = (cwd: string) => ancestorsOf(cwd).findLast((folder) => existsSync(join(folder, '.git')));

/** Whether it is there once every link is followed. */
export async function isInside(folder: string, path: string): Promise<boolean> {
  return !/^\.\.(\/|$)/.test(relative(await realOf(folder), await realOf(path)));
}

/** One that does not exist yet is where its folder is. */
export const realOf = (path: string): Promise<string> =>
  realpath(path).catch(async () => join(await realOf(dirname(path)), basename(path)));

/** A pipe or a device might never end. */
export async function readBytes(path: string): Promise<Buffer> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error(`${path} is not a file. List a folder with glob.`);
  if (stats.size > MOST_BYTES) throw new Error(`${path} is over 4 MB. Use grep or the shell on it.`);
  return readFile(path);
}

export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  if (bytes.includes(0) || !isUtf8(bytes)) throw new Error(`${path} is not UTF-8 text. Use the shell on it.`);
  return bytes.toString();
}

/** A file that a person wrote for this agent, however their editor saved it. It is never written back. */
export async function readSaved(path: string): Promise<string> {
  return decodeSaved(await readBytes(path)).replace(/\r\n?/g, '\n');
}
