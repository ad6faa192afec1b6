import { SUBMODULE, type Version } from '../../infra/git/diff-listing.js';
import type { Diffs } from '../../infra/git/diffs.js';

export const MAX_FILE_MB = 4;

export const isSmall = async (diffs: Diffs, id: string) => (await diffs.size(id)) <= MAX_FILE_MB * 1024 * 1024;

/** What a file holds, or null if that is too much to show. A submodule's commit is never looked up in the mirror. */
export async function textOf(diffs: Diffs, version: Version | null): Promise<string | null> {
  if (!version) return '';
  if (version.mode === SUBMODULE) return `Subproject commit ${version.id}\n`;
  return (await isSmall(diffs, version.id)) ? diffs.text(version.id) : null;
}

/** The id of its content, if it has any. */
export const blobOf = (version: Version | null | undefined) =>
  version && version.mode !== SUBMODULE ? version.id : undefined;
