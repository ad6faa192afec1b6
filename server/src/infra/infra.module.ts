import { Module, type DynamicModule } from '@nestjs/common';
import { Catalog } from './config/catalog.js';
import { Config } from './config/config.js';
import { Shutdown } from './config/shutdown.js';
import { Database } from './database/database.js';
import { ServerLock } from './database/server-lock.js';
import { Disk } from './disk.js';
import { Executors } from './executors/executors.js';
import { PackStore } from './git/pack.store.js';
import { Repositories } from './git/repositories.js';
import { JobQueue } from './queue/job-queue.js';
import { Bus } from './team/bus.js';
import { Caches } from './team/caches.js';
import { Calls } from './team/calls.js';
import { Locks } from './team/locks.js';
import { Nodes } from './team/nodes.js';
import { Notices } from './team/notices.js';

@Module({})
export class InfraModule {
  static with(config: Config, lock: ServerLock): DynamicModule {
    const team = [Nodes, Notices, Locks, Bus, Calls, Caches];
    const services = [Shutdown, Catalog, Database, Disk, Executors, PackStore, Repositories, JobQueue, ...team];
    return {
      module: InfraModule,
      global: true,
      providers: [{ provide: Config, useValue: config }, { provide: ServerLock, useValue: lock }, ...services],
      exports: [Config, ...services],
    };
  }
}
