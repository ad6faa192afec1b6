import { chmodSync, cpSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Copies a folder of the install. Modes are copied too, so the copy of a read-only install has to be made writable. */
export function copyShipped(from: string, to: string): void {
  cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  for (const name of ['', ...readdirSync(to, { recursive: true, encoding: 'utf8' })]) {
    const stats = lstatSync(join(to, name));
    if (!stats.isSymbolicLink()) chmodSync(join(to, name), stats.mode | 0o200);
  }
}
