// Writes server/schema.graphql, from which the web app's operations get their types. Run `npm run build` first.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printedSchema } from '../server/test/support/schema.js';
import { ROOT } from '../server/test/support/scratch.js';
import { Sluice } from '../server/test/support/sluice.js';

const sluice = await Sluice.start();
try {
  writeFileSync(join(ROOT, 'server/schema.graphql'), await printedSchema(sluice));
} finally {
  await sluice.remove();
}
