import { entriesIn } from './output.js';

export interface Status {
  /** What HEAD points at. */
  commit: string;
  /** Null while HEAD is detached, as it is in a rebase. */
  branch: string | null;
  uncommitted: string[];
  /** Those of `uncommitted` that git tracks. */
  edited: string[];
}

/** How many space-separated fields stand before the path, for each kind of entry. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 };

export const STATUS_ARGS = ['status', '--porcelain=v2', '--branch', '-z', '--no-renames', '--untracked-files=normal'];

/** Reads the output of `git STATUS_ARGS`. */
export function parseStatus(output: string): Status {
  const entries = entriesIn(output);
  const header = (name: string) => entries.find((entry) => entry.startsWith(`# ${name} `))?.slice(name.length + 3);
  const branch = header('branch.head') ?? '(detached)';
  const pathsOf = (kinds: string) =>
    entries
      .filter((entry) => kinds.includes(entry.charAt(0)))
      .map((entry) => entry.split(' ').slice(FIELDS_BEFORE_PATH[entry.charAt(0)]).join(' '));
  return {
    commit: header('branch.oid') ?? '',
    branch: branch === '(detached)' ? null : branch,
    uncommitted: pathsOf('1u?'),
    edited: pathsOf('1u'),
  };
}
