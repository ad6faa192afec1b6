// `sluice fitness` runs in git hooks, where loading hundreds of modules and compiling schemas would take longer than its
// checks. So this replaces the module that tsc wrote for it with one file that does the same.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import standalone from 'ajv/dist/standalone/index.js';
import { createAjv } from '../server/dist/protocol/documents/validator.js';
import { bundleCommand } from './bundle-command.js';
import { BUILT } from './bundle-options.js';

const ENTRY = 'cli/commands/fitness.commands';

/** `validators` is the source that stands in for validator.ts. */
async function bundle(outfile, validators) {
  function setup(plugin) {
    plugin.onLoad({ filter: /documents\/validator\.ts$/ }, () => ({ contents: validators }));
  }
  await bundleCommand(ENTRY, outfile, [{ name: 'fitness', setup }]);
}

/** Every Schema asks for its validator as it is made, so loading the command once shows which there are. */
async function schemasInUse() {
  const folder = mkdtempSync(join(BUILT, 'probe-'));
  globalThis.schemas = [];
  try {
    await bundle(join(folder, 'probe.js'), 'export const validatorFor = (schema) => schemas.push(schema);');
    await import(pathToFileURL(join(folder, 'probe.js')));
    return globalThis.schemas;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function compile(schemas) {
  const ajv = createAjv({ code: { source: true, esm: true } });
  const names = schemas.map((_, index) => `validator${index}`);
  for (const [index, name] of names.entries()) ajv.addSchema(schemas[index], name);
  const entries = schemas.map((schema, index) => `[${JSON.stringify(JSON.stringify(schema))}, ${names[index]}]`);
  return `${standalone(ajv, Object.fromEntries(names.map((name) => [name, name])))}
    const validators = new Map([${entries}]);
    export const validatorFor = (schema) => () => validators.get(JSON.stringify(schema));`;
}

await bundle(join(BUILT, `${ENTRY}.js`), compile(await schemasInUse()));
