import { attemptAsync } from 'es-toolkit';
import { isLoopback } from '../../infra/config/network.js';
import { FORGE_KINDS, type ForgeAddress, type ForgeKind } from '../../infra/forges/forge.js';
import { gitWithin } from '../../infra/git/git.js';
import { folderOf } from '../../infra/git/own-checkout.js';
import { forbidden, invalid, Refusal } from '../../protocol/refusal.js';
import { kindByName, pageOf, readRepository, readUrl, split } from './connection.address.js';

const LIMIT_MS = 5000;

export interface Whereabouts extends Partial<ForgeAddress> {
  /** Agrees that the credential crosses the network unencrypted. */
  allowHttp?: boolean;
}

interface Known {
  /** The page of the board's own repository. */
  page: URL | null;
  present?: ForgeAddress;
  /** The server calls the address, and takes the board's code from it, so only its own admins may choose one. */
  mayChoose: boolean;
}

/** The page of a board's repository: that of its URL, or of the `origin` of one on this machine. */
export async function pageOfRepository(repo: string): Promise<URL | null> {
  const folder = folderOf(repo);
  if (folder === undefined) return pageOf(repo);
  const [, origin] = await attemptAsync(() => gitWithin(LIMIT_MS, folder, 'remote', 'get-url', 'origin'));
  return origin ? pageOf(origin.trim()) : null;
}

/** Completes what an admin gave from the present connection, or else from the board's repository. */
export async function locate(given: Whereabouts, known: Known): Promise<ForgeAddress | Refusal> {
  const rough = placeOf(given, known, given.kind);
  if (rough instanceof Refusal) return rough;
  const kept = known.present?.url === rough.url ? known.present.kind : undefined;
  const kind = given.kind ?? kept ?? kindByName(rough.url) ?? (await kindByAsking(rough.url));
  if (!kind)
    return invalid(`Cannot tell what runs at ${rough.url}. Check it, or name its kind: ${FORGE_KINDS.join(', ')}.`);
  const place = placeOf(given, known, kind);
  return place instanceof Refusal ? place : { kind, ...place };
}

function placeOf(given: Whereabouts, { page, present, mayChoose }: Known, kind: ForgeKind | undefined) {
  const chosen = given.url === undefined ? undefined : readUrl(given.url);
  if (chosen instanceof Refusal) return chosen;
  const own = page && split(page, kind, chosen);
  const [url, path] = [chosen ?? (present ?? own)?.url, given.repository ?? (present ?? own)?.repository];
  if (url === undefined || path === undefined)
    return invalid(
      "The board's repository has no origin on a forge. Give the forge's URL, and the repository's path there.",
    );
  const repository = readRepository(path, kind);
  if (repository instanceof Refusal) return repository;

  if (!mayChoose && ![present, own].some((one) => one?.url === url && one.repository === repository))
    return forbidden(
      "Only an admin of the whole server may connect a board to another repository than the board's own.",
    );
  if (url.startsWith('http:') && !isLoopback(url) && !given.allowHttp && url !== present?.url)
    return invalid(
      `${url} is plain http, so the credential would cross the network unencrypted. Use https, or allow http.`,
    );
  return { url, repository };
}

/** Asks with no credential. */
async function kindByAsking(url: string): Promise<ForgeKind | undefined> {
  const { origin } = new URL(url);
  const ask = async (address: string) => {
    const options = { redirect: 'manual', signal: AbortSignal.timeout(LIMIT_MS) } as const;
    const response = await fetch(address, options).catch(() => null);
    await response?.body?.cancel();
    return response;
  };
  const [github, gitlab, gitea] = await Promise.all(
    [`${origin}/api/v3/meta`, `${origin}/api/v4/version`, `${url}/api/v1/version`].map(ask),
  );
  if (github?.headers.has('x-github-enterprise-version')) return 'github';
  if (gitlab?.headers.has('x-gitlab-meta')) return 'gitlab';
  // One that shows nothing to strangers answers 403.
  const isGitea = [200, 403].includes(gitea?.status ?? 0) && gitea?.headers.get('content-type')?.includes('json');
  return isGitea ? 'gitea' : undefined;
}
