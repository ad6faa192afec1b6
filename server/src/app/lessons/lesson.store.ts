import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { Database, type Prisma } from '../../infra/database/database.js';
import type { BoardRules } from '../../protocol/board.js';
import { wordingOf, type Shelf } from '../../protocol/lessons/lesson.js';
import { shownRepository } from '../../protocol/repository.js';

export type LessonRow = Prisma.LessonGetPayload<object>;
type Place = Pick<LessonRow, 'boardKey' | 'repository' | 'text'> & Partial<Pick<LessonRow, 'id' | 'cardId'>>;

/** A board's lessons, for one writer at a time. */
export class LessonTable {
  constructor(readonly rows: Prisma.TransactionClient['lesson']) {}

  /** The rest of the repository's lessons, as they stand to this one. */
  async around({ id, boardKey, repository, text, cardId }: Place): Promise<Shelf> {
    const others = { boardKey, repository, id: { not: id } };
    const twins = await this.rows.findMany({ where: { ...others, wordings: { has: wordingOf(text) } } });
    return {
      twin: twins.find(({ state }) => state !== 'dismissed') ?? twins[0] ?? null,
      waiting: await this.rows.count({ where: { ...others, state: 'proposed' } }),
      accepted: await this.rows.count({ where: { ...others, state: 'accepted' } }),
      fromCard: cardId ? await this.rows.count({ where: { cardId } }) : 0,
    };
  }

  add(lesson: Omit<LessonRow, 'id' | 'at' | 'wordings'>): Promise<LessonRow> {
    return this.rows.create({ data: { ...lesson, wordings: [wordingOf(lesson.text)], at: new Date() } });
  }
}

@Injectable()
export class LessonStore {
  constructor(private readonly db: Database) {}

  /** The caps, and the rule against duplicates, span rows. So they hold under races only with a lock. */
  locked<Result>(boardKey: string, work: (table: LessonTable) => Promise<Result>): Promise<Result> {
    return this.db.$transaction(async (db) => {
      await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`${boardKey} lessons`}, 0))`;
      return work(new LessonTable(db.lesson));
    });
  }

  /** Newest first, and without those that were dismissed. */
  list(boardKey: string): Promise<LessonRow[]> {
    return this.db.lesson.findMany({
      where: { boardKey, state: { in: ['proposed', 'accepted'] } },
      orderBy: { id: 'desc' },
    });
  }

  async waitingOn(boardKeys: string[]) {
    const where = { boardKey: { in: boardKeys }, state: 'proposed' };
    const groups = await this.db.lesson.groupBy({
      by: ['boardKey'],
      where,
      _count: true,
      orderBy: { boardKey: 'asc' },
    });
    return groups.map(({ boardKey, _count }) => ({ boardId: boardKey, count: _count }));
  }
}

export type LessonView = ReturnType<typeof viewOfLesson>;

export function viewOfLesson(lesson: LessonRow, board: Pick<BoardRules, 'repositoryNames'>) {
  return {
    ...pick(lesson, ['id', 'state', 'text', 'paths', 'cardId', 'cause', 'by', 'decidedBy']),
    repository: shownRepository({ repository: lesson.repository || undefined }, board),
    at: lesson.at.toISOString(),
  };
}
