import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** A new temporary folder. Others may enter it, so that under root the Postgres user can. */
export function scratchFolder(parent = tmpdir()) {
  const folder = realpathSync(mkdtempSync(join(parent, 'sluice-test-')));
  chmodSync(folder, 0o755);
  return folder;
}

/** A null deletes the file. */
export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    if (text === null) rmSync(join(folder, name));
    else writeFileSync(join(folder, name), text);
  }
}
