import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { committedPaths } from '../../infra/git/changed-paths.js';
import type { Notes } from '../../protocol/brief.js';
import type { Card } from '../../protocol/card.js';
import type { CardEvent } from '../../protocol/events.js';
import { chooseLessons } from '../../protocol/lessons/choice.js';
import { SETBACK_EVENTS, setbackIn } from '../../protocol/lessons/setback.js';
import { overlapsOf, plannedPaths } from '../../protocol/overlap.js';
import { specialistIn } from '../../protocol/turns.js';
import type { Board } from '../boards/board.js';
import { buildersOn } from './builders.js';

const EVENTS_SEARCHED = 100;

/** What a brief tells from beyond the card: the lessons for its paths, and who else is at work on them. */
@Injectable()
export class BriefNotes {
  constructor(private readonly db: Database) {}

  async about(board: Board, card: Card): Promise<Notes> {
    const lane = board.workflow.lane(card.lane);
    const specialist = specialistIn(lane, card.run?.specialist);
    const [lessons, setback, builders] = await Promise.all([
      this.lessonsFor(board, card),
      specialist?.tools.includes('propose_lesson') ? this.lastSetback(card.id) : undefined,
      lane.builds && card.sections.plan ? buildersOn(this.db, board) : [],
    ]);
    const neighbours = [...overlapsOf(card, board, builders)].map(({ cardId }) => cardId);
    return { lessons, invitesLesson: setback !== undefined, neighbours };
  }

  /** The card's newest rejection or failed gate, in words. */
  async lastSetback(cardId: string): Promise<string | undefined> {
    const rows = await this.db.event.findMany({
      where: { cardId, type: { in: [...SETBACK_EVENTS] } },
      select: { data: true },
      orderBy: { id: 'desc' },
      take: EVENTS_SEARCHED,
    });
    return rows.map(({ data }) => setbackIn(data as CardEvent)).find(Boolean);
  }

  private async lessonsFor(board: Board, card: Card) {
    const lessons = await this.db.lesson.findMany({
      where: { boardKey: board.key, state: 'accepted', repository: card.repository ?? '' },
      select: { text: true, paths: true },
      orderBy: { id: 'desc' },
    });
    const hasPaths = lessons.some(({ paths }) => paths.length > 0);
    const changed = hasPaths && card.begun ? await this.changedBy(board, card) : [];
    return chooseLessons(lessons, hasPaths ? plannedPaths(card.sections) : [], changed);
  }

  /** A branch that git cannot read is the gates' to report. The plan's paths still choose the lessons. */
  private async changedBy({ repository }: Board, card: Card): Promise<string[]> {
    try {
      // A card that was never given a base has no branch, and its first hand-off runs no git for this.
      const tip = card.floor && ((await repository.work.findTip(card.id)) ?? (await lastSeen(repository, card.id)));
      return tip ? await committedPaths(repository, card.id, tip) : [];
    } catch (error) {
      faultLog('briefs', { card: card.id })(error);
      return [];
    }
  }
}

/** A card that comes from another worker has no branch here yet. */
async function lastSeen({ vault, work }: Board['repository'], cardId: string): Promise<string | undefined> {
  return (await vault.bring(cardId)).findLast(({ ref }) => ref === work.seenRefOf(cardId))?.commit;
}
