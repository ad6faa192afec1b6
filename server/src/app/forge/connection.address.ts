import { FORGE_KINDS, type ForgeAddress, type ForgeKind } from '../../infra/forges/forge.js';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';

/** As in `git@example.com:team/shop.git`. */
const SCP_LIKE = /^(?:[^@/]+@)?([^:/]+):(?!\/\/)(.+)$/;

/** The hosts that take ssh on port 443. */
const SSH_HOST = /^(?:ssh\.(?=github\.com$)|altssh\.(?=gitlab\.com$))/;

const NAMES: Record<ForgeKind, RegExp> = {
  github: /(^|\.)github\.|\.ghe\.com$/,
  gitlab: /(^|\.)gitlab\./,
  gitea: /(^|\.)(gitea|forgejo|codeberg)\./,
};

/** The page of the repository at a git remote's address, with no credentials. Null for one on this machine. */
export function pageOf(remote: string): URL | null {
  const [, host, path] = SCP_LIKE.exec(remote) ?? [];
  const url = URL.parse(host ? `ssh://${host}/${path}` : remote);
  if (!url?.hostname || !/^(https?|ssh|git|git\+ssh):$/.test(url.protocol)) return null;
  const origin = url.protocol.startsWith('http') ? url.origin : `https://${url.hostname.replace(SSH_HOST, '')}`;
  return URL.parse(`${origin}/${segmentsOf(url.pathname).join('/')}`);
}

export const kindByName = (url: string) => FORGE_KINDS.find((kind) => NAMES[kind].test(URL.parse(url)?.hostname ?? ''));

/** Splits a repository's page in two. Only GitLab nests its groups, so on the others a longer path is the forge's own. */
export function split(page: URL, kind: ForgeKind | undefined, url?: string): Omit<ForgeAddress, 'kind'> {
  const segments = segmentsOf(page.pathname);
  const isUnderUrl = url !== undefined && page.href.startsWith(`${url}/`);
  const byKind = kind === 'gitlab' ? 0 : Math.max(0, segments.length - 2);
  const own = isUnderUrl ? segmentsOf(new URL(url).pathname).length : byKind;
  return { url: [page.origin, ...segments.slice(0, own)].join('/'), repository: segments.slice(own).join('/') };
}

export function readUrl(text: string): string | Refusal {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return invalid("The forge's URL must start with https://.");
  if (url.username || url.password || url.search || url.hash)
    return invalid("The forge's URL must have no name, password, query or fragment.");
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, '');
}

export function readRepository(text: string, kind: ForgeKind | undefined): string | Refusal {
  const segments = segmentsOf(text.trim());
  const isDeepEnough = kind === 'github' || kind === 'gitea' ? segments.length === 2 : segments.length >= 2;
  if (isDeepEnough && segments.every((name) => /^(?!\.+$)[\w.-]+(?<!\.git)$/.test(name))) return segments.join('/');
  return invalid(
    `"${clip(text.replace(/^([^/]*\/\/)?.*@/s, '$1'), 80)}" is not a repository's path on the forge, such as team/shop.`,
  );
}

const segmentsOf = (path: string) =>
  path
    .replace(/\.git\/*$/, '')
    .split('/')
    .filter(Boolean);
