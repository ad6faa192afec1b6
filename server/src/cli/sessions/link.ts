import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dataFolder } from '../../infra/config/paths.js';
import { readServerFile } from '../../infra/config/server-file.js';
import { writeWhole } from '../../infra/config/write-whole.js';
import { sessionsFolderIn } from '../../infra/sessions/places.js';
import { clip, messageOf } from '../../protocol/text.js';
import { noAnswer, noServer } from '../client.js';
import { postJson } from '../http.js';
import { Failure } from '../output.js';

/** Where this machine reports its sessions. */
export interface Link {
  /** Null for the server in the same data folder, whose port may differ at each start. */
  url: string | null;
  /** A session key, which can report sessions and do nothing else. */
  key: string;
  machine: string;
}

const linkFile = () => join(sessionsFolderIn(dataFolder()), 'link.json');

export function readLink(): Link | undefined {
  if (!existsSync(linkFile())) return undefined;
  try {
    return JSON.parse(readFileSync(linkFile(), 'utf8')) as Link;
  } catch (error) {
    throw new Failure('invalid', `Cannot read ${linkFile()} (${messageOf(error)}). Delete it, and link again.`);
  }
}

export function writeLink(link: Link): void {
  mkdirSync(dirname(linkFile()), { recursive: true, mode: 0o700 });
  writeWhole(linkFile(), JSON.stringify(link));
}

export const removeLink = () => rmSync(linkFile(), { force: true });

/** Undefined while the server in the data folder is not running. */
export const addressOf = ({ url }: Link) => url ?? readServerFile(dataFolder())?.url;

/** It fails as `unauthenticated` if the key is no longer good. */
export async function postToLink(link: Link, path: string, value: object, timeoutMs = 30_000): Promise<void> {
  const url = addressOf(link);
  if (!url) throw noServer();
  const { status, body } = await postJson(new URL(path, url), link.key, value, AbortSignal.timeout(timeoutMs)).catch(
    (error: unknown) => {
      throw noAnswer(url, messageOf(error));
    },
  );
  // A proxy's sign-in page is a 200 too.
  if (status === 200 && body === '{"ok":true}') return;
  if (status === 401)
    throw new Failure('unauthenticated', `${url} refuses this machine's session key. Run: sluice hooks install`);
  throw new Failure('failed', `${url} answered ${status}: ${clip(body, 300)}`);
}
