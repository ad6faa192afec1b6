import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix } from 'node:path';
import { digest, short } from '../../protocol/text.js';
import type { Executor } from '../executors/executor.js';
import type { Confine } from '../executors/executors.js';
import { KeyedMutex } from '../keyed-mutex.js';
import { executedGit } from './executed-git.js';
import { git, withoutCredentials, WITHOUT_LFS } from './git.js';
import type { Mirror } from './mirror.js';

const MAX_DEPTH = 5;
const ALL_REFS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];

interface Filling {
  afresh: boolean;
  executor: Executor;
}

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
    private readonly workRepository: string,
    private readonly confine: Confine,
  ) {}

  /** `afresh` discards whatever is there, which is right for a check and never for a worktree. */
  async fill(root: string, base: string, { afresh }: { afresh: boolean }): Promise<void> {
    const { path: copy, source, snapshots } = this.mirror;
    if (!(await snapshots.list(base)).has('.gitmodules')) return;
    const executor = this.confine({ writable: [root], readable: [this.workRepository] });
    await this.fillFrom({ copy, source, commit: base }, root, { afresh, executor });
  }

  private async fillFrom(parent: Parent, root: string, filling: Filling, depth = 1): Promise<void> {
    const { afresh, executor } = filling;
    const gitIn = (cwd: string, ...args: string[]) => executedGit(executor, cwd, args);
    for (const { path, source } of await modulesOf(parent)) {
      const entry = await gitIn(root, '--literal-pathspecs', 'ls-files', '--stage', '-z', '--', path);
      const [, commit, pinned] = /^160000 (\w+) 0\t([^\0]+)/.exec(entry) ?? [];
      if (commit === undefined || pinned !== path) continue;

      const [copy, place] = [await this.copyOf(source, commit), join(root, path)];
      if (afresh) await rm(place, { recursive: true, force: true });
      if (!existsSync(join(place, '.git')))
        await gitIn(root, 'clone', '--shared', '--no-checkout', ...WITHOUT_LFS, '--', copy, place);
      await gitIn(place, 'checkout', '--detach', commit);
      if (depth < MAX_DEPTH && existsSync(join(place, '.gitmodules'))) {
        await this.fillFrom({ copy, source, commit }, place, filling, depth + 1);
      }
    }
  }

  private copyOf(source: string, commit: string): Promise<string> {
    const copy = join(this.folder, `${digest(source).slice(0, 16)}.git`);
    return this.mutex.run(copy, async () => {
      if (!existsSync(copy)) await this.clone(source, copy);
      const isKnown = async () => Number(await git(copy, 'rev-list', '--ignore-missing', '--count', '-1', commit)) > 0;
      if (await isKnown()) return copy;
      await git(copy, 'fetch', '--verbose', '--no-write-fetch-head', '--', source, ...ALL_REFS);
      if (!(await isKnown())) {
        throw new Error(
          `a submodule is pinned to ${short(commit)}, which was never pushed to ${withoutCredentials(source)}.`,
        );
      }
      return copy;
    });
  }

  /** Sandboxes can read the copies, so one is moved among them only once its address, which may hold a token, is gone. */
  private async clone(source: string, copy: string): Promise<void> {
    const draft = `${this.folder}-${basename(copy)}`;
    await rm(draft, { recursive: true, force: true });
    const options = ['--bare', '--progress', '--dissociate', '-c', 'gc.auto=0'];
    await git(dirname(draft), 'clone', ...options, '--', source, draft);
    const config = join(draft, 'config');
    await writeFile(config, (await readFile(config, 'utf8')).replace(/^\[remote .*\n(\t.*\n)*/m, ''));
    await rename(draft, copy);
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
