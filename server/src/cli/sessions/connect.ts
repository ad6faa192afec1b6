import { hostname } from 'node:os';
import { dataFolder, setting } from '../../infra/config/paths.js';
import { readServerFile } from '../../infra/config/server-file.js';
import { SESSION_ROOM } from '../../protocol/sessions/session.js';
import { mutate, REFUSAL } from '../client.js';
import { Failure, output } from '../output.js';
import { postToLink, readLink, removeLink, writeLink, type Link } from './link.js';

const PATIENCE_MS = 5000;

const CREATE_KEY = `mutation ($machine: String!) {
  result: createSessionKey(machine: $machine) { ... on NewSessionKey { secret } ${REFUSAL} }
}`;

/** Why the link does not work now, if it does not. */
export const faultOf = (link: Link) => attempt(link, '/api/sessions', { machine: link.machine, sessions: [] });

/** Links this machine to the server that the CLI is pointed at. A link that will do is kept. */
export async function ensureLink(patienceMs = PATIENCE_MS): Promise<Link> {
  const [old, token] = [readLink(), setting('TOKEN')?.trim()];
  const url = setting('URL') || !old ? namedServer() : old.url;
  const machine = hostname().slice(0, SESSION_ROOM.machine);
  const given = token?.startsWith('sluice_hook_') ? token : undefined;

  if (old && old.url === url && old.key === (given ?? old.key)) {
    const fault = await faultOf(old);
    if (fault?.code !== 'unauthenticated') return old;
    if (url && !setting('URL')) throw keyRefused(url);
  }
  if (given) {
    const fault = await faultOf({ url, key: given, machine });
    if (fault) throw fault.code === 'unauthenticated' ? keyRefused(url ?? 'The server') : fault;
  }
  const key =
    given ?? (await mutate<{ secret: string }>(CREATE_KEY, { machine }, AbortSignal.timeout(patienceMs))).secret;
  const link = { url, key, machine };
  writeLink(link);
  if (old && old.key !== key) await revoke(old);
  return link;
}

/** Returns whether its key is now revoked. */
export async function dropLink(): Promise<boolean> {
  const link = readLink();
  const isRevoked = link !== undefined && (await revoke(link));
  removeLink();
  return isRevoked;
}

const keyRefused = (server: string) =>
  new Failure(
    'unauthenticated',
    `${server} refuses this session key. For a new one, choose "Connect a machine" on its Sessions page.`,
  );

function namedServer(): Link['url'] {
  const url = setting('URL')?.trim().replace(/\/$/, '');
  if (url === undefined || url.replace('//localhost:', '//127.0.0.1:') === readServerFile(dataFolder())?.url)
    return null;
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  throw new Failure('invalid', `SLUICE_URL must be an address such as https://sluice.example.com, and is ${url}`);
}

async function revoke(link: Link): Promise<boolean> {
  const fault = await attempt(link, '/api/sessions/revoke-key', {});
  if (!fault || fault.code === 'unauthenticated') return true;
  output.note(`${fault.message}\nSo the old key of ${link.machine} is not revoked. Revoke it on the Sessions page.`);
  return false;
}

async function attempt(link: Link, path: string, value: object): Promise<Failure | undefined> {
  try {
    await postToLink(link, path, value, PATIENCE_MS);
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
