import picomatch from 'picomatch';

/** A test for paths from the repository's root. A folder's name, as in `src` or `src/`, covers what is in it. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const tidy = globs
    .map((glob) =>
      glob
        .trim()
        .replace(/^\.?\/+/, '')
        .replace(/\/+$/, ''),
    )
    .filter(Boolean);
  const matches = picomatch(
    tidy.flatMap((glob) => (/[*?]/.test(glob) ? [glob] : [glob, `${glob}/**`])),
    { dot: true, nonegate: true },
  );
  return (path) => matches(path);
}
