import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { SYSTEM } from '../../protocol/actor.js';
import { Refusal, unavailable } from '../../protocol/refusal.js';
import { clip, messageOf } from '../../protocol/text.js';
import { denyUnguardable } from '../../protocol/workflows/plan-approval.js';
import { mayLandUnapproved } from '../../protocol/workflows/source.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { WorkflowLoader, type Chosen } from '../boards/workflow.loader.js';
import { Refitter } from './refitter.js';
import { WorkflowsService } from './workflows.service.js';

/** A source that does not answer is not asked in every round. */
const PAUSE_AFTER_FAULT_MS = 30_000;

/** Finishes changes that were cut off, and keeps each board that follows its first repository in step with the base. */
@Injectable()
export class WorkflowKeeper {
  private readonly busy = new Set<string>();
  /** A board's state is a new object whenever its row is written. */
  private readonly looks = new WeakMap<WholeBoard['workflowState'], { base?: string; nextAt?: number }>();

  constructor(
    private readonly boards: BoardsService,
    private readonly loader: WorkflowLoader,
    private readonly service: WorkflowsService,
    private readonly refitter: Refitter,
    private readonly shutdown: Shutdown,
  ) {}

  /** It does not wait for the work, since a remote may be slow and a board large. */
  async sweep(): Promise<void> {
    for (const board of await this.boards.list(SYSTEM)) {
      const isKept = board.change !== undefined || board.workflowState.origin === 'repository';
      if (!isKept || this.busy.has(board.key)) continue;
      this.busy.add(board.key);
      void (board.change ? this.refitter.finish(board) : this.follow(board))
        .catch(this.shutdown.faultLog('workflows'))
        .finally(() => this.busy.delete(board.key));
    }
  }

  private async follow(board: WholeBoard): Promise<void> {
    const { mirror } = (await this.boards.of({ boardKey: board.key })).repository;
    const last = this.looks.get(board.workflowState);
    if (performance.now() < (last?.nextAt ?? 0)) return;
    const base = await mirror.recentBase().catch((error: unknown) => unavailable(messageOf(error)));
    if (base instanceof Refusal) {
      const { workflowState } = await this.noteTrouble(board, `${mirror.baseBranch} cannot be read: ${base.message}`);
      this.looks.set(workflowState, { nextAt: performance.now() + PAUSE_AFTER_FAULT_MS });
      return;
    }
    if (base === last?.base) return;

    const found = await this.loader.inRepository(mirror, base);
    if (found instanceof Refusal) await this.noteTrouble(board, found.message);
    else if (found.yaml === board.workflowState.yaml) await this.noteTrouble(board, null);
    else await this.take(board, found);
    this.looks.set(board.workflowState, { base });
  }

  private async take(board: WholeBoard, found: Chosen): Promise<void> {
    const objection = mayLandUnapproved(board.workflow)
      ? `It has no approval gate, so a card may have written the new one on ${board.first.base}. An admin can read that, and take it with: sluice board workflow ${board.key} --from-repository`
      : denyUnguardable(found.workflow, board.settings)?.message;
    if (objection) await this.noteTrouble(board, objection);
    else {
      const changed = await this.service.adopt(SYSTEM, board, found, []);
      if (!(changed instanceof Refusal)) await this.refitter.finish(changed);
    }
  }

  private async noteTrouble(board: WholeBoard, why: string | null): Promise<WholeBoard> {
    const { revision, trouble } = board.workflowState;
    const workflowTrouble = why && `The board keeps its last good workflow. ${clip(why.replaceAll('\0', ''), 4000)}`;
    if (workflowTrouble === trouble) return board;
    return (await this.boards.saveWorkflow(board.key, revision, { workflowTrouble })) ?? board;
  }
}
