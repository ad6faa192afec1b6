import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { SYSTEM, type Signature } from '../../protocol/actor.js';
import { askPermission, withdrawQuestion } from '../../protocol/commands/run.command.js';
import { auditEntryOf, type Decision } from '../../protocol/permissions/audit.js';
import type { Verdict } from '../../protocol/permissions/judge.js';
import { describeCall } from '../../protocol/permissions/question.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import { clip } from '../../protocol/text.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardWatch } from '../cards/card.watch.js';
import { AuditLog } from './audit.log.js';
import { PermissionJudge } from './permission.judge.js';

interface Asker {
  board: Board;
  cardId: string;
  runId: string;
  mask: Mask;
}

/** `why` is for the agent to read. */
export type Ruling = { allowed: true } | { allowed: false; why: string };

const FAULT: Decision = {
  decision: 'deny',
  by: 'fault',
  rule: null,
  person: null,
  act: '',
  why: 'Sluice could not judge or record the request, through no fault of yours. Try it again.',
};

/** Rules on a run's permission requests: by the policy, or else by asking a person, one request at a time. */
@Injectable()
export class PermissionDesk {
  private readonly turns = new KeyedMutex();

  constructor(
    private readonly db: Database,
    private readonly door: CardDoor,
    private readonly watch: CardWatch,
    private readonly boards: BoardsService,
    private readonly judge: PermissionJudge,
    private readonly audit: AuditLog,
  ) {}

  /** Nothing is allowed that is not on record. */
  async rule(asker: Asker, use: ToolUse, withdrawn: AbortSignal): Promise<Ruling> {
    const fault = (error: unknown) => {
      faultLog('permissions', { run: asker.runId })(error);
      return FAULT;
    };
    const made = await this.decide(asker, use, withdrawn).catch(fault);
    const { decision, by, act, why } = await this.audit.append(auditEntryOf(asker, use, made)).then(() => made, fault);
    if (decision === 'allow') return { allowed: true };
    const about = act && by !== 'person' ? ` (${clip(asker.mask.text(act), 200)})` : '';
    return { allowed: false, why: why + about };
  }

  private async decide(asker: Asker, use: ToolUse, withdrawn: AbortSignal): Promise<Decision> {
    const judged = () => this.judge.verdictsOn(this.boards.latest(asker.board), asker.cardId, use);
    const before = await judged();
    const [verdict] = before;
    if (verdict.effect !== 'ask') return { ...verdict, decision: verdict.effect, person: null };

    const answer = await this.ask(asker, asker.mask.text(describeCall(use)), withdrawn);
    if (!answer)
      return {
        ...verdict,
        decision: 'deny',
        by: 'withdrawn',
        person: null,
        why: 'It was withdrawn before any answer came.',
      };
    const { person } = answer;
    if (!answer.isYes) return { ...verdict, decision: 'deny', by: 'person', person, why: 'A person denied it.' };

    // A link or the policy may have changed while the person decided.
    const after = await judged();
    if (after[0].effect === 'deny') return { ...after[0], decision: 'deny', person };
    if (asksMore(after, before)) {
      const why = 'What it would touch, or the policy, changed while a person decided. Ask again.';
      return { ...after[0], decision: 'deny', person, why };
    }
    return { ...verdict, decision: 'allow', by: 'person', person, why: 'A person allowed it.' };
  }

  /** A person's answer to this very request. It is held until the run has a slot again. */
  private ask({ cardId, runId }: Asker, text: string, withdrawn: AbortSignal) {
    return this.turns.run(runId, async () => {
      const asked = withdrawn.aborted ? null : await this.door.submit(SYSTEM, cardId, askPermission(runId, text));
      const id = asked instanceof Refusal ? null : asked?.answer;
      if (!id) return undefined;

      const card = await this.watch.until(cardId, ({ run }) => run?.id !== runId || !run.parked, withdrawn);
      if (!card) await this.door.submit(SYSTEM, cardId, withdrawQuestion(id));
      const question = card?.run?.question;
      if (question?.id !== id || question.answer === null) return undefined;
      return { isYes: question.answer === 'allow', person: await this.whoAnswered(cardId, id) };
    });
  }

  /** A question's id is the version of the card that stored it, and a card has one question at a time. */
  private async whoAnswered(cardId: string, questionId: number): Promise<string> {
    const where = { cardId, type: 'answered', version: { gt: questionId } };
    const { actor } = await this.db.event.findFirstOrThrow({ where, orderBy: { id: 'asc' } });
    return (actor as unknown as Signature).name;
  }
}

const asksMore = (after: Verdict[], before: Verdict[]) =>
  after.some(({ effect, act }) => effect === 'ask' && !before.some((one) => one.act === act));
