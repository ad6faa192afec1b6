import { Injectable } from '@nestjs/common';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { SYSTEM } from '../../protocol/actor.js';
import { askPermission, withdrawQuestion } from '../../protocol/commands/run.command.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { Board } from '../boards/board.js';
import { CardDoor } from '../cards/card.door.js';
import { CardWatch } from '../cards/card.watch.js';
import { describeCall, needsNoPermission } from './permission.policy.js';

interface Asker {
  board: Board;
  cardId: string;
  runId: string;
  mask: Mask;
}

/** `why` is for the agent to read. */
export type Ruling = { allowed: true } | { allowed: false; why: string };

/** Puts a run's permission requests to a person, one at a time. */
@Injectable()
export class PermissionDesk {
  private readonly turns = new KeyedMutex();

  constructor(
    private readonly door: CardDoor,
    private readonly watch: CardWatch,
  ) {}

  async rule({ board, cardId, runId, mask }: Asker, use: ToolUse, withdrawn: AbortSignal): Promise<Ruling> {
    if (needsNoPermission(use, board.repository.work.worktreeOf(cardId))) return { allowed: true };
    const allowed = await this.ask(cardId, runId, mask.text(describeCall(use)), withdrawn);
    return allowed ? { allowed } : { allowed, why: 'A person denied it.' };
  }

  /** True only if a person allowed this very request. The answer is held until the run has a slot again. */
  private ask(cardId: string, runId: string, text: string, withdrawn: AbortSignal): Promise<boolean> {
    return this.turns.run(runId, async () => {
      const asked = withdrawn.aborted ? null : await this.door.submit(SYSTEM, cardId, askPermission(runId, text));
      const id = asked instanceof Refusal ? null : asked?.answer;
      if (!id) return false;

      const card = await this.watch.until(cardId, ({ run }) => run?.id !== runId || !run.parked, withdrawn);
      if (!card) await this.door.submit(SYSTEM, cardId, withdrawQuestion(id));
      const question = card?.run?.question;
      return question?.id === id && question.answer === 'allow';
    });
  }
}
