import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { denyBoard, isPerson, type Actor } from '../../protocol/actor.js';
import { openQuestion, type Priority } from '../../protocol/card.js';
import { mentionsAmong } from '../../protocol/inbox.js';
import { activityOf } from '../../protocol/narration.js';
import { forbidden, invalid, type Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardFeed, INBOX_TOPIC, type CardChange } from '../cards/card.feed.js';
import { progressOf } from '../cards/card.store.js';
import { inBrief } from '../cards/card.views.js';

const SHOWN = 100;
const NEWS_LENGTH = 200;

export interface InboxChange {
  /** What has newly come to wait, for a notification. */
  news: { cardId: string; title: string; text: string } | null;
}

const denyAgent = (actor: Actor) =>
  isPerson(actor) ? undefined : forbidden(`Only a person has an inbox, and this token's role is ${actor.role}.`);

/** What waits for a person, on every board that they can see: cards that ask for anyone, and comments that name them. */
@Injectable()
export class Inbox {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly feed: CardFeed,
  ) {}

  /** Each part is read only if it is asked for, since every open tab asks for the count. */
  async open(actor: Actor) {
    const refusal = denyAgent(actor);
    if (refusal) return refusal;
    const boardKey = { in: (await this.boards.list(actor)).map(({ key }) => key) };
    const waits = { boardKey, needsPersonSince: { not: null } };
    const mentions = { personId: actor.id, card: { boardKey } };
    return {
      count: async () =>
        (await this.db.card.count({ where: waits })) + (await this.db.mention.count({ where: mentions })),
      waits: async () => {
        const omit = { description: true, sections: true } as const;
        const rows = await this.db.card.findMany({
          where: waits,
          omit,
          orderBy: { needsPersonSince: 'desc' },
          take: SHOWN,
        });
        return rows.map((row) => {
          const card = { ...row, ...progressOf(row), priority: row.priority as Priority };
          const question = openQuestion(card);
          return {
            card: inBrief(card),
            since: row.needsPersonSince?.toISOString() ?? '',
            question: question && pick(question, ['id', 'kind', 'text']),
            commit: card.attention?.commit ?? null,
          };
        });
      },
      mentions: async () => {
        const include = { card: { select: { title: true } } };
        const rows = await this.db.mention.findMany({ where: mentions, include, orderBy: { id: 'desc' }, take: SHOWN });
        return rows.map(({ id, cardId, card, by, text, at }) => {
          return { id: String(id), cardId, title: card.title, by, text: text as string, at: at.toISOString() };
        });
      },
    };
  }

  /** Takes the caller's mentions out of their inbox, and returns how many. The comments stay. */
  async dismiss(actor: Actor, ids: string[]): Promise<{ count: number } | Refusal> {
    const refusal = denyAgent(actor);
    if (refusal) return refusal;
    if (ids.length > SHOWN || !ids.every((id) => /^\d{1,18}$/.test(id)))
      return invalid(`Give the ids of at most ${SHOWN} mentions.`);
    return this.db.mention.deleteMany({ where: { personId: actor.id, id: { in: ids.map(BigInt) } } });
  }

  /** Says when the inbox may have changed. The first message says that the watch has begun. */
  watch(actor: Actor) {
    return (
      denyAgent(actor) ??
      this.feed.stream<InboxChange>(INBOX_TOPIC, { news: null }, (change) =>
        denyBoard(actor, change.card.boardKey) ? undefined : { news: newsFor(actor, change) },
      )
    );
  }
}

/** Nobody is told of what they did themselves. */
function newsFor({ id }: Actor, { card, events, actor, asksAnew }: CardChange): InboxChange['news'] {
  const mention = mentionsAmong(events).find(({ personId }) => personId === id);
  const text = mention ? `${actor.name}: ${mention.text}` : asksAnew && activityOf(card);
  return text && actor.id !== id ? { cardId: card.id, title: card.title, text: clip(text, NEWS_LENGTH) } : null;
}
