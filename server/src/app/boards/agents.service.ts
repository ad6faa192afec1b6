import { Injectable } from '@nestjs/common';
import { isNotNil, pickBy, uniqBy } from 'es-toolkit';
import { Adapters, installAdvice, type Presence } from '../../infra/adapters/adapters.js';
import { Catalog } from '../../infra/config/catalog.js';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Calls } from '../../infra/team/calls.js';
import { Notices } from '../../infra/team/notices.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { laidOver, readAgent, type Agent } from '../../protocol/agent.js';
import { parseYaml } from '../../protocol/documents/yaml.js';
import { takesServerModel, withModel } from '../../protocol/own-agent.js';
import { conflict, invalid, notFound, Refusal } from '../../protocol/refusal.js';
import type { Settings } from '../../protocol/settings/settings.js';
import { list } from '../../protocol/text.js';
import { ModelStore } from './model.store.js';

export interface NewAgent extends Partial<Agent> {
  /** The whole definition, instead of the fields. */
  yaml?: string | null;
  fileName?: string | null;
}

/** In a team it is as present as on the first worker that has it, and `workers` names all that do. */
export type AgentView = Agent & Presence & { boards: string[]; workers?: string[] };

/** Only a card's worktree can tell whether such a command is there. */
const isInRepository = ({ command }: Agent) => command.includes('/') && !command.startsWith('/');

/** The agents that ship with Sluice, and those that an admin added. An added one replaces a shipped one of its id. */
@Injectable()
export class AgentsService {
  private readonly adapters: Adapters;
  private readonly presences;

  constructor(
    private readonly db: Database,
    private readonly catalog: Catalog,
    private readonly models: ModelStore,
    private readonly notices: Notices,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.adapters = new Adapters(config.home);
    this.presences = calls.defineOnWorkers('agents', (agents: Agent[]) =>
      Promise.resolve(agents.map((agent) => this.presenceHere(agent))),
    );
  }

  /** It names a command that the server will run, so only an admin of the whole server may. */
  async add(actor: Actor, input: NewAgent): Promise<AgentView | Refusal> {
    const definition = denyAdmin(actor, null) ?? definitionIn(input);
    if (definition instanceof Refusal) return definition;
    const { id } = definition;
    await this.db.agent.upsert({ where: { id }, create: { id, definition }, update: { definition } });
    await this.notices.tell('agents', id);
    const agent = await this.find(id);
    return agent instanceof Refusal ? agent : this.view(agent);
  }

  /** If it replaced a shipped agent, that one is back. */
  async remove(actor: Actor, id: string): Promise<AgentView | Refusal> {
    const agent = denyAdmin(actor, null) ?? (await this.find(id));
    if (agent instanceof Refusal) return agent;
    const view = await this.view(agent);
    if (view.boards.length > 0 && !this.catalog.agents.has(agent.id)) {
      return conflict(
        `${agent.id} is used by ${list(view.boards)}. Choose another there first, in its settings or with: sluice board set`,
      );
    }
    const { count } = await this.db.agent.deleteMany({ where: { id: agent.id } });
    await this.notices.tell('agents', agent.id);
    return count > 0 ? view : conflict(`${agent.id} ships with Sluice, and cannot be removed.`);
  }

  /** An agent's arguments may hold a secret, so they are for admins too. */
  async list(actor: Actor): Promise<AgentView[] | Refusal> {
    return denyAdmin(actor, null) ?? this.views();
  }

  async views(): Promise<AgentView[]> {
    const agents = await this.all();
    return agents.map(await this.viewerOf(agents));
  }

  async view(agent: Agent): Promise<AgentView> {
    return (await this.viewerOf([agent]))(agent, 0);
  }

  presenceHere(agent: Agent): Presence {
    return this.adapters.presenceOf(agent);
  }

  async installedHere(): Promise<string[]> {
    return (await this.all())
      .filter((agent) => isInRepository(agent) || this.presenceHere(agent).path)
      .map(({ id }) => id);
  }

  async find(id: string): Promise<Agent | Refusal> {
    const found = await this.findWithKey(id);
    return found instanceof Refusal ? found : found.agent;
  }

  /** The key is read together with the endpoint that it is for. */
  async findWithKey(id: string): Promise<{ agent: Agent; key?: string } | Refusal> {
    const all = await this.load();
    const found = all.find(({ agent }) => agent.id === id.toLowerCase());
    if (found) return found;
    const known = list(all.map(({ agent }) => agent.id));
    return notFound(`There is no agent "${id}". Use one of: ${known}. Or add it: sluice agent add ID -- COMMAND`);
  }

  /** Whether there is an admin's definition to remove. */
  async isAdded(id: string): Promise<boolean> {
    return (await this.db.agent.count({ where: { id } })) > 0;
  }

  private async all(): Promise<Agent[]> {
    return (await this.load()).map(({ agent }) => agent);
  }

  private async load(): Promise<{ agent: Agent; key?: string }[]> {
    const [rows, model] = await Promise.all([this.db.agent.findMany({ orderBy: { id: 'asc' } }), this.models.get()]);
    const added = rows.map(({ id, definition }) => laidOver(this.catalog.agents.get(id), definition as Agent));
    const agents = uniqBy([...added, ...this.catalog.agents.values()], ({ id }) => id);
    return agents.map((agent) =>
      model && takesServerModel(agent) ? { agent: withModel(agent, model.settings), key: model.key } : { agent },
    );
  }

  private async viewerOf(agents: Agent[]) {
    const [castings, answers] = await Promise.all([this.castings(), this.presences(agents)]);
    return (agent: Agent, index: number): AgentView => {
      const boards = castings.filter((casting) => casting.agents.includes(agent.id)).map(({ key }) => key);
      const found = answers.flatMap(({ worker, answer }) => {
        const presence = answer instanceof Refusal ? undefined : answer[index];
        return presence?.path ? [{ worker, presence }] : [];
      });
      const presence = found[0]?.presence ?? { path: null, version: null, advice: installAdvice(agent) };
      const workers = this.config.isAlone ? undefined : found.flatMap(({ worker }) => worker ?? []);
      return { ...agent, ...presence, boards, workers };
    };
  }

  /** The agents that each board names, anywhere in its settings. */
  private async castings() {
    const select = { key: true, agent: true, settings: true };
    return (await this.db.board.findMany({ select, orderBy: { key: 'asc' } })).map(({ key, agent, settings }) => {
      const { fallback, specialists = {} } = settings as Settings;
      const named = Object.values(specialists).flatMap((one) => [one.agent, one.fallback]);
      return { key, agents: [agent, fallback, ...named] };
    });
  }
}

function definitionIn({ yaml, fileName, ...given }: NewAgent): Agent | Refusal {
  const fields = pickBy(given, isNotNil);
  if (!isNotNil(yaml)) return readAgent({ value: fields });
  if (Object.keys(fields).length > 0) return invalid('Give an agent as YAML or as fields, not both.');
  return readAgent(parseYaml(yaml, fileName ?? 'agent.yaml'));
}
