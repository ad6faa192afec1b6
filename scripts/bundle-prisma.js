// As it is installed, Prisma's client keeps 20 MB of heap that it has no use for, and V8 sizes the rest of the heap by that.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { BUILT } from './bundle-options.js';

/** The query compiler comes as a module of base64, whose source and value would both stay. A file is read and let go. */
function loadCompiler({ path }) {
  const { wasm } = createRequire(import.meta.url)(path);
  writeFileSync(join(BUILT, 'cli/up.prisma.wasm'), Buffer.from(wasm, 'base64'));
  // The server's bundle is given `loaderUrl`, which is in the same folder.
  const read = `require('node:fs').readFileSync(new URL('up.prisma.wasm', loaderUrl))`;
  return { contents: `module.exports = { get wasm() { return ${read}; } };` };
}

/**
 * Each node of the graph of parameters has a few edges, in an object whose keys are numbers. V8 gives it a slot for every
 * number up to its greatest, unless one is as great as this.
 */
function loadRuntime({ path }) {
  const parts = readFileSync(path, 'utf8').split(/(?<=\.push\(\{edges:)(\w+)(?=\}\))/);
  if (parts.length !== 5) throw new Error(`${path} no longer makes its two kinds of node as expected.`);
  return { contents: parts.map((part, index) => (index % 2 ? `{[2**30]:void 0,...${part}}` : part)).join('') };
}

export const LEAN_PRISMA = {
  name: 'prisma',
  setup(plugin) {
    const asScript = ({ path }) => ({ path: path.replace(/\.mjs$/, '.js'), namespace: 'compiler' });
    plugin.onResolve({ filter: /^@prisma\/client\/runtime\/.*\.wasm-base64\.mjs$/ }, asScript);
    plugin.onLoad({ filter: /./, namespace: 'compiler' }, loadCompiler);
    plugin.onLoad({ filter: /@prisma\/client\/runtime\/client\.js$/ }, loadRuntime);
  },
};
