import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { messageOf } from '../../protocol/text.js';
import { CheckoutPool } from '../checkouts/checkout-pool.js';
import { LocalFiles } from '../checkouts/local-files.js';
import { Config } from '../config/config.js';
import { HostExecutor } from '../executors/host.executor.js';
import { Mirror } from './mirror.js';
import { Submodules } from './submodules.js';
import { WorkRepository } from './work-repository.js';

export interface RepositoryPlace {
  /** The path or URL that it was copied from. Sluice only ever reads it. */
  repo: string;
  base: string;
  /** Under `repos/` in the data folder. */
  folder: string;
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

  constructor(
    config: Config,
    private readonly executor: HostExecutor,
  ) {
    this.root = join(config.home, 'repos');
  }

  async create(name: string, repo: string, base: string | undefined): Promise<RepositoryPlace> {
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    // A new folder each time, so that nothing left by an earlier board of this name is overwritten.
    const path = await mkdtemp(join(this.root, `${name}-`));
    try {
      const place = { repo, folder: basename(path), base: await Mirror.create(join(path, 'mirror.git'), repo, base) };
      await this.open(place).work.create();
      return place;
    } catch (error) {
      await rm(path, { recursive: true, force: true });
      const isFolder = existsSync(repo) && /does not exist|not appear to be/.test(messageOf(error));
      throw isFolder ? new Error('it is not the top folder of a git repository.') : error;
    }
  }

  open({ repo, base, folder }: RepositoryPlace): Repository {
    let repository = this.opened.get(folder);
    if (!repository) {
      const path = join(this.root, folder);
      const mirror = new Mirror(join(path, 'mirror.git'), repo, base);
      const submodules = new Submodules(join(path, 'submodules'), mirror, this.executor);
      repository = {
        mirror,
        work: new WorkRepository(path, mirror, this.executor),
        submodules,
        pool: new CheckoutPool(join(path, 'checkouts'), { mirror, submodules, executor: this.executor }),
        // A remote or bare repository has no folder with ignored files in it, so people put them beside the mirror.
        local: new LocalFiles(existsSync(join(repo, '.git')) ? repo : join(path, 'files')),
      };
      this.opened.set(folder, repository);
    }
    return repository;
  }
}
