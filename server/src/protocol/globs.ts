import picomatch from 'picomatch';
import { clip, list } from './text.js';
import { withinTime } from './time-limit.js';

const TIME_LIMIT_MS = 500;

/** A group that repeats, four stars in one name, or four that cross folders. Other globs are quick on a usual path. */
const INTRICATE = /[*+]\(|\)[*+]|(?:\*+[^*/,]+){3}\*|(?:\*\*[^*]+){3}\*\*/;
const USUAL_PATH = 500;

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

const untimed = (globs: readonly string[]) =>
  picomatch(globs.map(tidyPath).filter(Boolean).flatMap(readingsOf), { dot: true, nonegate: true });

/** A test for paths from the repository's root. */
export const matcher = (globs: readonly string[]) => timed(globs, untimed(globs));

/** The same test, which throws rather than hold up the process. Keeping time costs too much to do it for every path. */
export function timed(globs: readonly string[], matches: (path: string) => boolean): (path: string) => boolean {
  const intricate = globs.filter((glob) => glob.length > USUAL_PATH || INTRICATE.test(glob));
  return (path) => {
    if (intricate.length === 0 && path.length <= USUAL_PATH) return matches(path);
    const isMatch = withinTime(TIME_LIMIT_MS, () => matches(path));
    if (isMatch !== undefined) return isMatch;
    const named = clip(list(intricate.length > 0 ? intricate : globs), 200);
    throw new Error(`Matching ${clip(path, 80)} took more than ${TIME_LIMIT_MS} ms. Simplify the glob: ${named}`);
  };
}

/** For globs that an agent wrote, which can take years to match. Undefined if they take too long. */
export function unmatchedBy<File extends { path: string }>(globs: string[], files: File[]): File[] | undefined {
  return withinTime(TIME_LIMIT_MS, () => {
    const matches = untimed(globs);
    return files.filter(({ path }) => !matches(path));
  });
}
