import { existsSync, mkdirSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { ExecutorName } from '../../protocol/settings/sandbox.js';
import { messageOf } from '../../protocol/text.js';
import { CheckoutPool } from '../checkouts/checkout-pool.js';
import { LocalFiles } from '../checkouts/local-files.js';
import { Config } from '../config/config.js';
import { Executors, type Confine } from '../executors/executors.js';
import type { Grounds } from '../executors/sandbox/sandbox.js';
import { Mirror } from './mirror.js';
import type { Remote } from './remote.js';
import { Submodules } from './submodules.js';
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
    config: Config,
    private readonly executors: Executors,
  ) {
    this.root = join(config.home, 'repos');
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
      await this.open(place, { executor: 'sandbox' }).work.create();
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
    await rm(join(this.root, folder), { recursive: true, force: true });
  }

  /** A new confinement holds for the commands that start from now on. */
  open(place: RepositoryPlace, confinement: Confinement): Repository {
    const { repo, base, folder } = place;
    this.confinements.set(folder, confinement);
    let repository = this.opened.get(folder);
    if (!repository) {
      const path = join(this.root, folder);
      const mirror = new Mirror(join(path, 'mirror.git'), repo, base);
      const confine = this.confineTo(place);
      const work = new WorkRepository(path, mirror, confine);
      const submodules = new Submodules(join(path, 'submodules'), mirror, work.path, confine);
      repository = {
        mirror,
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
