import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { omitBy } from 'es-toolkit';
import which from 'which';
import type { Agent } from '../../protocol/agent.js';
import { SetupError } from '../config/setup-error.js';

export const isNodeTooOld = ({ node = 0 }: Pick<Agent, 'node'>) => Number.parseInt(process.versions.node) < node;

/** Installs an agent's pinned package with npm. Until it has worked, whatever is in `folder` stays as it is. */
export async function installAdapter(agent: Agent & { package: string }, folder: string): Promise<void> {
  // npm would only warn, and the agent would then fail in some obscure way.
  if (isNodeTooOld(agent)) {
    throw new SetupError(
      `${agent.package} needs Node ${agent.node} or newer, and this is ${process.version}. ` +
        `Run "sluice agent install ${agent.id}" with a newer Node. The agent then uses that one, whichever the server has.`,
    );
  }
  mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
  const work = mkdtempSync(join(dirname(folder), '.new-'));
  const draft = join(work, 'new');
  try {
    mkdirSync(draft);
    writeFileSync(join(draft, 'package.json'), '{ "private": true }\n');
    await npmInstall(agent.package, draft);
    if (!existsSync(join(draft, 'node_modules/.bin', basename(agent.command)))) {
      throw new SetupError(`${agent.package} has no command called ${basename(agent.command)}.`);
    }
    symlinkSync(process.execPath, join(draft, 'node'));
    if (existsSync(folder)) renameSync(folder, join(work, 'old'));
    renameSync(draft, folder);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

async function npmInstall(pinned: string, folder: string): Promise<void> {
  const path = [dirname(process.execPath), process.env.PATH].join(delimiter);
  const npm = which.sync('npm', { path, nothrow: true });
  if (!npm) throw new SetupError('npm was not found on PATH.');
  const args = [
    'install',
    '--prefix',
    folder,
    '--save-exact',
    '--no-audit',
    '--no-fund',
    '--no-update-notifier',
    pinned,
  ];
  // npm needs the user's proxy and registry settings. Install scripts have no use for Sluice's own secrets.
  const env = omitBy(process.env, (_, name) => name.startsWith('SLUICE_'));
  const child = spawn(npm, args, { cwd: folder, env: { ...env, PATH: path }, stdio: ['ignore', 2, 2] });
  // Ctrl-C ends npm, and this process stays to delete the half-made folder.
  const interrupt = () => child.kill('SIGTERM');
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  await once(child, 'close').finally(() => process.off('SIGINT', interrupt).off('SIGTERM', interrupt));
  if (child.exitCode !== 0) throw new SetupError(`npm could not install ${pinned}. Nothing was changed.`);
}
