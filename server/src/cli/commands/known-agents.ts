import type { AgentView } from '../../app/boards/agents.service.js';
import { Adapters } from '../../infra/adapters/adapters.js';
import { dataFolder, setting } from '../../infra/config/paths.js';
import { query } from '../client.js';
import { Failure } from '../output.js';

export const AGENT_FIELDS = 'id name command args env state mode package node path version advice boards workers';

/** Whether this is the data folder's own server not running. One that SLUICE_URL names is expected to. */
export const isNoServer = (error: unknown) =>
  error instanceof Failure && error.code === 'unavailable' && !setting('URL');

/** The shipped agents, as this shell finds them. Those that were added are known only to a running server. */
export async function shippedAgents(): Promise<AgentView[]> {
  const { Catalog } = await import('../../infra/config/catalog.js');
  const adapters = new Adapters(dataFolder());
  return [...new Catalog().agents.values()].map((agent) => ({ ...agent, ...adapters.presenceOf(agent), boards: [] }));
}

export async function knownAgents(): Promise<{ agents: AgentView[]; hasServer: boolean }> {
  try {
    return { agents: await query<AgentView[]>(`{ result: agents { ${AGENT_FIELDS} } }`), hasServer: true };
  } catch (error) {
    if (!isNoServer(error)) throw error;
    return { agents: await shippedAgents(), hasServer: false };
  }
}
