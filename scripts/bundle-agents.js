// Every run starts its agent anew. As few files, each starts in half the time.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { writeLicences } from './bundle-licences.js';
import { BUILT, OPTIONS, SOURCE } from './bundle-options.js';

await build({
  ...OPTIONS,
  entryPoints: [join(SOURCE, 'agent/scripted/main.ts')],
  outfile: join(BUILT, 'agent/scripted/main.js'),
});

// What a run does not need, such as the other providers, stays in files that it never loads.
const outdir = join(BUILT, 'agent/builtin');
rmSync(outdir, { recursive: true, force: true });
const builtIn = await build({
  ...OPTIONS,
  metafile: true,
  entryPoints: [join(SOURCE, 'agent/builtin/main.ts')],
  outdir,
  splitting: true,
  minifyWhitespace: true,
  lineLimit: 120,
});
writeLicences(builtIn, outdir);
