import { Injectable } from '@nestjs/common';
import { faultLog } from '../../infra/fault-log.js';
import { actorOn, SYSTEM, type Actor } from '../../protocol/actor.js';
import { denyTool } from '../../protocol/authority.js';
import type { Card } from '../../protocol/card.js';
import { spelledOut } from '../../protocol/diff.js';
import { denyProposal, fitted, readLesson, storedLine, type LessonDraft } from '../../protocol/lessons/lesson.js';
import { lessonsIn, setbackIn } from '../../protocol/lessons/setback.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { Censor } from '../boards/censor.js';
import { Policies } from '../boards/policies.js';
import { BriefNotes } from '../cards/brief-notes.js';
import { CardFeed, EVERY_CARD } from '../cards/card.feed.js';
import { CardStore } from '../cards/card.store.js';
import { LessonStore, viewOfLesson, type LessonView } from './lesson.store.js';

const CAUSE_LENGTH = 500;

/** Puts lessons before a person: those that agents propose, and those whose words a setback already holds. */
@Injectable()
export class LessonProposer {
  constructor(
    private readonly store: LessonStore,
    private readonly cards: CardStore,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly censor: Censor,
    private readonly notes: BriefNotes,
    feed: CardFeed,
  ) {
    feed.listenHere(EVERY_CARD, ({ card, events }) => {
      for (const event of events) {
        const drafts = lessonsIn(event, card);
        if (drafts.length > 0)
          this.draw(card, drafts, setbackIn(event) ?? '').catch(faultLog('lessons', { card: card.id }));
      }
    });
  }

  async propose(caller: Actor, cardId: string, given: LessonDraft): Promise<LessonView | Refusal> {
    const card = await this.cards.open(caller, cardId);
    if (card instanceof Refusal) return card;
    const board = await this.boards.of(card);
    const actor = actorOn(caller, card.boardKey);
    const denied = denyTool('propose_lesson', { card, board, actor, now: Date.now() });
    if (denied) return denied;
    const draft = readLesson(given);
    if (draft instanceof Refusal) return draft;
    const cause = await this.notes.lastSetback(card.id);
    if (!cause) return conflict(`A lesson comes from a rejection or a failed gate, and ${card.id} has had none.`);
    return this.offer(card, given, cause, actor.name);
  }

  /** A refusal here is a duplicate or a cap at work, and nobody need hear of it. */
  private async draw(card: Card, drafts: LessonDraft[], cause: string): Promise<void> {
    for (const draft of drafts) await this.offer(card, draft, cause, SYSTEM.name);
  }

  private async offer(card: Card, given: LessonDraft, cause: string, by: string): Promise<LessonView | Refusal> {
    const { id: cardId, boardKey, repository = '' } = card;
    const board = await this.boards.of(card);
    const mask = await this.policies.maskOf(board);
    // Whoever accepts it must see all that a model would.
    const shown = (text: string) => spelledOut(storedLine(mask.text(text)));
    const paths = await this.censor.pass(SYSTEM, boardKey, given.paths);
    const draft = readLesson({ text: fitted(shown(given.text)), paths });
    if (draft instanceof Refusal) return draft;

    const origin = { cardId, cause: clip(shown(cause), CAUSE_LENGTH).toWellFormed(), by };
    const lesson = { ...draft, ...origin, boardKey, repository, state: 'proposed', decidedBy: null };
    return this.store.locked(
      boardKey,
      async (table) => denyProposal(await table.around(lesson)) ?? viewOfLesson(await table.add(lesson), board),
    );
  }
}
