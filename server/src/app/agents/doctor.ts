import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Executors } from '../../infra/executors/executors.js';
import { serverMask } from '../../infra/fault-log.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { AgentsService } from '../boards/agents.service.js';
import { BoardsService } from '../boards/boards.service.js';
import { SecretStore } from '../boards/secret.store.js';
import { checkup } from './checkup.js';
import type { Finding } from './finding.js';

/** The checkup as the server makes it, since runs get the server's PATH and keys and not those of whoever asks. */
@Injectable()
export class Doctor {
  private ongoing?: Promise<Finding[]>;

  constructor(
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly secrets: SecretStore,
    private readonly executors: Executors,
    private readonly config: Config,
  ) {}

  /** Those who ask while one is under way share it. */
  async examine(actor: Actor): Promise<Finding[] | Refusal> {
    const agents = await this.agents.list(actor);
    if (agents instanceof Refusal) return agents;
    const { config, executors } = this;
    const secretsOf = (key: string) => this.secrets.variablesFor(key, 'agents');
    const boards = await this.boards.list(actor);
    this.ongoing ??= checkup({ config, executors, secretsOf, agents, boards }).finally(() => {
      this.ongoing = undefined;
    });
    const findings = await this.ongoing;
    // An agent that fails to start may print its key.
    const masks = await Promise.all(boards.map(({ key }) => this.secrets.maskOf(key)));
    const mask = masks.reduce((all, one) => all.and(one), serverMask);
    return findings.map((finding) => ({ ...finding, message: mask.text(finding.message) }));
  }
}
