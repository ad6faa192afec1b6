import { resolve } from 'node:path';
import { Injectable } from '@nestjs/common';
import which from 'which';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { Config } from '../../infra/config/config.js';
import { SetupError } from '../../infra/config/setup-error.js';
import type { ContainedProcess } from '../../infra/executors/contained-process.js';
import type { Executor } from '../../infra/executors/executor.js';
import { Executors } from '../../infra/executors/executors.js';
import { SandboxFault } from '../../infra/executors/sandbox/enclosure.js';
import { launchOf, type Agent } from '../../protocol/agent.js';
import type { ExecutorName } from '../../protocol/settings/sandbox.js';
import { messageOf } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { SecretStore } from '../boards/secret.store.js';

interface Launching {
  agent: Agent;
  model: string | null;
  token: string;
}

interface Site {
  executor: ExecutorName;
  cwd: string;
  secrets?: Record<string, string>;
  confine: (agent: Agent) => Executor;
}

/** Starts an agent's process. */
@Injectable()
export class AgentLauncher {
  constructor(
    private readonly executors: Executors,
    private readonly secrets: SecretStore,
    private readonly config: Config,
  ) {}

  /** For a card, in the board's executor. The worktree's folder must exist, and may still be empty. */
  async launch({
    board,
    cardId,
    ...launching
  }: Launching & { board: Board; cardId: string }): Promise<ContainedProcess> {
    const { work } = board.repository;
    const confine = (agent: Agent) => work.executorFor(cardId, agent);
    const secrets = await this.secrets.variablesFor(board.key, 'agents').catch((cause: unknown) => {
      throw cause instanceof SetupError ? new AgentFailure('misconfigured', cause.message, { cause }) : cause;
    });
    return this.start(launching, { executor: board.executor, cwd: work.worktreeOf(cardId), secrets, confine });
  }

  /** With no board, to see whether it starts. Of the user's folders it can write only to `cwd` and its own state. */
  launchIn(cwd: string, executor: ExecutorName, agent: Agent): Promise<ContainedProcess> {
    const confine = (found: Agent) => this.executors.get(executor, { writable: [cwd], for: found });
    return this.start({ agent, model: null, token: 'none' }, { executor, cwd, confine });
  }

  private async start({ agent, model, token }: Launching, { executor, cwd, secrets, confine }: Site) {
    const { command: name, args, env: own } = launchOf(agent, { model, isSandboxed: executor !== 'host' });
    const env = { ...secrets, ...own, SLUICE_URL: this.config.url, SLUICE_TOKEN: token };
    try {
      const command = which.sync(name.includes('/') ? resolve(cwd, name) : name, { path: own.PATH });
      return await confine({ ...agent, command, args }).start({ command, args, cwd, env }, agent.env);
    } catch (cause) {
      if (cause instanceof SandboxFault) throw cause;
      const install = agent.install ?? 'Install it, or give its full path with: sluice agent add';
      const message = `the command ${name} did not start (${messageOf(cause)}). ${install}`;
      throw new AgentFailure('not_installed', message, { cause });
    }
  }
}
