import { Injectable } from '@nestjs/common';
import { Chore } from '../../infra/chore.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { SYSTEM } from '../../protocol/actor.js';
import { isOutOfPlay } from '../../protocol/card.js';
import { savedWorkOf } from '../../protocol/checkpoint.js';
import { repositoryKeyOf } from '../../protocol/repository.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';

const HOUR_MS = 60 * 60_000;

/**
 * Every fetch and push reads all the refs of its repository, and each card leaves about ten. So a mirror keeps only those
 * of cards that are still in play. The vault has the rest, and brings them again for whoever asks.
 */
@Injectable()
export class RefSweeper {
  private readonly chore = new Chore(() => this.sweepBoards().catch(this.shutdown.faultLog('refs')), HOUR_MS);

  constructor(
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly shutdown: Shutdown,
  ) {}

  /** Starts a sweep if one is due. Nothing need wait for it, since it may be cut off at any step. */
  sweep(): void {
    this.chore.startIfDue();
  }

  private async sweepBoards(): Promise<void> {
    const views = (await this.boards.list(SYSTEM)).flatMap((board) => this.boards.viewsOf(board));
    for (const board of views) await this.sweepMirror(board).catch(this.shutdown.faultLog('refs'));
  }

  private async sweepMirror({ repository: { vault }, repositoryKey }: Board): Promise<void> {
    for (const id of await vault.broughtBefore(Date.now() - HOUR_MS)) {
      this.shutdown.signal.throwIfAborted();
      const [card] = await this.cards.getMany([id]);
      // A person was told the name of a ref with unsaved work, also of one in a repository that the card has left.
      if (card && isOutOfPlay(card) && repositoryKeyOf(card) === repositoryKey && !savedWorkOf(id, card.standIn))
        await vault.dropRefs(id);
    }
  }
}
