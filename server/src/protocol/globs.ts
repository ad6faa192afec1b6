import picomatch from 'picomatch';
import { withinTime } from './time-limit.js';

const TIME_LIMIT_MS = 500;

/** A path or glob as people type it, such as `./src/`, in the form that git gives. */
export const tidyPath = (path: string) =>
  path
    .trim()
    .replace(/^\.?\/+/, '')
    .replace(/(?<!\/)\/+$/, '');

/** The ways to read a glob: a plain name may be a folder's, and brackets may be part of a name, as in `app/(shop)/*`. */
function readingsOf(glob: string): string[] {
  const readings = [...new Set([glob, glob.replace(/(?<!\\)[()[\]]/g, '\\$&')])];
  return /[*?]/.test(glob) ? readings : readings.flatMap((one) => [one, `${one}/**`]);
}

/** A test for paths from the repository's root. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const matches = picomatch(globs.map(tidyPath).filter(Boolean).flatMap(readingsOf), { dot: true, nonegate: true });
  return (path) => matches(path);
}

/** For globs that an agent wrote, which can take years to match. Undefined if they take too long. */
export function unmatchedBy<File extends { path: string }>(globs: string[], files: File[]): File[] | undefined {
  return withinTime(TIME_LIMIT_MS, () => {
    const matches = matcher(globs);
    return files.filter(({ path }) => !matches(path));
  });
}
