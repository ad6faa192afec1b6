import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { AgentSession, type SessionListener } from '../../infra/acp/agent-session.js';
import { startAgent } from '../../infra/acp/start-agent.js';
import { Config } from '../../infra/config/config.js';
import { SetupError } from '../../infra/config/setup-error.js';
import type { ContainedProcess } from '../../infra/executors/contained-process.js';
import { settled } from '../../infra/settled.js';
import { SYSTEM } from '../../protocol/actor.js';
import { needsFilesToStart, type Agent } from '../../protocol/agent.js';
import { resumedBrief } from '../../protocol/brief.js';
import { noteSession } from '../../protocol/commands/run.command.js';
import { besideKey } from '../../protocol/own-agent.js';
import { denySecretValue } from '../../protocol/permissions/board-secret.js';
import { Refusal } from '../../protocol/refusal.js';
import { AgentsService } from '../boards/agents.service.js';
import { SecretStore } from '../boards/secret.store.js';
import { CardDoor } from '../cards/card.door.js';
import { Workplaces } from '../cards/workplaces.js';
import { Ledger } from './ledger.js';
import type { LiveRun } from './live-run.js';

/** Gets a run as far as its first prompt: a worktree, an agent's process in the board's executor, and a session. */
@Injectable()
export class SessionOpener {
  constructor(
    private readonly agents: AgentsService,
    private readonly secrets: SecretStore,
    private readonly workplaces: Workplaces,
    private readonly ledger: Ledger,
    private readonly door: CardDoor,
    private readonly config: Config,
  ) {}

  /** If it throws, as it does once the run is over, it has left no process. */
  async open(run: LiveRun, listener: SessionListener): Promise<{ session: AgentSession; brief: string }> {
    const { card, over } = run;
    const ended = once(over, 'abort');
    const found = await this.agents.findWithKey(run.agent);
    if (found instanceof Refusal) throw new AgentFailure('misconfigured', found.message);
    const { agent, key } = found;
    // A stand-in such as `x`, for a local model, would be masked all over the place.
    if (key && !denySecretValue(key)) this.secrets.hide(card.boardKey, key);

    let session: AgentSession | undefined;
    const start = async () => (session = new AgentSession(agent, await this.launch(found, run), listener));
    const prepare = () => this.workplaces.prepare(card, true);
    try {
      // An agent takes seconds to load, and the worktree can be made ready meanwhile.
      const [started, { worktree, brief }] = needsFilesToStart(agent)
        ? await prepare().then(async (handover) => [await start(), handover] as const)
        : await settled(start(), prepare());
      const resumed = await Promise.race([this.begin(started, worktree, run, key), ended.then(() => false)]);
      over.throwIfAborted();
      return { session: started, brief: resumed ? resumedBrief(brief) : brief };
    } catch (error) {
      await session?.close();
      throw error;
    }
  }

  private async launch({ agent, key }: { agent: Agent; key?: string }, run: LiveRun): Promise<ContainedProcess> {
    const { board, card, model, token, port, over } = run;
    const { work } = board.repository;
    const cwd = work.worktreeOf(card.id);
    const secrets = await this.secrets.variablesFor(board.key, 'agents').catch((cause: unknown) => {
      throw cause instanceof SetupError ? new AgentFailure('misconfigured', cause.message, { cause }) : cause;
    });
    await mkdir(cwd, { recursive: true });
    over.throwIfAborted();
    const confine = (found: Agent) => work.executorFor(card.id, found);
    return startAgent(agent, {
      server: this.config,
      cwd,
      model,
      token,
      secrets: { PORT: String(port), ...(key ? besideKey(secrets) : secrets) },
      confine,
    });
  }

  /** Returns whether an earlier run's session goes on. */
  private async begin(session: AgentSession, cwd: string, run: LiveRun, key?: string): Promise<boolean> {
    const { board, card, agent, model, mode, token } = run;
    const earlier = card.session?.agent === agent ? card.session : null;
    const { sessionId, resumed } = await session.open({
      cwd,
      mcp: { url: `${this.config.url}/mcp`, token },
      isSandboxed: board.executor !== 'host',
      model,
      mode,
      key,
      permissions: board.settings.permissions,
      resume: earlier?.id ?? null,
      spentUsd: earlier ? await this.ledger.costOfSession(card.id, earlier.since) : undefined,
    });
    await this.door.submit(SYSTEM, card.id, noteSession(run.runId, sessionId, resumed));
    return resumed;
  }
}
