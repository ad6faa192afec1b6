import { once } from 'node:events';
import { Injectable } from '@nestjs/common';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { Config } from '../../infra/config/config.js';
import type { ContainedProcess } from '../../infra/executors/contained-process.js';
import { HostExecutor } from '../../infra/executors/host.executor.js';
import { launchOf, type Agent } from '../../protocol/agent.js';
import { messageOf } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';

interface Launching {
  board: Board;
  cardId: string;
  token: string;
  agent: Agent;
  model: string | null;
}

/** Starts an agent's process for a card, in the board's executor. */
@Injectable()
export class AgentLauncher {
  constructor(
    private readonly executor: HostExecutor,
    private readonly config: Config,
  ) {}

  async launch({ board, cardId, token, agent, model }: Launching): Promise<ContainedProcess> {
    const { command, args, env: own } = launchOf(agent, { model, isSandboxed: board.executor !== 'host' });
    const env = { ...own, SLUICE_URL: this.config.url, SLUICE_TOKEN: token };
    const cwd = board.repository.work.worktreeOf(cardId);
    const process = this.executor.start({ command, args, cwd, env }, agent.env);
    await once(process.child, 'spawn').catch((cause: unknown) => {
      const install = agent.install ?? 'Install it, or give its full path with: sluice agent add';
      const message = `the command ${command} did not start (${messageOf(cause)}). ${install}`;
      throw new AgentFailure('not_installed', message, { cause });
    });
    return process;
  }
}
