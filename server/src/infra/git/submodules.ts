import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { isAbsolute, join, posix } from 'node:path';
import { digest, short } from '../../protocol/text.js';
import type { HostExecutor } from '../executors/host.executor.js';
import { KeyedMutex } from '../keyed-mutex.js';
import { executedGit } from './executed-git.js';
import { git, withoutCredentials } from './git.js';
import type { Mirror } from './mirror.js';

const MAX_DEPTH = 5;

/** A commit whose `.gitmodules` is believed, in a bare copy of the repository at `source`. */
interface Parent {
  copy: string;
  source: string;
  commit: string;
}

/** Puts the content of submodules in place. Their addresses come from the base, so no card chooses what is fetched. */
export class Submodules {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly folder: string,
    private readonly mirror: Mirror,
    private readonly executor: HostExecutor,
  ) {}

  /** `afresh` discards whatever is there, which is right for a check and never for a worktree. */
  async fill(root: string, base: string, { afresh }: { afresh: boolean }): Promise<void> {
    const { path: copy, source, snapshots } = this.mirror;
    if ((await snapshots.list(base)).has('.gitmodules'))
      await this.fillFrom({ copy, source, commit: base }, root, afresh);
  }

  private async fillFrom(parent: Parent, root: string, afresh: boolean, depth = 1): Promise<void> {
    for (const { path, source } of await modulesOf(parent)) {
      const entry = await this.git(root, '--literal-pathspecs', 'ls-files', '--stage', '-z', '--', path);
      const [, commit, pinned] = /^160000 (\w+) 0\t([^\0]+)/.exec(entry) ?? [];
      if (commit === undefined || pinned !== path) continue;

      const [copy, place] = [await this.copyOf(source, commit), join(root, path)];
      if (afresh) await rm(place, { recursive: true, force: true });
      if (!existsSync(join(place, '.git')))
        await this.git(root, 'clone', '--shared', '--no-checkout', '--', copy, place);
      await this.git(place, 'checkout', '--detach', commit);
      if (depth < MAX_DEPTH && existsSync(join(place, '.gitmodules'))) {
        await this.fillFrom({ copy, source, commit }, place, afresh, depth + 1);
      }
    }
  }

  private copyOf(source: string, commit: string): Promise<string> {
    const copy = join(this.folder, `${digest(source).slice(0, 16)}.git`);
    return this.mutex.run(copy, async () => {
      await mkdir(this.folder, { recursive: true });
      if (!existsSync(copy))
        await git(this.folder, 'clone', '--bare', '--progress', '-c', 'gc.auto=0', '--', source, copy);
      const isKnown = async () => Number(await git(copy, 'rev-list', '--ignore-missing', '--count', '-1', commit)) > 0;
      if (await isKnown()) return copy;
      await git(copy, 'fetch', '--verbose', '--', source, '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*');
      if (!(await isKnown())) {
        throw new Error(
          `a submodule is pinned to ${short(commit)}, which was never pushed to ${withoutCredentials(source)}.`,
        );
      }
      return copy;
    });
  }

  private git(cwd: string, ...args: string[]): Promise<string> {
    return executedGit(this.executor, cwd, args);
  }
}

async function modulesOf({ copy, source: parent, commit }: Parent) {
  const entries = (await git(copy, 'config', '--list', '-z', `--blob=${commit}:.gitmodules`)).split('\0');
  const settings = new Map(entries.map((entry) => entry.split('\n', 2) as [string, string]));
  return [...settings].flatMap(([key, path]) => {
    const url = key.endsWith('.path') && settings.get(key.replace(/path$/, 'url'));
    if (!url || settings.get(key.replace(/path$/, 'update')) === 'none') return [];
    const source = /^\.\.?\//.test(url) ? beside(parent, url) : url;
    // As git has it, a remote repository may not name one on this machine.
    return isAbsolute(parent) || /^(?!file:)[^/]+:/i.test(source) ? [{ path, source }] : [];
  });
}

function beside(parent: string, relative: string): string {
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*|[^/]+:)?(.*)$/.exec(parent) ?? [];
  return host + posix.join(path, relative);
}
