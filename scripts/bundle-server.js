// Finding and reading over 3,000 modules would take two fifths of a server's start. So this replaces the module that
// starts it with a loader and one file that does the same. A stack trace names the same functions, and in the file a
// comment above each module's code gives its path.
import { hash } from 'node:crypto';
import { copyFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build, transform } from 'esbuild';
import { writeLicences } from './bundle-licences.js';
import { BUILT, NOTICE, OPTIONS, SHARED, SOURCE } from './bundle-options.js';
import { LEAN_PRISMA } from './bundle-prisma.js';

const outfile = join(BUILT, 'cli/up.bundle.js');

/** These load native code or threads from beside their own files. */
const INSTALLED = ['@node-rs/argon2', '@photostructure/sqlite', 'pino'];

/** Nest can use these, and Sluice does not install them. */
const ABSENT = [
  ...['@nestjs/microservices', '@nestjs/platform-express', '@nestjs/websockets', '@apollo/subgraph'],
  ...['@fastify/multipart', '@fastify/view', '@mercuriusjs/*', 'class-transformer', 'class-validator', 'ts-morph'],
];

// These are processes of their own. As one file each, they too can be brought to a machine with no node_modules.
await build({
  ...OPTIONS,
  entryPoints: ['infra/browser/driver.ts', 'infra/files/clerk.main.ts'].map((path) => join(SOURCE, path)),
  outbase: SOURCE,
  outdir: BUILT,
  external: ['playwright-core'],
});

// So is a terminal's keeper.
const keeper = await build({
  ...OPTIONS,
  metafile: true,
  entryPoints: [join(SOURCE, 'infra/pty/keeper.ts')],
  outfile: join(BUILT, 'infra/pty/keeper.js'),
});
writeLicences(keeper, join(BUILT, 'infra/pty'));

/** Takes each module as tsc wrote it, since Nest needs the types of constructors' parameters, which esbuild drops. */
function setup(plugin) {
  plugin.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
    const module = join(resolveDir.replace(SOURCE, BUILT), path);
    if (!module.startsWith(BUILT)) return undefined;
    const staysApart = SHARED.includes(relative(BUILT, module));
    return staysApart ? { external: true, path: `./${relative(dirname(outfile), module)}` } : { path: module };
  });
}

const { outputFiles } = await build({
  ...OPTIONS,
  entryPoints: [join(SOURCE, 'cli/up.ts')],
  outfile,
  write: false,
  // The body of a function, which server-loader.js calls.
  format: 'cjs',
  banner: {},
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'loaderUrl' },
  // Node's own conditions alone, so that each package gives the files that it would give Node.
  conditions: [],
  // Its main file loads its parts in a way that esbuild cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // For stack traces, and because Nest names GraphQL's types after their classes.
  keepNames: true,
  external: [...INSTALLED, ...ABSENT],
  plugins: [{ name: 'server', setup }, LEAN_PRISMA],
});

/** V8 keeps the source in memory, so a package's module loses its comments and indentation. */
async function shrink(code) {
  const heading = /^\/\/ node_modules\/.*\n/.exec(code)?.[0];
  return heading ? heading + (await transform(code, { minifyWhitespace: true, lineLimit: 120 })).code : code;
}

/** One letter beyond Latin-1, in a comment or a pattern, would make V8 keep two bytes for every letter. */
const toAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);

// To set a function's name costs memory, and esbuild would set all 12,000, though it has changed few.
const text = outputFiles[0].text.replace('var __name = (target, value) =>', '$& target.name === value ? target :');
const modules = text.split(/^(?=\/\/ (?:node_modules|server)\/)/m);
const code = toAscii((await Promise.all(modules.map(shrink))).join(''));
writeFileSync(outfile, `// ${hash('sha1', code)}\n${NOTICE}\n(function (require, module, loaderUrl) {\n${code}\n})`);
copyFileSync(join(import.meta.dirname, 'server-loader.js'), join(BUILT, 'cli/up.js'));
