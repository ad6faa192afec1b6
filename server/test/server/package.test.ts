import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative } from 'node:path';
import { difference, uniq } from 'es-toolkit';
import { build, type Metafile } from 'esbuild';
import { git } from '../support/repository.js';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const MANIFEST = JSON.parse(read('package.json'));

/** Which of these npm would pack. It is asked about empty copies, since in the checkout it would build and compress. */
function packed(paths: string[]): string[] {
  const folder = scratchFolder();
  const rules = git(ROOT, 'ls-files', '--cached', '--others', '--exclude-standard', '*.gitignore', '*.npmignore');
  writeFiles(folder, {
    ...Object.fromEntries(paths.map((path) => [path, ''])),
    ...Object.fromEntries(rules.split('\n').map((path) => [path, read(path)])),
    'package.json': JSON.stringify({ ...MANIFEST, scripts: {}, workspaces: [] }),
  });
  const env = { PATH: process.env.PATH, HOME: folder, npm_config_update_notifier: 'false' };
  const [{ files }] = JSON.parse(execFileSync('npm', ['pack', '--dry-run', '--json'], { cwd: folder, env }).toString());
  rmSync(folder, { recursive: true });
  return files.map(({ path }) => path);
}

test('the package leaves out the code caches that starts on this machine have written', () => {
  const caches = ['server/dist/cli/up.58df-11.cache', 'server/dist/cli/up.58df-11.cache.4242'];

  expect(packed([...caches, 'server/dist/cli/up.js']).sort()).toEqual(['package.json', 'server/dist/cli/up.js']);
});

describe('what Sluice loads at run time', () => {
  const filesIn = (folder: string) =>
    readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)));
  const source = filesIn('server/src').map(read).join('\n');
  const named = [...source.matchAll(/(?:shipped\(|FAR_WORKER = )'([^']+)'/g)].map(([, path]) => path);
  const entryPoints = [
    MANIFEST.bin.sluice,
    'server/dist/cli/up.bundle.js',
    ...named.filter((path) => /\.js$/.test(path)),
  ];
  let modules: Metafile['inputs'];

  beforeAll(async () => {
    const options = {
      absWorkingDir: ROOT,
      outdir: 'unwritten',
      write: false,
      metafile: true,
      logLevel: 'error',
    } as const;
    const bundle = { bundle: true, splitting: true, platform: 'node', format: 'esm', packages: 'external' } as const;
    modules = (await build({ ...options, ...bundle, entryPoints })).metafile.inputs;
  });

  test('is packed', () => {
    const data = named.flatMap((path) => (statSync(join(ROOT, path)).isFile() ? path : filesIn(path)));
    const needed = uniq([...Object.keys(modules), ...data]);

    expect(needed).toContain('web/out/index.html');
    expect(difference(needed, packed(needed))).toEqual([]);
  });

  test('comes with the licences of what the web app bundles', () => {
    const path = 'web/out/LICENCES.txt';
    const names = read(path).match(/^\S+(?= \d+\.\d+\.\d+\S*: )/gm);

    expect(names).toEqual(expect.arrayContaining(['next', 'react', '@radix-ui/react-dialog', 'micromark']));
    expect(read(path)).toContain('Copyright (c) Meta Platforms');
    expect(packed([path])).toContain(path);
  });

  test('is all that it depends on, and no less', () => {
    const imports = Object.values(modules).flatMap(({ imports }) => imports.filter(({ external }) => external));
    const manifestOf = (name: string) => `node_modules/${name}/package.json`;
    // The server's bundle also names optional packages, which are not installed here either.
    const imported = uniq(
      imports.filter(({ path }) => !isBuiltin(path)).map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]),
    ).filter((name) => existsSync(join(ROOT, manifestOf(name))));
    const peers = imported.flatMap((name) => Object.keys(JSON.parse(read(manifestOf(name))).peerDependencies ?? {}));
    const declared = Object.keys(MANIFEST.dependencies);

    expect(difference(imported, declared)).toEqual([]);
    // Only its native half is loaded, by a name that is worked out.
    expect(difference(declared, [...imported, ...peers])).toEqual(['@lydell/node-pty']);
  });
});
