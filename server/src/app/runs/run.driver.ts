import { once } from 'node:events';
import { Injectable } from '@nestjs/common';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { AgentSession } from '../../infra/acp/agent-session.js';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { SYSTEM } from '../../protocol/actor.js';
import { resumedBrief } from '../../protocol/brief.js';
import type { Card } from '../../protocol/card.js';
import type { Command } from '../../protocol/commands/command.js';
import { failRun, hitUsageLimit, interruptRun } from '../../protocol/commands/failure.command.js';
import { noteSession } from '../../protocol/commands/run.command.js';
import { endTurn, mustWait } from '../../protocol/commands/turn.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { supervisionOf } from '../../protocol/settings/supervision.js';
import { budgetsFor } from '../../protocol/spending.js';
import { messageOf } from '../../protocol/text.js';
import { AgentsService } from '../boards/agents.service.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardDoor } from '../cards/card.door.js';
import { CardFeed } from '../cards/card.feed.js';
import { CardWatch } from '../cards/card.watch.js';
import { Workplaces } from '../cards/workplaces.js';
import { PermissionDesk } from '../permissions/permission.desk.js';
import { Checkpoints } from '../worktrees/checkpoints.js';
import { AgentPauses } from './agent-pauses.js';
import { AgentLauncher } from './agent.launcher.js';
import { Conversation } from './conversation.js';
import { Lease } from './lease.js';
import { Ledger } from './ledger.js';
import type { LiveRun, StartedRun } from './live-run.js';
import { Transcripts } from './transcripts.js';
import { Halt } from './watchdog.js';

/** Plays one run: starts its agent in the card's worktree, prompts it until the run is over, and stops it. */
@Injectable()
export class RunDriver {
  constructor(
    private readonly door: CardDoor,
    private readonly feed: CardFeed,
    private readonly watch: CardWatch,
    private readonly workplaces: Workplaces,
    private readonly checkpoints: Checkpoints,
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly desk: PermissionDesk,
    private readonly transcripts: Transcripts,
    private readonly launcher: AgentLauncher,
    private readonly ledger: Ledger,
    private readonly pauses: AgentPauses,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  /** Settles when the agent's processes are gone. If it throws, the lease runs out and the reconciler steps in. */
  async drive(run: StartedRun): Promise<void> {
    const { card, runId, token } = run;
    const lease = new Lease(this.ledger, card, runId);
    try {
      const board = await this.boards.get(card.boardKey);
      const mask = (await this.policies.maskOf(board)).and(token);
      const transcript = this.transcripts.writerFor(runId, mask);
      const holdsCard = (now: Card) => now.run?.id === runId;
      await this.workplaces.occupy(card.id, async () => {
        await this.watch.during(card.id, holdsCard, (now, over) =>
          this.play(board, { ...run, card: now, lease, transcript, mask, over }),
        );
        await Promise.all([lease.renew(), transcript.endTurn(), this.checkpoints.take(card, runId)]);
      });
      // This does nothing unless the run still holds the card.
      await this.door.submit(SYSTEM, card.id, interruptRun(runId, this.shutdown.signal.aborted ? 'stopped' : 'lost'));
    } finally {
      await lease.release();
    }
  }

  private async play(board: Board, run: LiveRun): Promise<void> {
    const { card, runId, mask, over } = run;
    const ended = once(over, 'abort');
    const conversation = new Conversation(run, {
      rules: () => {
        const { settings, workflow } = this.boards.latest(board);
        return { ...supervisionOf({ settings }), budgets: budgetsFor(settings, workflow.lane(card.lane).specialist) };
      },
      rule: (use, withdrawn) =>
        this.desk.rule({ board: this.boards.latest(board), cardId: card.id, runId, mask }, use, withdrawn),
    });
    const stopListening = this.feed.listen(card.id, (change) => conversation.see(change.card));
    let session: AgentSession | undefined;
    let hasBegun = false;
    try {
      const agent = await this.agents.find(run.agent);
      if (agent instanceof Refusal) throw new AgentFailure('misconfigured', agent.message);
      const { worktree, brief } = await this.workplaces.prepare(card, true);
      over.throwIfAborted();
      const process = await this.launcher.launch({ ...run, board, cardId: card.id, agent });
      session = new AgentSession(agent, process, conversation.listener);

      const resumed = await Promise.race([this.open(session, board, worktree, run), ended.then(() => false)]);
      hasBegun = true;
      await this.converse(conversation, session, resumed ? resumedBrief(brief) : brief, run);
    } catch (error) {
      if (over.aborted) return;
      // The next run must find what this one has spent.
      await run.lease.renew();
      await this.door.submit(SYSTEM, card.id, await this.endingFor(error, run, hasBegun));
    } finally {
      stopListening();
      await conversation.finish();
      await session?.close();
    }
  }

  /** Returns whether an earlier run's session goes on. */
  private async open(session: AgentSession, board: Board, cwd: string, run: LiveRun): Promise<boolean> {
    const { card, agent, model, mode, token } = run;
    const mcp = { url: `${this.config.url}/mcp`, token };
    const earlier = card.session?.agent === agent ? card.session : null;
    const spentUsd = earlier ? await this.ledger.costOfSession(card.id, earlier.since) : undefined;
    const { sessionId, resumed } = await session.open({
      cwd,
      mcp,
      isSandboxed: board.executor !== 'host',
      model,
      mode,
      resume: earlier?.id ?? null,
      spentUsd,
    });
    await this.door.submit(SYSTEM, card.id, noteSession(run.runId, sessionId, resumed));
    return resumed;
  }

  private async converse(
    conversation: Conversation,
    session: AgentSession,
    brief: string,
    run: LiveRun,
  ): Promise<void> {
    const { card, runId, over } = run;
    let said = await conversation.say(session, brief);
    while (!over.aborted) {
      await this.checkpoints.take(card, runId);
      const listedTools = await this.ledger.hasListedTools(runId);
      const result = await this.door.submit(SYSTEM, card.id, endTurn(runId, { ...said, listedTools }));
      if (result instanceof Refusal) throw new Error(result.message);
      const next = result.answer;
      if (next.do === 'stop') return;
      if (next.do === 'prompt') said = await conversation.say(session, next.text);
      else await this.watch.until(card.id, (now) => !mustWait(now), over);
    }
  }

  private async endingFor(error: unknown, run: LiveRun, hasBegun: boolean): Promise<Command<undefined>> {
    if (error instanceof Halt) return error.command;
    const cause = run.mask.text(messageOf(error));
    run.transcript.add({ kind: 'notice', text: cause });
    if (!(error instanceof AgentFailure)) return failRun(run.runId, { kind: 'machine_fault', cause });
    const { kind, resetsAt } = error;
    if (kind !== 'usage_limit')
      return failRun(run.runId, { kind: kind === 'crashed' && !hasBegun ? 'failed_to_start' : kind, cause });
    await this.pauses.begin(run.agent, cause, resetsAt);
    return hitUsageLimit(run.runId, cause);
  }
}
