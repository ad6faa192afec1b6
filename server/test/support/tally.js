import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.js';

/** Counts how often a command has run. */
export function tally({ shared }) {
  const file = join(scratchFolder(shared), 'tally');
  writeFileSync(file, '');
  return { command: `printf x >> ${file}`, count: () => readFileSync(file).length };
}
