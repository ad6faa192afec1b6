import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { shipped, VERSION } from '../../infra/config/paths.js';
import { SetupError } from '../../infra/config/setup-error.js';
import type { Parcel } from './far/install.js';

export const FAR_WORKER = 'server/dist/cli/ssh/far/worker.js';

/** The bundles, the few modules that stay outside them, and the data that they read. */
const OWN = [
  ...['package.json', 'specialists', 'prisma/migrations', 'server/dist/agent/builtin', FAR_WORKER],
  'server/dist/cli/up.prisma.wasm',
  ...[
    ...['cli/up', 'cli/up.bundle', 'cli/output', 'cli/ssh/far/line', 'cli/ssh/far/listeners'],
    ...['infra/config/paths', 'infra/config/setup-error', 'protocol/text'],
    ...['infra/browser/driver', 'infra/files/clerk.main', 'infra/pty/keeper'],
  ].map((module) => `server/dist/${module}.js`),
];

const CODE = /^(?!node_modules\/)(.*\.([cm]?js|json)|LICENSE.*)$/;

/** The only native code. A far machine of another kind refuses to open terminals, and does all else. */
const PTY = process.platform === 'linux' && {
  '@lydell/node-pty': CODE,
  [`@lydell/node-pty-linux-${process.arch}`]: /./,
};

/** What the bundles leave to packages, and which files of each. */
const PACKAGES: Record<string, RegExp> = {
  ...PTY,
  pino: CODE,
  'playwright-core': /^(?!types\/|lib\/vite\/)/,
};

type File = [path: string, content: Buffer];

/** All that a worker needs of this very Sluice. It is read once, so a rebuild cannot change it under a reconnection. */
export class Build {
  private readonly files: File[] = [
    ...OWN.flatMap((path) => filesAt(shipped(path), path)),
    ...Object.entries(PACKAGES).flatMap(([name, wanted]) => packageFiles(name, shipped(), '.', wanted)),
  ];
  readonly id: string;

  constructor() {
    const hash = createHash('sha256');
    for (const [path, content] of this.files) hash.update(`${path}\0${content.length}\0`).update(content);
    this.id = `${VERSION}-${hash.digest('hex').slice(0, 12)}`;
  }

  pack(): Parcel {
    const gzip = gzipSync(Buffer.concat(this.files.map(([, content]) => content)), { level: 3 });
    return { sizes: this.files.map(([path, { length }]) => [path, length]), gzip: gzip.toString('base64') };
  }
}

function filesAt(from: string, to: string, wanted = /./): File[] {
  if (statSync(from).isFile()) return [[to, readFileSync(from)]];
  return readdirSync(from, { recursive: true, encoding: 'utf8' })
    .filter((path) => wanted.test(path) && statSync(join(from, path)).isFile())
    .sort()
    .map((path) => [join(to, path), readFileSync(join(from, path))]);
}

/** Each dependency goes inside the package that uses it, so two versions of one never meet. */
function packageFiles(name: string, user: string, usersPlace: string, wanted: RegExp): File[] {
  const searched = createRequire(join(user, 'package.json')).resolve.paths(name) ?? [];
  const found = searched.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  if (!found) throw new SetupError(`The package ${name} is missing from this Sluice. Install it again.`);
  const [from, to] = [realpathSync(found), join(usersPlace, 'node_modules', name)];
  const { dependencies = {} } = JSON.parse(readFileSync(join(from, 'package.json'), 'utf8')) as {
    dependencies?: object;
  };
  return [
    ...filesAt(from, to, wanted),
    ...Object.keys(dependencies).flatMap((one) => packageFiles(one, from, to, CODE)),
  ];
}
