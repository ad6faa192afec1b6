import { Injectable } from '@nestjs/common';
import { omit, pick } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { Broadcast } from '../../infra/queue/broadcast.js';
import { actorOn, denyBoard, isPerson, isTeammate, type Actor } from '../../protocol/actor.js';
import { openQuestion, type Card, type Priority } from '../../protocol/card.js';
import { asksAnew, mentionsAmong, stirsInbox } from '../../protocol/inbox.js';
import { activityOf } from '../../protocol/narration.js';
import { forbidden, invalid, type Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardFeed, EVERY_CARD, type CardChange } from '../cards/card.feed.js';
import { progressOf } from '../cards/card.store.js';
import { inBrief, viewOfOrder } from '../cards/card.views.js';
import { SessionFeed, type SessionChange } from '../sessions/session.feed.js';
import { SessionsService } from '../sessions/sessions.service.js';

const SHOWN = 100;
const NEWS_LENGTH = 200;

interface InboxChange {
  /** What has newly come to wait, for a notification. */
  news: { cardId: string; title: string; text: string } | null;
  session?: SessionChange['news'];
}

/** A change that may alter someone's inbox. */
interface Stir {
  boardKey: string;
  cardId: string;
  title: string;
  byId: string;
  mentions: { personId: string; text: string }[];
  /** What the card asks that it did not ask before. */
  asks: string | null;
}

/** Whose inbox it is, the boards that they can see, and those of them on which they can act. */
export interface Reach {
  personId: string;
  sees: string[];
  actsOn: string[];
}

const waitsIn = ({ actsOn }: Reach) => ({ boardKey: { in: actsOn }, needsPersonSince: { not: null } });
/** A card's id names its board, so no card need be read. */
const mentionsIn = ({ personId, sees }: Reach) => ({
  personId,
  OR: sees.map((key) => ({ cardId: { startsWith: `${key}-` } })),
});

const canAct = (actor: Actor, boardKey: string) => isTeammate(actorOn(actor, boardKey));

const denyAgent = (actor: Actor) =>
  isPerson(actor) ? undefined : forbidden(`Only a person has an inbox, and this token's role is ${actor.role}.`);

/** What waits for a person, across boards: cards that they can see to, comments that name them, and their own sessions. */
@Injectable()
export class Inbox {
  /** Null when changes may have gone unheard. */
  private readonly stirs = new Broadcast<Stir | SessionChange | null>();

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly sessions: SessionsService,
    feed: CardFeed,
    sessionFeed: SessionFeed,
  ) {
    sessionFeed.listen((change) => {
      if (change?.stirsInbox) this.stirs.publish(EVERY_CARD, change);
    });
    feed.share('inbox', stirOf, (stir) => this.stirs.publish(EVERY_CARD, stir));
    feed.doubts.listen(EVERY_CARD, () => this.stirs.publish(EVERY_CARD, null));
  }

  async open(actor: Actor): Promise<Reach | Refusal> {
    const sees = (await this.boards.list(actor)).map(({ key }) => key);
    return denyAgent(actor) ?? { personId: actor.id, sees, actsOn: sees.filter((key) => canAct(actor, key)) };
  }

  async count(reach: Reach): Promise<number> {
    const waits = await this.db.card.count({ where: waitsIn(reach) });
    const mentions = await this.db.mention.count({ where: mentionsIn(reach) });
    return waits + mentions + (await this.sessions.countWaiting(reach.personId));
  }

  waitingSessions({ personId }: Reach) {
    return this.sessions.waiting({ id: personId });
  }

  async waits(reach: Reach) {
    const rows = await this.db.card.findMany({
      where: waitsIn(reach),
      omit: { description: true, sections: true },
      orderBy: { needsPersonSince: 'desc' },
      take: SHOWN,
    });
    return rows.map((row) => {
      const card = { ...omit(row, ['repository']), ...progressOf(row), priority: row.priority as Priority };
      const question = openQuestion(card);
      return {
        card: inBrief(card),
        since: row.needsPersonSince?.toISOString() ?? '',
        question: question && pick(question, ['id', 'kind', 'text', 'choices']),
        commit: card.attention?.commit ?? null,
        order: viewOfOrder(card),
      };
    });
  }

  async mentions(reach: Reach) {
    const rows = await this.db.mention.findMany({
      where: mentionsIn(reach),
      include: { card: { select: { title: true } } },
      orderBy: { id: 'desc' },
      take: SHOWN,
    });
    return rows.map(({ id, cardId, card: { title }, by, text, at }) => {
      return { id: String(id), cardId, title, by, text: text as string, at: at.toISOString() };
    });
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
      denyAgent(actor) ?? this.stirs.stream<InboxChange>(EVERY_CARD, { news: null }, (stir) => changeFor(actor, stir))
    );
  }
}

/** A block's reason does not say that it is one, and a notification shows no lane. */
const askingOf = (card: Card) => `${card.attention?.reason === 'blocked' ? 'Blocked: ' : ''}${activityOf(card) ?? ''}`;

function stirOf({ before, card, events, actor }: CardChange): Stir | undefined {
  if (!stirsInbox(before, card, events)) return undefined;
  return {
    boardKey: card.boardKey,
    cardId: card.id,
    title: card.title,
    byId: actor.id,
    mentions: mentionsAmong(events).map(({ personId, text }) => ({
      personId,
      text: clip(`${actor.name}: ${text}`, NEWS_LENGTH),
    })),
    asks: asksAnew(before, card) ? clip(askingOf(card), NEWS_LENGTH) : null,
  };
}

function changeFor(reader: Actor, stir: Stir | SessionChange | null): InboxChange | undefined {
  if (stir === null) return { news: null };
  if ('ownerId' in stir) return stir.ownerId === reader.id ? { news: null, session: stir.news } : undefined;
  return denyBoard(reader, stir.boardKey) ? undefined : { news: newsFor(reader, stir) };
}

/** Nobody is told of what they did themselves. */
function newsFor(reader: Actor, { boardKey, cardId, title, byId, mentions, asks }: Stir): InboxChange['news'] {
  const text = mentions.find(({ personId }) => personId === reader.id)?.text ?? (canAct(reader, boardKey) && asks);
  return text && byId !== reader.id ? { cardId, title, text } : null;
}
