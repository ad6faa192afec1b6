/** The option of `git cat-file` whose output `contentsIn` reads. */
export const BATCH = '--batch=%(objectsize)';

/** The content of each object that was asked for, in order. Null for one that the repository lacks. */
export function* contentsIn(batch: Buffer): Generator<Buffer | null, undefined> {
  for (let at = 0; at < batch.length;) {
    const start = batch.indexOf('\n', at) + 1;
    const size = Number(batch.toString('latin1', at, start));
    yield Number.isNaN(size) ? null : batch.subarray(start, start + size);
    at = Number.isNaN(size) ? start : start + size + 1;
  }
}

/** The entries that a command prints under `-z`. */
export const entriesIn = (output: string) => output.split('\0').filter(Boolean);
