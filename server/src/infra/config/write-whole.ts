import { renameSync, writeFileSync } from 'node:fs';

/** For its owner alone. It is on the disk before this returns, and a crash leaves the old file or the new one. */
export function writeWhole(file: string, text: string): void {
  writeFileSync(`${file}.new`, text, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}
