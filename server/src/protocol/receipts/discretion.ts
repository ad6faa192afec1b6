import { escapeRegExp } from 'es-toolkit';
import type { Mask } from '../secrets.js';

// A receipt is handed to people outside the team, and cannot be changed afterwards.

/** Where others find the repository. Null for one on the server's own machine. */
export function publicAddressOf(repo: string): string | null {
  if (!repo.includes('://')) return /^(?:[^/]*@)?([^/:@]+:.+)$/.exec(repo)?.[1] ?? null;
  const url = URL.canParse(repo) ? new URL(repo) : null;
  return url && url.protocol !== 'file:' ? `${url.protocol}//${url.host}${url.pathname}` : null;
}

/** The fields that hold ids, digests and Sluice's own words. A secret such as `combination` must not garble them. */
const EXACT = new Set([
  ...['id', 'commit', 'tree', 'parent', 'base', 'branch', 'policy', 'digest', 'storyDigest', 'at', 'method'],
  ...['gate', 'of', 'outcome', 'state', 'withChange', 'withoutChange', 'kind', 'role'],
]);

/** Takes out secrets, the credentials in addresses, and the names of these folders. */
export function discreet<Data extends { story: unknown }>(data: Data, mask: Mask, folders: string[]): Data {
  const longestFirst = folders.filter(({ length }) => length > 1).sort((a, b) => b.length - a.length);
  const local = new RegExp(`(?<![\\w.-])(?:${longestFirst.map(escapeRegExp).join('|') || '(?!)'})(?![\\w-])`, 'g');
  const hide = (text: string) =>
    mask
      .text(text)
      .replace(/(?<=:\/\/)[^/\s]+@/g, '')
      .replace(local, '[local]');
  const hideIn = <Part>(part: Part, exact?: Set<string>) =>
    JSON.parse(
      JSON.stringify(part, (key, value: unknown) =>
        typeof value === 'string' && !exact?.has(key) ? hide(value) : value,
      ),
    ) as Part;
  // A story may have fields of any name.
  return { ...hideIn(data, EXACT), story: hideIn(data.story) };
}
