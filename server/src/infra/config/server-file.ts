import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from './write-whole.js';

/** How the CLI finds the server that runs in a data folder, and proves that it is the owner's. */
export interface ServerFile {
  url: string;
  pid: number;
  token: string;
}

const pathIn = (home: string) => join(home, 'server.json');

export const writeServerFile = (home: string, content: ServerFile) => writeWhole(pathIn(home), JSON.stringify(content));

export const readServerFile = (home: string) =>
  existsSync(pathIn(home)) ? (JSON.parse(readFileSync(pathIn(home), 'utf8')) as ServerFile) : undefined;

/** One that another server has written since is left. */
export function removeServerFile(home: string): void {
  if (readServerFile(home)?.pid === process.pid) rmSync(pathIn(home), { force: true });
}
