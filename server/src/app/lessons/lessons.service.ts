import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { actorOn, denyOutsider, isPerson, isTeammate, SYSTEM, type Actor } from '../../protocol/actor.js';
import { denyAnother, denyTwin, readLesson, wordingOf, type LessonDraft } from '../../protocol/lessons/lesson.js';
import { forbidden, notFound, Refusal } from '../../protocol/refusal.js';
import { repositoryNamed } from '../../protocol/repository.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Censor } from '../boards/censor.js';
import { LessonStore, viewOfLesson, type LessonView } from './lesson.store.js';

export interface LessonChange {
  state?: 'accepted' | 'dismissed';
  text?: string | null;
  paths?: string[] | null;
}

/** What people do with a board's lessons. Nothing else makes one that a brief may hold. */
@Injectable()
export class LessonsService {
  constructor(
    private readonly store: LessonStore,
    private readonly boards: BoardsService,
    private readonly censor: Censor,
  ) {}

  /** An agent that could read proposals would be taught by them before a person had agreed. */
  async list(actor: Actor, boardId: string): Promise<LessonView[] | Refusal> {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const lessons = await this.store.list(board.key);
    const shown = lessons.filter(({ state }) => state === 'accepted' || isPerson(actor));
    return shown.map((lesson) => viewOfLesson(lesson, board));
  }

  /** How many proposals wait on each board where the caller may accept them. */
  async waiting(actor: Actor) {
    if (!isPerson(actor)) return forbidden('Only a person decides on lessons.');
    const boards = await this.boards.list(actor);
    return this.store.waitingOn(boards.map(({ key }) => key).filter((key) => isTeammate(actorOn(actor, key))));
  }

  async add(actor: Actor, boardId: string, given: LessonDraft, named?: string | null): Promise<LessonView | Refusal> {
    const board = await this.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const draft = readLesson(await this.censor.pass(SYSTEM, board.key, given));
    if (draft instanceof Refusal) return draft;
    const repository = repositoryNamed(board, named) ?? '';
    if (repository instanceof Refusal) return repository;

    const origin = { cardId: null, cause: null, by: actor.name, decidedBy: actor.name };
    const lesson = { ...draft, ...origin, boardKey: board.key, repository, state: 'accepted' };
    return this.store.locked(board.key, async (table) => {
      const shelf = await table.around(lesson);
      return denyTwin(shelf.twin) ?? denyAnother(shelf) ?? viewOfLesson(await table.add(lesson), board);
    });
  }

  /** What the change leaves out stays as it is. */
  async change(actor: Actor, boardId: string, id: number, given: LessonChange): Promise<LessonView | Refusal> {
    const board = await this.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const change = await this.censor.pass(SYSTEM, board.key, given);
    return this.store.locked(board.key, async (table) => {
      const lesson = await table.rows.findFirst({ where: { id, boardKey: board.key, state: { not: 'dismissed' } } });
      if (!lesson) return notFound(`${board.key} has no lesson ${id}. Someone may have dismissed it.`);
      const draft = readLesson({ text: change.text ?? lesson.text, paths: change.paths ?? lesson.paths });
      if (draft instanceof Refusal) return draft;

      const { state = lesson.state } = change;
      const shelf = await table.around({ ...lesson, ...draft });
      const refusal = state !== 'dismissed' && (denyTwin(shelf.twin) ?? (state === 'accepted' && denyAnother(shelf)));
      if (refusal) return refusal;
      const wordings = uniq([...lesson.wordings.slice(0, 1), wordingOf(draft.text)]);
      const data = { ...draft, state, wordings, decidedBy: actor.name };
      return viewOfLesson(await table.rows.update({ where: { id }, data }), board);
    });
  }

  private async open(actor: Actor, boardId: string): Promise<WholeBoard | Refusal> {
    const board = await this.boards.open(actor, boardId);
    return board instanceof Refusal ? board : (denyOutsider(actorOn(actor, board.key)) ?? board);
  }
}
