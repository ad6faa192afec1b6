// Every run of the sample and of the tests starts the scripted agent anew. As one file, it starts in half the time.
import { join } from 'node:path';
import { build } from 'esbuild';
import { BUILT, OPTIONS, SOURCE } from './bundle-options.js';

await build({
  ...OPTIONS,
  entryPoints: [join(SOURCE, 'agent/scripted/main.ts')],
  outfile: join(BUILT, 'agent/scripted/main.js'),
});
