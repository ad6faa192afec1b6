import { limitAsync } from 'es-toolkit';
import type { AgentView } from '../boards/agents.service.js';
import { checkAgent, type Trial } from './agent.checkup.js';
import type { Finding } from './finding.js';
import { checkChromium, checkGit, checkPostgres, checkSandbox } from './machine.checkup.js';

/** An agent takes hundreds of megabytes just to start. */
const AGENTS_AT_ONCE = 2;

interface Setup extends Pick<Trial, 'config' | 'executors' | 'secretsOf'> {
  agents: AgentView[];
  boards: { key: string; executor: string }[];
  previewed?: string[];
}

/** Looks at all that runs depend on, in this process's environment. It needs no server. */
export async function checkup({ agents, boards, previewed = [], ...rest }: Setup): Promise<Finding[]> {
  const { home, databaseUrl } = rest.config;
  const areAllOnHost = (some: Setup['boards']) => some.length > 0 && some.every((one) => one.executor === 'host');
  const [git, postgres, sandbox, chromium] = await Promise.all([
    checkGit(),
    checkPostgres(home, databaseUrl),
    checkSandbox(home, !areAllOnHost(boards)),
    checkChromium(previewed),
  ]);
  const check = limitAsync((agent: AgentView) => {
    const isOnHost = sandbox.state !== 'ok' || areAllOnHost(boards.filter(({ key }) => agent.boards.includes(key)));
    return checkAgent(agent, { ...rest, executor: isOnHost ? 'host' : 'sandbox' });
  }, AGENTS_AT_ONCE);
  return [git, postgres, sandbox, chromium, ...(await Promise.all(agents.map((agent) => check(agent)))).flat()];
}
