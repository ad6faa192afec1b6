import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ExecutorName } from '../../protocol/settings/sandbox.js';
import { digest } from '../../protocol/text.js';
import { Catalog } from '../config/catalog.js';
import { Config } from '../config/config.js';
import { Executor } from './executor.js';
import { Sandbox, type Access, type Grounds } from './sandbox/sandbox.js';
import { endTagged } from './tagged-processes.js';

/** Gives the executor that a board has now, for commands that need this much. */
export type Confine = (access: Access) => Executor;

@Injectable()
export class Executors {
  private readonly host: Executor;
  private readonly sandbox: Sandbox;
  private readonly tagPrefix: string;
  private readonly newTag = () => this.tagPrefix + randomUUID();

  constructor({ home }: Config, { agents }: Catalog) {
    this.tagPrefix = `${digest(home).slice(0, 16)}/`;
    this.host = new Executor(this.newTag);
    this.sandbox = new Sandbox(
      home,
      [...agents.values()].flatMap(({ state = [], guarded = [] }) => [...state, ...guarded]),
    );
  }

  get(name: ExecutorName, access: Access, grounds: Grounds = {}): Executor {
    if (name === 'host') return this.host;
    return new Executor(this.newTag, (launch) => this.sandbox.around(launch, access, grounds));
  }

  /** Ends whatever an earlier server on this data folder left running. */
  endLeftovers(): Promise<void> {
    return endTagged(this.tagPrefix);
  }
}
