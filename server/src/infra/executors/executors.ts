import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ExecutorName } from '../../protocol/settings/sandbox.js';
import { digest } from '../../protocol/text.js';
import { Catalog } from '../config/catalog.js';
import { Config } from '../config/config.js';
import { faultLog } from '../fault-log.js';
import type { Launch } from './contained-process.js';
import { Containers } from './container/containers.js';
import { Executor } from './executor.js';
import type { Rule } from './sandbox/rules.js';
import { Sandbox, type Access, type Grounds } from './sandbox/sandbox.js';
import { endTagged } from './tagged-processes.js';

/** Gives the executor that a board has now, for commands that need this much. */
export type Confine = (access: Access) => Executor;

@Injectable()
export class Executors {
  private readonly host: Executor;
  private readonly sandbox: Sandbox;
  private readonly containers: Containers;
  private readonly tagPrefix: string;
  private readonly newTag = () => this.tagPrefix + randomUUID();

  constructor({ home }: Config, { agents }: Catalog) {
    this.tagPrefix = `${digest(home).slice(0, 16)}/`;
    this.host = new Executor(this.newTag);
    this.containers = new Containers(home);
    this.sandbox = new Sandbox(
      home,
      [...agents.values()].flatMap(({ state = [], guarded = [] }) => [...state, ...guarded]),
    );
  }

  get(name: ExecutorName, access: Access, grounds: Grounds = {}): Executor {
    if (name === 'host') return this.host;
    if (name === 'sandbox') return new Executor(this.newTag, (launch) => this.sandbox.around(launch, access, grounds));
    // Sluice's own commands have no use for the network.
    const inImage = (launch: Launch, rules: readonly Rule[]) =>
      this.containers.around(launch, rules, grounds.container ?? {}, access.for !== undefined);
    return new Executor(this.newTag, (launch) => this.sandbox.around(launch, access, grounds, inImage), false);
  }

  /** Ends whatever an earlier server on this data folder left running. */
  async endLeftovers(): Promise<void> {
    await Promise.all([endTagged(this.tagPrefix), this.containers.removeLeftovers().catch(faultLog('containers'))]);
  }
}
