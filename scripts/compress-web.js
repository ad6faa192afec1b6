// Puts a Brotli and a gzip copy beside each script and style sheet of the built web app, for the server to choose from.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';

const folder = join(import.meta.dirname, '../web/out/_next/static');
// The highest quality would add seconds to a user's first start.
const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };

for (const name of readdirSync(folder, { recursive: true }).filter((name) => /\.(js|css)$/.test(name))) {
  const path = join(folder, name);
  const bytes = readFileSync(path);
  writeFileSync(`${path}.br`, brotliCompressSync(bytes, { params }));
  writeFileSync(`${path}.gz`, gzipSync(bytes));
}
