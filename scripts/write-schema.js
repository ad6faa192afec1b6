// Writes server/schema.graphql, from which the web app's operations get their types, the JSON Schemas for
// editors, and the references for the CLI, MCP and GraphQL. Run `npm run build` first.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EDITOR_SCHEMAS } from '../server/dist/cli/editor-schemas.js';
import { referenceAt, REFERENCES } from '../server/test/support/references.js';
import { printedSchema } from '../server/test/support/schema.js';
import { ROOT } from '../server/test/support/scratch.js';
import { Sluice } from '../server/test/support/sluice.js';

for (const [name, text] of Object.entries(EDITOR_SCHEMAS))
  writeFileSync(join(ROOT, `schemas/${name}.schema.json`), text);

const sluice = await Sluice.start();
try {
  writeFileSync(join(ROOT, 'server/schema.graphql'), await printedSchema(sluice));
} finally {
  await sluice.remove();
}

for (const path of REFERENCES) writeFileSync(join(ROOT, path), await referenceAt(path));
