import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch.js';

const BYTES = { KB: 2 ** 10, MB: 2 ** 20 };

const [tried] = readFileSync(join(ROOT, 'docs/reference/limits.md'), 'utf8').split('## Other limits');

/** The value of each limit that the page says is tried, by its row's name. A size is in bytes. */
export const DOCUMENTED = new Map(
  [...tried.matchAll(/^\| (.+?) +\| ([\d,]+) ?(\w*) *\|/gm)].map(([, name, digits, unit]) => [
    name,
    Number(digits.replaceAll(',', '')) * (BYTES[unit] ?? 1),
  ]),
);
