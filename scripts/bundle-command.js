import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';
import { BUILT, OPTIONS, SHARED, SOURCE } from './bundle-options.js';

/** One file with all that a module of the CLI loads at its start. */
export async function bundleCommand(entry, outfile, plugins = []) {
  function setup(plugin) {
    plugin.onResolve({ filter: /^\./ }, ({ path, resolveDir, kind }) => {
      const module = relative(SOURCE, join(resolveDir, path));
      // What is loaded on demand has its own copies of the rest, so it must not hand back a Refusal.
      const staysApart = SHARED.includes(module) || kind === 'dynamic-import';
      return staysApart ? { external: true, path: `./${relative(dirname(outfile), join(BUILT, module))}` } : undefined;
    });
  }
  await build({
    ...OPTIONS,
    entryPoints: [join(SOURCE, `${entry}.ts`)],
    outfile,
    external: ['commander', '@photostructure/sqlite'],
    plugins: [...plugins, { name: 'command', setup }],
  });
}
