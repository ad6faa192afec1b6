// Every run of the sample and of the tests starts the scripted agent anew. As one file, it starts in half the time.
import { join } from 'node:path';
import { build } from 'esbuild';

const server = join(import.meta.dirname, '../server');

await build({
  entryPoints: [join(server, 'src/agent/scripted/main.ts')],
  outfile: join(server, 'dist/agent/scripted/main.js'),
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  banner: {
    js: `// Holds parts of the ACP and MCP SDKs, yaml and their dependencies, whose licences are in their packages.
import { createRequire } from 'node:module';
const require = createRequire(import.meta.url);`,
  },
});
