import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { pick } from 'es-toolkit';
import { git } from '../support/repository.js';
import { ROOT, scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

export const NODES = { 20: process.execPath, 24: process.env.SLUICE_TEST_NODE24 };
export const USERS = { root: 0, nobody: 65534 };

const BUILDS = process.env.TURBO_CACHE_DIR ?? join(ROOT, '.turbo/cache');

const run = promisify(execFile);
const pathWith = (node) => `${dirname(NODES[node])}:/usr/bin:/bin`;

export const giveTo = (user, folder) => execFileSync('chown', ['-R', `${USERS[user]}:${USERS[user]}`, folder]);

/** How this machine reaches its registry, for users who cannot read root's settings. */
function registrySettings() {
  const settings = JSON.parse(execFileSync('npm', ['config', 'list', '--json'], { cwd: '/' }));
  const given = Object.entries(pick(settings, ['registry', 'cafile', 'proxy', 'https-proxy', 'noproxy']));
  const variables = given.filter(([, value]) => value?.length).map(([name, value]) => [`npm_config_${name}`, value]);
  return { ...pick(process.env, ['NODE_EXTRA_CA_CERTS']), ...Object.fromEntries(variables) };
}

/** The last commit, as a repository and as a tarball. Turbo's cache is handed on, so it is built at most once. */
export class Release {
  folder = scratchFolder();
  registry = registrySettings();

  async pack() {
    const [clone, home] = ['clone', 'root'].map((name) => join(this.folder, name));
    git(this.folder, 'clone', ROOT, clone);
    if (existsSync(BUILDS)) cpSync(BUILDS, join(home, 'turbo'), { recursive: true });
    await this.npm({ node: 20, user: 'root', home }, clone, 'pack', '--pack-destination', this.folder);
    this.tarball = join(
      this.folder,
      readdirSync(this.folder).find((name) => name.endsWith('.tgz')),
    );
    this.builds = join(home, 'turbo');
  }

  /** Returns the installed package's folder, and its command. */
  async install({ from, flags, place, isReadOnly, node, user }) {
    const home = scratchFolder(this.folder);
    const [prefix, repository] = [join(home, place), join(home, 'sluice.git')];
    mkdirSync(prefix);
    writeFileSync(join(prefix, 'package.json'), '{}');
    cpSync(this.builds, join(home, 'turbo'), { recursive: true });
    git(home, 'clone', '--bare', '--no-hardlinks', join(this.folder, 'clone'), repository);
    giveTo(user, home);

    const npm = async (...args) => (await this.npm({ node, user, home, prefix }, prefix, ...args)).stdout.trim();
    const isGlobal = flags.includes('--global');
    let source = from === 'git' ? `git+file://${repository}` : this.tarball;
    // npm hands --global on to the install that builds a git URL, and the two then write to one folder.
    if (from === 'git' && isGlobal) source = join(prefix, await npm('pack', '--silent', source));
    await npm('install', ...flags, source);
    if (isReadOnly) await run('chmod', ['-R', 'a-w', prefix]);
    const [lib, bin] = isGlobal ? ['lib', 'bin'] : ['', 'node_modules/.bin'];
    return { folder: join(prefix, lib, 'node_modules/sluice'), command: join(prefix, bin, 'sluice') };
  }

  npm({ node, user, home, prefix }, cwd, ...args) {
    const own = { PATH: pathWith(node), HOME: home, npm_config_prefix: prefix, TURBO_CACHE_DIR: join(home, 'turbo') };
    return run('npm', args, { cwd, env: { ...this.registry, ...own }, uid: USERS[user], gid: USERS[user] });
  }
}

/** An installed Sluice, which is started by its command as a user would. */
export class Installed extends Sluice {
  constructor(command, { node, user, hidesPostgres }) {
    super({ PATH: pathWith(node) });
    const become = `setpriv --reuid ${USERS[user]} --regid ${USERS[user]} --clear-groups`;
    const hide = `unshare --mount sh -c '[ ! -d $0 ] || mount -t tmpfs none $0 && exec "$@"' /usr/lib/postgresql`;
    // It stands in for Node, and drops the first argument, which is the checkout's CLI.
    this.node = join(this.folder, 'launch');
    const script = `#!/bin/sh\nshift\nexec ${hidesPostgres ? hide : ''} ${become} '${command}' "$@"`;
    writeFileSync(this.node, script, { mode: 0o755 });
    giveTo(user, this.folder);
  }
}
