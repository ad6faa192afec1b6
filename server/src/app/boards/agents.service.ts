import { Injectable } from '@nestjs/common';
import { isNotNil, pick, pickBy, union, uniqBy } from 'es-toolkit';
import { Catalog } from '../../infra/config/catalog.js';
import { Database } from '../../infra/database/database.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { readAgent, type Agent } from '../../protocol/agent.js';
import { notFound, Refusal } from '../../protocol/refusal.js';
import { list } from '../../protocol/text.js';

/** The agents that ship with Sluice, and those that an admin added. An added one replaces a shipped one of its id. */
@Injectable()
export class AgentsService {
  constructor(
    private readonly db: Database,
    private readonly catalog: Catalog,
  ) {}

  /** It names a command that the server will run, so only an admin of the whole server may. */
  async add(actor: Actor, input: object): Promise<Agent | Refusal> {
    const given = denyAdmin(actor, null) ?? readAgent({ value: pickBy(input, isNotNil) });
    if (given instanceof Refusal) return given;

    const shipped = this.catalog.agents.get(given.id);
    const env = union(shipped?.env ?? [], given.env ?? []);
    const definition = { ...(shipped && pick(shipped, ['name', 'mode', 'sign_in'])), ...given, env };
    await this.db.agent.upsert({
      where: { id: given.id },
      create: { id: given.id, definition },
      update: { definition },
    });
    return definition;
  }

  /** An agent's arguments may hold a secret, so they are for admins too. */
  async list(actor: Actor): Promise<Agent[] | Refusal> {
    return denyAdmin(actor, null) ?? (await this.all());
  }

  async find(id: string): Promise<Agent | Refusal> {
    const agents = await this.all();
    const known = list(agents.map((agent) => agent.id));
    return (
      agents.find((agent) => agent.id === id.toLowerCase()) ??
      notFound(`There is no agent "${id}". Use one of: ${known}. Or add it: sluice agent add ID -- COMMAND`)
    );
  }

  private async all(): Promise<Agent[]> {
    const added = (await this.db.agent.findMany({ orderBy: { id: 'asc' } })).map((row) => row.definition as Agent);
    return uniqBy([...added, ...this.catalog.agents.values()], ({ id }) => id);
  }
}
