import { Injectable } from '@nestjs/common';
import { chunk, sumBy } from 'es-toolkit';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Calls } from '../../infra/team/calls.js';
import { SYSTEM } from '../../protocol/actor.js';
import { accept } from '../../protocol/commands/command.js';
import { Refusal } from '../../protocol/refusal.js';
import { isAffected } from '../../protocol/workflows/effect.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { Census } from './census.js';

/** Few enough to leave the database's connections to everyone else. */
const AT_ONCE = 4;

/** The door fits a card to the new workflow before it does anything else, so it need only be shown the card. */
const NOTHING_ELSE = { decide: () => accept() };

/** Takes the cards of a board through a change of its workflow. It may be cut off at any step, and begun again. */
@Injectable()
export class Refitter {
  private readonly underWay = new Map<string, Promise<void>>();
  private readonly finishOnLeader;

  constructor(
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly census: Census,
    private readonly shutdown: Shutdown,
    calls: Calls,
  ) {
    this.finishOnLeader = calls.defineOnLeader('refit', async (key: string) =>
      this.finishHere(await boards.reread(key)),
    );
  }

  async finish(board: WholeBoard): Promise<void> {
    if (board.change) await this.finishOnLeader(board.key);
  }

  async cardsLeft(board: WholeBoard): Promise<number> {
    return sumBy(await this.cohortsLeft(board), ({ count }) => count);
  }

  private finishHere(board: WholeBoard): Promise<void> {
    if (!board.change) return Promise.resolve();
    const name = `${board.key} ${board.change.revision}`;
    const work = this.underWay.get(name) ?? this.refit(board).finally(() => this.underWay.delete(name));
    this.underWay.set(name, work);
    return work;
  }

  private async refit(board: WholeBoard): Promise<void> {
    // A save that was judged by the old workflow may yet put a card in one of its lanes.
    await this.door.settled(board.key);
    const cohorts = await this.cohortsLeft(board);
    const urgency = ({ hasRun, archived }: (typeof cohorts)[number]) => (hasRun ? 0 : archived ? 2 : 1);
    const ids = cohorts.sort((one, other) => urgency(one) - urgency(other)).flatMap((cohort) => cohort.ids);

    const failures: unknown[] = [];
    for (const some of chunk(ids, AT_ONCE)) {
      if (this.shutdown.signal.aborted) return;
      const results = await Promise.allSettled(some.map((id) => this.door.submit(SYSTEM, id, NOTHING_ELSE)));
      const failed = results.filter((result) => result.status === 'rejected' || result.value instanceof Refusal);
      failures.push(...failed.map((result): unknown => (result.status === 'rejected' ? result.reason : result.value)));
      // One card's fault must not hold up the others, and an outage must not be met once for each card.
      if (failed.length === AT_ONCE) break;
    }
    if (failures.length > 0)
      throw new Error(`Cards of ${board.key} are not in its new workflow yet: ${String(failures[0])}`);
    await this.boards.saveWorkflow(board.key, board.workflowState.revision, { workflowChange: null });
  }

  private async cohortsLeft({ key, workflow, change }: WholeBoard) {
    if (!change) return [];
    const cohorts = await this.census.unfitted(key, change.was, change.revision);
    return cohorts.filter((cohort) => isAffected({ ...change, workflow }, cohort));
  }
}
