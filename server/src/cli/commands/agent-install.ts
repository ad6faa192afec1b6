import type { AgentView } from '../../app/boards/agents.service.js';
import { Adapters } from '../../infra/adapters/adapters.js';
import { installAdapter } from '../../infra/adapters/install-adapter.js';
import { dataFolder, setting } from '../../infra/config/paths.js';
import { readServerFile } from '../../infra/config/server-file.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { list } from '../../protocol/text.js';
import { agrees } from '../agrees.js';
import { mutate, REFUSAL } from '../client.js';
import { Failure, output } from '../output.js';
import { knownAgents } from './known-agents.js';

/** `sluice agent install`. */
export async function installAgent(id: string): Promise<void> {
  const { agents } = await knownAgents();
  const agent = agents.find((one) => one.id === id.toLowerCase());
  const installable = list(agents.filter((one) => one.package).map((one) => one.id));
  if (!agent) throw new Failure('not_found', `There is no agent "${id}". Use one of: ${installable}.`);
  const { path, version } = await install(agent);
  output.result({ id: agent.id, package: agent.package, path, version }, installed(agent));
}

/** For a board that has just been given its agents. The board stands whatever comes of this. */
export async function offerMissingAgents(key: string): Promise<void> {
  try {
    const { agents } = await knownAgents();
    for (const agent of agents.filter(({ path, boards }) => path === null && boards.includes(key))) {
      output.note(`The agent ${agent.id} is not installed. ${agent.advice}`);
      if (!agent.package || !isServerHere() || !(await agrees(`Install ${agent.package} now? [y/N] `))) continue;
      await install(agent);
      output.note(installed(agent));
    }
  } catch (error) {
    if (!(error instanceof Failure || error instanceof SetupError)) throw error;
    // An admin of one board may not see the server's agents.
    if (error instanceof SetupError || error.code !== 'forbidden') output.note(error.message);
  }
}

const installed = (agent: AgentView) => `Installed ${agent.package}. See whether it is signed in with: sluice doctor`;

function isServerHere(): boolean {
  const url = setting('URL')?.replace(/\/$/, '');
  return url === undefined || url === readServerFile(dataFolder())?.url;
}

function installOnWorkers({ id, package: name }: AgentView) {
  output.note(`Installing ${name} on every worker…`);
  const operation = `mutation ($id: String!) { result: installAgent(id: $id) { ... on Agent { path version } ${REFUSAL} } }`;
  return mutate<Pick<AgentView, 'path' | 'version'>>(operation, { id });
}

async function install(agent: AgentView) {
  if (!agent.package) throw new Failure('invalid', `${agent.id} names no package. Install ${agent.command} yourself.`);
  if (agent.workers) return installOnWorkers(agent);
  if (!isServerHere()) {
    throw new Failure('invalid', 'SLUICE_URL names another server. Run this on its machine, with its SLUICE_HOME.');
  }
  const adapters = new Adapters(dataFolder());
  const folder = adapters.folderOf(agent);
  output.note(`Installing ${agent.package} in ${folder}…`);
  await installAdapter({ ...agent, package: agent.package }, folder);
  return adapters.presenceOf(agent);
}
