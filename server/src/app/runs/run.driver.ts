import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { AgentSession } from '../../infra/acp/agent-session.js';
import { noop } from 'es-toolkit';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { Board } from '../boards/board.js';
import { Config } from '../../infra/config/config.js';
import { boardKeyOf, SYSTEM } from '../../protocol/actor.js';
import type { Agent } from '../../protocol/agent.js';
import type { Card } from '../../protocol/card.js';
import { failRun, interruptRun } from '../../protocol/commands/run.command.js';
import { endTurn } from '../../protocol/commands/turn.command.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import { messageOf } from '../../protocol/text.js';
import { AgentsService } from '../boards/agents.service.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardDoor } from '../cards/card.door.js';
import { CardWatch } from '../cards/card.watch.js';
import { Workplaces } from '../cards/workplaces.js';
import { PermissionDesk } from '../permissions/permission.desk.js';
import { AgentLauncher } from './agent.launcher.js';
import type { TranscriptWriter } from './transcript.writer.js';
import { Transcripts } from './transcripts.js';

/** After the card has moved on, how long the agent has to read the answer to its own `move_card`. */
const LAST_WORD_MS = 300;

export interface StartedRun {
  cardId: string;
  runId: string;
  token: string;
}

interface LiveRun extends StartedRun {
  transcript: TranscriptWriter;
  /** Hides its token, and what the copied files hold. */
  mask: Mask;
  /** Aborts when the run no longer holds the card, or the server stops. */
  over: AbortSignal;
}

/** Plays one run: starts its agent in the card's worktree, prompts it until the run is over, and stops it. */
@Injectable()
export class RunDriver {
  constructor(
    private readonly door: CardDoor,
    private readonly watch: CardWatch,
    private readonly workplaces: Workplaces,
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly desk: PermissionDesk,
    private readonly transcripts: Transcripts,
    private readonly launcher: AgentLauncher,
    private readonly config: Config,
  ) {}

  /** Settles when the agent's processes are gone. */
  async drive(run: StartedRun): Promise<void> {
    const { cardId, runId, token } = run;
    const mask = (await this.policies.maskOf(await this.boards.get(boardKeyOf(cardId)))).and(token);
    const transcript = this.transcripts.writerFor(runId, mask);
    const holdsCard = (card: Card) => card.run?.id === runId;
    await this.workplaces.occupy(cardId, () =>
      this.watch.during(cardId, holdsCard, (card, over) => this.play(card, { ...run, transcript, mask, over })),
    );
    await transcript.endTurn();
    // This does nothing unless the run still holds the card, which means that the server is stopping.
    await this.door.submit(SYSTEM, cardId, interruptRun(runId));
  }

  private async play(card: Card, run: LiveRun): Promise<void> {
    const { over, token } = run;
    const ended = once(over, 'abort');
    let ending: 'failed_to_start' | 'crashed' = 'failed_to_start';
    let session: AgentSession | undefined;
    try {
      const agent = await this.agents.find(card.run?.agent ?? '');
      if (agent instanceof Refusal) throw new Error(agent.message);
      const board = await this.boards.get(card.boardKey);
      const { worktree, brief } = await this.workplaces.prepare(card, true);
      over.throwIfAborted();

      session = await this.launch(agent, board, run);
      const mcp = { url: `${this.config.url}/mcp`, token };
      const isSandboxed = board.executor !== 'host';
      await Promise.race([
        session.open({ cwd: worktree, mcp, isSandboxed, model: null, mode: null, resume: null }),
        ended,
      ]);
      over.throwIfAborted();
      ending = 'crashed';
      await Promise.race([this.converse(session, brief, run), ended.then(() => delay(LAST_WORD_MS))]);
    } catch (error) {
      if (over.aborted) return;
      const cause = run.mask.text(messageOf(error));
      run.transcript.add({ kind: 'notice', text: cause });
      await this.door.submit(SYSTEM, run.cardId, failRun(run.runId, ending, cause));
    } finally {
      await session?.close();
    }
  }

  private async launch(agent: Agent, board: Board, run: LiveRun): Promise<AgentSession> {
    const process = await this.launcher.launch({ ...run, board, agent, model: null });
    const mayUse = async (use: ToolUse, withdrawn: AbortSignal) =>
      !run.over.aborted &&
      (await this.desk.rule({ ...run, board }, use, AbortSignal.any([withdrawn, run.over]))).allowed;
    const listener = { onEntry: run.transcript.add, onProgress: noop, onUsage: noop, onUsed: noop, mayUse };
    return new AgentSession(agent, process, listener);
  }

  private async converse(session: AgentSession, brief: string, run: LiveRun): Promise<void> {
    const { cardId, runId, transcript, mask, over } = run;
    const prompt = (text: string) => session.prompt(text).finally(() => void transcript.endTurn());
    let lastWords = await prompt(brief);
    while (!over.aborted) {
      const result = await this.door.submit(SYSTEM, cardId, endTurn(runId, mask.text(lastWords)));
      if (result instanceof Refusal) throw new Error(result.message);
      const next = result.answer;
      if (next.do === 'stop') return;
      if (next.do === 'prompt') lastWords = await prompt(next.text);
      else await this.watch.until(cardId, (card) => !card.request && !card.run?.parked, over);
    }
  }
}
