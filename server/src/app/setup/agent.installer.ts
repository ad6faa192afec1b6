import { Injectable } from '@nestjs/common';
import { Adapters } from '../../infra/adapters/adapters.js';
import { installAdapter, isNodeTooOld } from '../../infra/adapters/install-adapter.js';
import { Config } from '../../infra/config/config.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { Calls } from '../../infra/team/calls.js';
import { Notices } from '../../infra/team/notices.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import type { Agent } from '../../protocol/agent.js';
import { NO_WORKER } from '../../protocol/placement.js';
import { invalid, Refusal, unavailable } from '../../protocol/refusal.js';
import { AgentsService, type AgentView } from '../boards/agents.service.js';

type Packaged = Agent & { package: string };

export const isInstallable = (agent: Pick<Agent, 'package' | 'node'>) => !!agent.package && !isNodeTooOld(agent);

/** `sluice agent install`, done by the server for an admin who has only a browser, or by each of a team's workers. */
@Injectable()
export class AgentInstaller {
  private readonly ongoing = new Map<string, Promise<Refusal | undefined>>();
  private readonly adapters: Adapters;
  private readonly installOnWorkers;
  private readonly askWorkers;

  constructor(
    private readonly agents: AgentsService,
    private readonly notices: Notices,
    { home }: Config,
    calls: Calls,
  ) {
    this.adapters = new Adapters(home);
    this.installOnWorkers = calls.defineOnWorkers('install', (agent: Packaged) => this.installHere(agent));
    this.askWorkers = calls.defineOnWorkers('installing', (id: string) => Promise.resolve(this.ongoing.has(id)));
  }

  async install(actor: Actor, id: string): Promise<AgentView | Refusal> {
    const agent = denyAdmin(actor, null) ?? (await this.agents.find(id));
    if (agent instanceof Refusal) return agent;
    if (!agent.package) return invalid(`${agent.id} names no package. Install ${agent.command} yourself.`);
    const answers = await this.installOnWorkers({ ...agent, package: agent.package });
    if (answers.length === 0) return unavailable(NO_WORKER);
    await this.notices.tell('agents', agent.id);
    const faults = answers.flatMap(({ worker, answer }) => {
      if (!answer) return [];
      return worker
        ? `On ${worker}: ${answer.message} Its log may say more.`
        : `${answer.message} The server's log may say more.`;
    });
    return faults.length > 0 ? unavailable(faults.join('\n')) : this.agents.view(agent);
  }

  async isInstalling(id: string): Promise<boolean> {
    return (await this.askWorkers(id)).some(({ answer }) => answer === true);
  }

  /** Those who ask while one is under way share it. */
  private installHere(agent: Packaged): Promise<Refusal | undefined> {
    const work =
      this.ongoing.get(agent.id) ??
      installAdapter(agent, this.adapters.folderOf(agent))
        .then(
          () => undefined,
          (error: unknown) => {
            if (error instanceof SetupError) return unavailable(error.message);
            throw error;
          },
        )
        .finally(() => this.ongoing.delete(agent.id));
    this.ongoing.set(agent.id, work);
    return work;
  }
}
