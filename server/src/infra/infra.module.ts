import { Module, type DynamicModule } from '@nestjs/common';
import { Catalog } from './config/catalog.js';
import { Config } from './config/config.js';
import { Shutdown } from './config/shutdown.js';
import { Database } from './database/database.js';
import { Executors } from './executors/executors.js';
import { Repositories } from './git/repositories.js';
import { JobQueue } from './queue/job-queue.js';

@Module({})
export class InfraModule {
  static with(config: Config): DynamicModule {
    const services = [Shutdown, Catalog, Database, Executors, Repositories, JobQueue];
    return {
      module: InfraModule,
      global: true,
      providers: [{ provide: Config, useValue: config }, ...services],
      exports: [Config, ...services],
    };
  }
}
