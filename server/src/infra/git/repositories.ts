import { existsSync, mkdirSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { ExecutorName } from '../../protocol/settings/sandbox.js';
import { messageOf } from '../../protocol/text.js';
import { CheckoutPool } from '../checkouts/checkout-pool.js';
import { LocalFiles } from '../checkouts/local-files.js';
import { Config } from '../config/config.js';
import { Executors, type Confine } from '../executors/executors.js';
import type { Grounds } from '../executors/sandbox/sandbox.js';
import { Notices } from '../team/notices.js';
import { withoutCredentials } from './git.js';
import { Mirror } from './mirror.js';
import { PackStore } from './pack.store.js';
import type { Remote } from './remote.js';
import { Submodules } from './submodules.js';
import { Vault } from './vault.js';
import { WorkRepository } from './work-repository.js';

export interface RepositoryPlace {
  /** The path or URL that it was copied from. Sluice writes to it only to deliver a card. */
  repo: string;
  base: string;
  /** Under `repos/` in the data folder. */
  folder: string;
}

/** Where a board's commands run. */
export interface Confinement extends Pick<Grounds, 'settings' | 'container'> {
  executor: ExecutorName;
  /** The folders of all the board's repositories that are on this machine. */
  sources?: string[];
}

export interface Repository {
  mirror: Mirror;
  vault: Vault;
  work: WorkRepository;
  submodules: Submodules;
  pool: CheckoutPool;
  local: LocalFiles;
}

@Injectable()
export class Repositories {
  private readonly root: string;
  private readonly opened = new Map<string, Repository>();
  private readonly confinements = new Map<string, Confinement>();

  constructor(
    private readonly config: Config,
    private readonly executors: Executors,
    private readonly packs: PackStore,
    private readonly notices: Notices,
  ) {
    this.root = join(config.home, 'repos');
    notices.listen('base', (news) => {
      const [folder = '', commit, from] = news.split(' ');
      if (from !== config.nodeId) this.opened.get(folder)?.mirror.hearOfBase(commit);
    });
  }

  async create(
    name: string,
    repo: string,
    base: string | undefined,
    login?: Remote['login'],
  ): Promise<RepositoryPlace> {
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    // A new folder each time, so that nothing left by an earlier board of this name is overwritten.
    const path = await mkdtemp(join(this.root, `${name}-`));
    try {
      const place = {
        repo,
        folder: basename(path),
        base: await Mirror.create(join(path, 'mirror.git'), { url: repo, login }, base),
      };
      await this.open(place, { executor: 'sandbox' }).mirror.lastBase();
      return place;
    } catch (error) {
      await rm(path, { recursive: true, force: true });
      const isFolder = existsSync(repo) && /does not exist|not appear to be/.test(messageOf(error));
      throw isFolder ? new Error('it is not the top folder of a git repository.') : error;
    }
  }

  /** For a copy that no board or card has a use for. */
  async discard({ folder }: RepositoryPlace): Promise<void> {
    this.opened.delete(folder);
    await this.packs.discard(folder);
    await rm(join(this.root, folder), { recursive: true, force: true });
  }

  /** A new confinement holds for the commands that start from now on. */
  open(place: RepositoryPlace, confinement: Confinement): Repository {
    const { repo, base, folder } = place;
    this.confinements.set(folder, confinement);
    let repository = this.opened.get(folder);
    if (!repository) {
      const path = join(this.root, folder);
      const { isAlone } = this.config;
      const mirror: Mirror = new Mirror(join(path, 'mirror.git'), repo, base, {
        copy: (source) => copy(mirror, work, source),
        onNewBase: async (commit, previous) => {
          if (!(await mirror.merges.holds(commit, previous))) await vault.keepOldBase(previous, commit);
          await this.notices.tell('base', `${folder} ${commit} ${this.config.nodeId}`);
        },
        onUnpushed: (own, forges) => vault.keepOwnBase(own, forges),
        unpushed: () => vault.ownBases(),
      });
      if (!isAlone) mirror.hearOfBase();
      const vault = new Vault(mirror, { folder, store: this.packs, isAlone });
      const confine = this.confineTo(place);
      const work = new WorkRepository(path, mirror, confine);
      const submodules = new Submodules(join(path, 'submodules'), mirror, work.path, confine);
      repository = {
        mirror,
        vault,
        work,
        submodules,
        pool: new CheckoutPool(join(path, 'checkouts'), { mirror, submodules, confine }),
        // A remote or bare repository has no folder with ignored files in it, so people put them beside the mirror.
        local: new LocalFiles(existsSync(join(repo, '.git')) ? repo : join(path, 'files')),
      };
      this.opened.set(folder, repository);
    }
    return repository;
  }

  private confineTo({ folder }: RepositoryPlace): Confine {
    const inside = (name: string) => join(this.root, folder, name);
    // A sandbox that starts before the first submodule is copied must still see it.
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    mkdirSync(inside('submodules'), { recursive: true });
    const grounds = {
      borrowed: [inside('mirror.git/objects'), inside('submodules')],
      caches: inside('caches'),
    };
    return (access) => {
      const { executor = 'sandbox', ...chosen } = this.confinements.get(folder) ?? {};
      return this.executors.get(executor, access, { ...grounds, ...chosen });
    };
  }
}

/** A node copies a repository when it first needs it. Each copy appears whole, by a rename. */
async function copy(mirror: Mirror, work: WorkRepository, source: Remote): Promise<void> {
  const make = async (path: string, create: (draft: string) => Promise<unknown>) => {
    if (existsSync(join(path, 'objects'))) return;
    await rm(`${path}.new`, { recursive: true, force: true });
    await create(`${path}.new`);
    await rm(path, { recursive: true, force: true });
    await rename(`${path}.new`, path);
  };
  await make(mirror.path, (draft) => Mirror.create(draft, source, mirror.baseBranch)).catch((cause: unknown) => {
    throw new Error(`${withoutCredentials(source.url)} cannot be copied here: ${messageOf(cause)}`, { cause });
  });
  await make(work.path, (draft) => work.create(draft));
}
