import { resolve } from 'node:path';
import which from 'which';
import { launchOf, type Agent, type Circumstances } from '../../protocol/agent.js';
import { messageOf } from '../../protocol/text.js';
import { Adapters, installAdvice } from '../adapters/adapters.js';
import type { ContainedProcess, Launch } from '../executors/contained-process.js';
import type { Executor } from '../executors/executor.js';
import { SandboxFault } from '../executors/sandbox/enclosure.js';
import { AgentFailure } from './agent-failure.js';

interface Site extends Circumstances {
  /** The data folder, and the server's address. */
  server: { home: string; url: string };
  cwd: string;
  secrets: Record<string, string>;
}

/** The agent with the full path of its command, and how to start that. It throws if there is no such command. */
export function findAgent(agent: Agent, site: Site): { agent: Agent; launch: Launch } {
  const { server, cwd, secrets, token } = site;
  const { command: name, args, env: own } = launchOf(new Adapters(server.home).located(agent), site);
  const env = { ...secrets, ...own, SLUICE_URL: server.url, SLUICE_TOKEN: token };
  const command = which.sync(name.includes('/') ? resolve(cwd, name) : name, { path: own.PATH });
  return { agent: { ...agent, command, args }, launch: { command, args, cwd, env } };
}

/** Finds an agent's command, and starts it in an executor. */
export async function startAgent(
  agent: Agent,
  site: Site & { confine: (agent: Agent) => Executor },
): Promise<ContainedProcess> {
  try {
    const found = findAgent(agent, site);
    return await site.confine(found.agent).start(found.launch, agent.env);
  } catch (cause) {
    if (cause instanceof SandboxFault) throw cause;
    const message = `the command ${agent.command} did not start (${messageOf(cause)}). ${installAdvice(agent)}`;
    throw new AgentFailure('not_installed', message, { cause });
  }
}
