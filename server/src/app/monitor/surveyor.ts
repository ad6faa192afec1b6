import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit';
import { Database, type Prisma } from '../../infra/database/database.js';
import { committedPaths, statusByFile } from '../../infra/git/changed-paths.js';
import type { Repository } from '../../infra/git/repositories.js';
import { Worktree } from '../../infra/git/worktree.js';
import type { Card } from '../../protocol/card.js';
import { hasLanded } from '../../protocol/delivery.js';
import type { Footprint } from '../../protocol/footprint.js';
import { clip, messageOf } from '../../protocol/text.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';

export const MOST_CARDS = 50;

/** Finds the cards that the monitor is about, and asks git what each has changed. */
@Injectable()
export class Surveyor {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
  ) {}

  /** Those whose runs are in this state, the oldest run first. There is one too many if there are more. */
  async withRuns({ key }: WholeBoard, which: Prisma.RunWhereInput): Promise<Card[]> {
    const runs = await this.db.run.findMany({
      where: { boardKey: key, ...which },
      select: { cardId: true },
      orderBy: { queuedAt: 'asc' },
      take: MOST_CARDS + 1,
    });
    const cards = await this.cards.getMany(runs.map(({ cardId }) => cardId));
    return runs.flatMap(({ cardId }) => cards.filter(({ id }) => id === cardId));
  }

  /** One after another, so that looking takes one core at most from those who are working. */
  async live(cards: Card[]): Promise<Footprint[]> {
    const found: Footprint[] = [];
    for (const card of cards) {
      found.push(
        await this.look(card, async (repository) => {
          if (!new Worktree(repository, card.id).isComplete) return {};
          const { commit, uncommitted } = await statusByFile(repository, card.id);
          return { uncommitted, committed: await committedPaths(repository, card.id, commit) };
        }),
      );
    }
    return found;
  }

  /** The newest cards that have commits and have not landed. Their worktrees are left alone. */
  async unlanded(board: WholeBoard, except: Card[]): Promise<Footprint[]> {
    const tipsOf = memoize((repository: Repository) => repository.work.tips());
    const found: Footprint[] = [];
    for (const card of await this.begun(board, except)) {
      found.push(
        await this.look(card, async (repository) => {
          const tip = (await tipsOf(repository)).get(repository.work.branchOf(card.id));
          return { committed: tip ? await committedPaths(repository, card.id, tip) : [] };
        }),
      );
    }
    return found;
  }

  private async begun({ key: boardKey, workflow }: WholeBoard, except: Card[]): Promise<Card[]> {
    const lanes = workflow.lanes.filter(
      (lane) => lane.holding || (workflow.buildLaneUpTo(lane) && !workflow.isLast(lane)),
    );
    const others = { notIn: except.map(({ id }) => id) };
    const [underWay, done] = await Promise.all([
      this.db.card.findMany({
        where: { boardKey, archived: false, lane: { in: lanes.map(({ id }) => id) }, id: others },
        select: { id: true },
        orderBy: { number: 'desc' },
        take: MOST_CARDS,
      }),
      this.db.delivery.findMany({
        where: { boardKey, state: { in: ['ready', 'queued', 'published'] }, cardId: others },
        select: { cardId: true },
        orderBy: { since: 'desc' },
        take: MOST_CARDS,
      }),
    ]);
    const cards = await this.cards.getMany([...underWay.map(({ id }) => id), ...done.map(({ cardId }) => cardId)]);
    return cards.filter((card) => card.begun && !card.archived && !hasLanded(card)).sort((a, b) => a.number - b.number);
  }

  private async look(card: Card, read: (repository: Repository) => Promise<Partial<Footprint>>): Promise<Footprint> {
    const empty = { card, committed: [], uncommitted: [], trouble: null };
    if (hasLanded(card)) return empty;
    try {
      return { ...empty, ...(await read((await this.boards.of(card)).repository)) };
    } catch (error) {
      return { ...empty, trouble: clip(messageOf(error), 300) };
    }
  }
}
