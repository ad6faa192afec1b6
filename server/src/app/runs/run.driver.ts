import { Injectable } from '@nestjs/common';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import type { AgentSession } from '../../infra/acp/agent-session.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Disk } from '../../infra/disk.js';
import { holdPort } from '../../infra/executors/ports.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import type { Command } from '../../protocol/commands/command.js';
import { failRun, hitUsageLimit, interruptRun } from '../../protocol/commands/failure.command.js';
import { endTurn, mustWait } from '../../protocol/commands/turn.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { supervisionOf } from '../../protocol/settings/supervision.js';
import { budgetsFor } from '../../protocol/spending.js';
import { messageOf } from '../../protocol/text.js';
import { specialistIn } from '../../protocol/turns.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardDoor } from '../cards/card.door.js';
import { CardWatch } from '../cards/card.watch.js';
import { Workplaces } from '../cards/workplaces.js';
import { PermissionDesk } from '../permissions/permission.desk.js';
import type { Preview } from '../previews/preview.js';
import { Previews } from '../previews/previews.js';
import { Checkpoints } from '../worktrees/checkpoints.js';
import { AgentPauses } from './agent-pauses.js';
import { Conversation } from './conversation.js';
import { Leases } from './lease.js';
import { Ledger } from './ledger.js';
import type { LiveRun, StartedRun } from './live-run.js';
import { SessionOpener } from './session.opener.js';
import { Transcripts } from './transcripts.js';
import { Halt } from './watchdog.js';

const BROWSER_IS_READY = 'The browser has your answer now. Call browse with no steps to get it, and go on.';

/** Plays one run: starts its agent in the card's worktree, prompts it until the run is over, and stops it. */
@Injectable()
export class RunDriver {
  constructor(
    private readonly door: CardDoor,
    private readonly watch: CardWatch,
    private readonly workplaces: Workplaces,
    private readonly checkpoints: Checkpoints,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly desk: PermissionDesk,
    private readonly previews: Previews,
    private readonly transcripts: Transcripts,
    private readonly opener: SessionOpener,
    private readonly ledger: Ledger,
    private readonly leases: Leases,
    private readonly pauses: AgentPauses,
    private readonly disk: Disk,
    private readonly shutdown: Shutdown,
  ) {}

  /** Settles when the agent's processes are gone. If it throws, the lease runs out and the reconciler steps in. */
  async drive(run: StartedRun): Promise<void> {
    const { card, runId, token } = run;
    const { port, release } = await holdPort();
    const lease = this.leases.take(card, runId);
    try {
      const board = await this.boards.of(card);
      const mask = (await this.policies.maskOf(board)).and(token);
      const transcript = this.transcripts.writerFor(runId, mask);
      const holdsCard = (now: Card) => now.run?.id === runId;
      await this.workplaces.occupy(card.id, async () => {
        await this.watch.during(card.id, holdsCard, (now, over) => {
          const live = { ...run, board, card: now, lease, transcript, port, mask, over };
          return this.previews.during(live, (preview) => this.play(live, preview));
        });
        await Promise.all([lease.renew(), transcript.endTurn(), this.checkpoints.take(card, runId)]);
      });
      // This does nothing unless the run still holds the card.
      const how = this.disk.look() ? 'disk_full' : this.shutdown.signal.aborted ? 'stopped' : 'lost';
      await this.door.submit(SYSTEM, card.id, interruptRun(runId, how));
    } finally {
      release();
      await this.leases.release(lease);
    }
  }

  private async play(run: LiveRun, preview: Preview): Promise<void> {
    const { board, card, runId, mask, over } = run;
    const conversation = new Conversation(run, {
      rules: () => {
        const { settings, workflow } = this.boards.latest(board);
        const specialist = specialistIn(workflow.lane(card.lane), card.run?.specialist);
        return { ...supervisionOf({ settings }), budgets: budgetsFor(settings, specialist) };
      },
      awaitsPreview: () => preview.isAwaited,
      rule: (use, withdrawn) =>
        this.desk.rule({ board: this.boards.latest(board), cardId: card.id, runId, mask }, use, withdrawn),
    });
    const stopListening = this.watch.follow(card.id, (now) => conversation.see(now));
    let session: AgentSession | undefined;
    try {
      const opened = await this.opener.open(run, conversation.listener);
      session = opened.session;
      await this.converse(conversation, session, opened.brief, run, preview);
    } catch (error) {
      if (over.aborted) return;
      // The next run must find what this one has spent.
      await run.lease.renew();
      await this.door.submit(SYSTEM, card.id, await this.endingFor(error, run, session !== undefined));
    } finally {
      stopListening();
      await conversation.finish();
      await session?.close();
    }
  }

  private async converse(
    conversation: Conversation,
    session: AgentSession,
    brief: string,
    run: LiveRun,
    preview: Preview,
  ): Promise<void> {
    const { card, runId, over } = run;
    let said = await conversation.say(session, brief);
    while (!over.aborted) {
      while (await preview.awaitUnread()) said = await conversation.say(session, BROWSER_IS_READY);
      await this.checkpoints.take(card, runId);
      const { listedTools, hasLease } = await this.ledger.standingOf(runId);
      if (!hasLease) throw new Halt(interruptRun(runId, 'lost'));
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
    // An agent whose token has stopped working fails in many ways, and none of them is its fault.
    if (!(await this.ledger.standingOf(run.runId)).hasLease) return interruptRun(run.runId, 'lost');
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
