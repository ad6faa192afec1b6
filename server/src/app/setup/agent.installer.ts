import { Injectable } from '@nestjs/common';
import { Adapters } from '../../infra/adapters/adapters.js';
import { installAdapter, isNodeTooOld } from '../../infra/adapters/install-adapter.js';
import { Config } from '../../infra/config/config.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import type { Agent } from '../../protocol/agent.js';
import { invalid, Refusal, unavailable } from '../../protocol/refusal.js';
import { AgentsService, type AgentView } from '../boards/agents.service.js';

export const isInstallable = (agent: Pick<Agent, 'package' | 'node'>) => !!agent.package && !isNodeTooOld(agent);

/** `sluice agent install`, done by the server for an admin who has only a browser. */
@Injectable()
export class AgentInstaller {
  private readonly ongoing = new Map<string, Promise<void>>();
  private readonly adapters: Adapters;

  constructor(
    private readonly agents: AgentsService,
    { home }: Config,
  ) {
    this.adapters = new Adapters(home);
  }

  /** Those who ask while one is under way share it. */
  async install(actor: Actor, id: string): Promise<AgentView | Refusal> {
    const agent = denyAdmin(actor, null) ?? (await this.agents.find(id));
    if (agent instanceof Refusal) return agent;
    if (!agent.package) return invalid(`${agent.id} names no package. Install ${agent.command} yourself.`);
    const work =
      this.ongoing.get(agent.id) ??
      installAdapter({ ...agent, package: agent.package }, this.adapters.folderOf(agent)).finally(() =>
        this.ongoing.delete(agent.id),
      );
    this.ongoing.set(agent.id, work);
    try {
      await work;
      return await this.agents.view(agent);
    } catch (error) {
      if (error instanceof SetupError) return unavailable(`${error.message} The server's log may say more.`);
      throw error;
    }
  }

  isInstalling(id: string): boolean {
    return this.ongoing.has(id);
  }
}
