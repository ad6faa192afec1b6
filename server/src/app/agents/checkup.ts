import { limitAsync } from 'es-toolkit';
import type { AgentView } from '../boards/agents.service.js';
import type { WholeBoard } from '../boards/board.js';
import { checkAgent, type Trial } from './agent.checkup.js';
import type { Finding } from './finding.js';
import { checkChromium, checkContainer, checkGit, checkPostgres, checkSandbox } from './machine.checkup.js';

/** An agent takes hundreds of megabytes just to start. */
const AGENTS_AT_ONCE = 2;

interface Setup extends Pick<Trial, 'config' | 'executors' | 'secretsOf'> {
  agents: AgentView[];
  boards: Pick<WholeBoard, 'key' | 'executor' | 'settings'>[];
  previewed?: string[];
}

/** Looks at all that runs depend on, in this process's environment. It needs no server. */
export async function checkup({ agents, boards, previewed = [], ...rest }: Setup): Promise<Finding[]> {
  const { home, databaseUrl, role } = rest.config;
  const areAllOnHost = (some: Setup['boards']) => some.length > 0 && some.every((one) => one.executor === 'host');
  const contained = boards.filter(({ executor }) => role.works && executor === 'container');
  // The browser of a preview runs in the sandbox, also for a board that has a container.
  const needsSandbox = ({ key, executor }: Setup['boards'][number]) =>
    executor === 'sandbox' || (executor === 'container' && previewed.includes(key));
  const [git, postgres, sandbox, chromium, ...containers] = await Promise.all([
    checkGit(),
    checkPostgres(home, databaseUrl),
    checkSandbox(home, role.works && (boards.length === 0 || boards.some(needsSandbox))),
    checkChromium(previewed),
    ...contained.map(({ key, settings }) => checkContainer(rest.executors, key, settings.container)),
  ]);
  const check = limitAsync((agent: AgentView) => {
    const { container } = contained.find(({ key }) => agent.boards.includes(key))?.settings ?? {};
    if (container) return checkAgent(agent, { ...rest, executor: 'container', container });
    const isOnHost = sandbox.state !== 'ok' || areAllOnHost(boards.filter(({ key }) => agent.boards.includes(key)));
    return checkAgent(agent, { ...rest, executor: isOnHost ? 'host' : 'sandbox' });
  }, AGENTS_AT_ONCE);
  const ofAgents = await Promise.all(agents.map((agent) => check(agent)));
  return [git, postgres, sandbox, ...containers, chromium, ...ofAgents.flat()];
}
