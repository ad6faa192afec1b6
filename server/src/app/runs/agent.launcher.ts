import { Injectable } from '@nestjs/common';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { startAgent } from '../../infra/acp/start-agent.js';
import { Config } from '../../infra/config/config.js';
import { SetupError } from '../../infra/config/setup-error.js';
import type { ContainedProcess } from '../../infra/executors/contained-process.js';
import type { Agent, Circumstances } from '../../protocol/agent.js';
import type { Board } from '../boards/board.js';
import { SecretStore } from '../boards/secret.store.js';

interface Launching extends Circumstances {
  board: Board;
  cardId: string;
  agent: Agent;
}

/** Starts an agent's process for a card, in the board's executor. */
@Injectable()
export class AgentLauncher {
  constructor(
    private readonly config: Config,
    private readonly secrets: SecretStore,
  ) {}

  /** The worktree's folder must exist, and may still be empty. */
  async launch({ board, cardId, agent, model, token }: Launching): Promise<ContainedProcess> {
    const { work } = board.repository;
    const confine = (found: Agent) => work.executorFor(cardId, found);
    const secrets = await this.secrets.variablesFor(board.key, 'agents').catch((cause: unknown) => {
      throw cause instanceof SetupError ? new AgentFailure('misconfigured', cause.message, { cause }) : cause;
    });
    return startAgent(agent, { server: this.config, cwd: work.worktreeOf(cardId), model, token, secrets, confine });
  }
}
