import { Injectable } from '@nestjs/common';
import { groupBy, memoize, partition, pick } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database, type Prisma } from '../../infra/database/database.js';
import { committedPaths, statusByFile } from '../../infra/git/changed-paths.js';
import type { Repository } from '../../infra/git/repositories.js';
import { Worktree } from '../../infra/git/worktree.js';
import { Calls } from '../../infra/team/calls.js';
import type { Card } from '../../protocol/card.js';
import { hasLanded } from '../../protocol/delivery.js';
import type { Footprint } from '../../protocol/footprint.js';
import { clip, messageOf } from '../../protocol/text.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';
import { CheckpointStore } from '../cards/checkpoint.store.js';

export const MOST_CARDS = 50;

type Changes = Omit<Footprint, 'card'>;
type Subject = Pick<Card, 'id' | 'boardKey' | 'repository'>;

const NONE: Changes = { committed: [], uncommitted: [], trouble: null };
const troubleIn = (error: unknown): Changes => ({ ...NONE, trouble: clip(messageOf(error), 300) });

/** Finds the cards that the monitor is about, and asks git what each has changed. */
@Injectable()
export class Surveyor {
  private readonly lookOn;

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly checkpoints: CheckpointStore,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.lookOn = calls.define('footprints', this.lookHere.bind(this));
  }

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

  live(cards: Card[]): Promise<Footprint[]> {
    return this.survey(cards, true);
  }

  /** The newest cards that have commits and have not landed. Their worktrees are left alone. */
  async unlanded(board: WholeBoard, except: Card[]): Promise<Footprint[]> {
    return this.survey(await this.begun(board, except), false);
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

  private async survey(cards: Card[], isLive: boolean): Promise<Footprint[]> {
    const { nodeId, role } = this.config;
    const found = new Map<string, Changes>();
    const [saved, held] = partition(
      cards.filter((card) => !hasLanded(card)),
      ({ standIn }) => standIn?.why === 'handover',
    );
    for (const card of saved) found.set(card.id, await this.inCheckpoint(card).catch(troubleIn));
    const byWorker = groupBy(
      held.filter(({ worker }) => worker ?? role.works),
      ({ worker }) => worker ?? nodeId,
    );
    const looks = Object.entries(byWorker).map(async ([worker, own]) => {
      const subjects = own.map((card) => pick(card, ['id', 'boardKey', 'repository']));
      const all = await this.lookOn(worker, subjects, isLive).catch((error: unknown) =>
        own.map(() => troubleIn(error)),
      );
      own.forEach(({ id }, index) => found.set(id, all[index] ?? NONE));
    });
    await Promise.all(looks);
    return cards.map((card) => ({ card, ...(found.get(card.id) ?? NONE) }));
  }

  /** For a card that is between two workers. */
  private async inCheckpoint(card: Card): Promise<Changes> {
    const { mirror, vault } = (await this.boards.of(card)).repository;
    const { commit, paths } = await this.checkpoints.get(card.id, card.standIn?.checkpoint ?? 0);
    await vault.bring(card.id);
    const { files } = await mirror.examine(commit, await mirror.lastBase());
    return { ...NONE, committed: files.map(({ path }) => path), uncommitted: paths };
  }

  /** One after another, so that looking takes one core at most from those who are working. */
  private async lookHere(cards: Subject[], isLive: boolean): Promise<Changes[]> {
    const tipsOf = memoize((repository: Repository) => repository.work.tips());
    const read = async ({ id, ...card }: Subject): Promise<Changes> => {
      const { repository } = await this.boards.of(card);
      if (isLive && !new Worktree(repository, id).isComplete) return NONE;
      const { commit, uncommitted } = isLive
        ? await statusByFile(repository, id)
        : { commit: (await tipsOf(repository)).get(repository.work.branchOf(id)), uncommitted: [] };
      return { ...NONE, uncommitted, committed: commit ? await committedPaths(repository, id, commit) : [] };
    };
    const found: Changes[] = [];
    for (const card of cards) found.push(await read(card).catch(troubleIn));
    return found;
  }
}
