import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from './git.js';
import { NEVER_PRUNED, OWN_BASE } from './mirror.js';
import { askGit, pipeGit } from './plain-git.js';

/** A mirror's base, with its history. The vault holds the rest. */
export async function bundleBase(mirror: string, base: string, bundle: string): Promise<void> {
  const refs = await askGit(mirror, 'for-each-ref', '--format=%(refname)', `refs/heads/${base}`, OWN_BASE);
  await pipeGit(mirror, ['bundle', 'create', '--quiet', bundle, ...refs.split('\n')], []);
}

/** A bundle does not say where a shallow history ends, so `shallow` is the file that does, if it exists. */
export async function mirrorFrom(bundle: string, shallow: string, mirror: string, base: string): Promise<void> {
  await mkdir(mirror);
  const [commit = ''] = (await askGit(mirror, 'bundle', 'list-heads', bundle)).split(' ');
  const hash = commit.length === 64 ? 'sha256' : 'sha1';
  await askGit(mirror, 'init', '--bare', `--object-format=${hash}`, `--initial-branch=${base}`);
  for (const setting of NEVER_PRUNED) await askGit(mirror, 'config', ...setting.split('='));
  if (existsSync(shallow)) await rename(shallow, join(mirror, 'shallow'));
  await pipeGit(mirror, ['fetch', '--quiet', '--no-write-fetch-head', bundle, 'refs/*:refs/*'], []);
}

/** What is committed in a checkout. */
export const bundleCheckout = (checkout: string, bundle: string) =>
  pipeGit(join(checkout, '.git'), ['bundle', 'create', '--quiet', bundle, '--all'], []);

export async function checkoutFrom(bundle: string, parent: string, name: string): Promise<void> {
  const checkout = join(parent, name);
  await git(parent, '-c', 'core.hooksPath=/dev/null', 'clone', '--', bundle, name);
  await askGit(join(checkout, '.git'), 'fetch', '--update-head-ok', bundle, 'refs/heads/*:refs/heads/*');
  await askGit(join(checkout, '.git'), 'remote', 'remove', 'origin');
}
