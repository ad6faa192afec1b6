import { resolve } from 'node:path';
import which from 'which';
import { launchOf, type Agent, type Circumstances } from '../../protocol/agent.js';
import { messageOf } from '../../protocol/text.js';
import { Adapters, installAdvice } from '../adapters/adapters.js';
import type { ContainedProcess } from '../executors/contained-process.js';
import type { Executor } from '../executors/executor.js';
import { SandboxFault } from '../executors/sandbox/enclosure.js';
import { AgentFailure } from './agent-failure.js';

interface Site extends Circumstances {
  /** The data folder, and the server's address. */
  server: { home: string; url: string };
  cwd: string;
  secrets: Record<string, string>;
  confine: (agent: Agent) => Executor;
}

/** Finds an agent's command, and starts it in an executor. */
export async function startAgent(agent: Agent, site: Site): Promise<ContainedProcess> {
  const { server, cwd, secrets, confine, token } = site;
  const { command: name, args, env: own } = launchOf(new Adapters(server.home).located(agent), site);
  const env = { ...secrets, ...own, SLUICE_URL: server.url, SLUICE_TOKEN: token };
  try {
    const command = which.sync(name.includes('/') ? resolve(cwd, name) : name, { path: own.PATH });
    return await confine({ ...agent, command, args }).start({ command, args, cwd, env }, agent.env);
  } catch (cause) {
    if (cause instanceof SandboxFault) throw cause;
    const message = `the command ${name} did not start (${messageOf(cause)}). ${installAdvice(agent)}`;
    throw new AgentFailure('not_installed', message, { cause });
  }
}
