import { Injectable } from '@nestjs/common';
import { faultLog } from '../../infra/fault-log.js';
import { Broadcast } from '../../infra/queue/broadcast.js';
import { Bus } from '../../infra/team/bus.js';
import type { Card } from '../../protocol/card.js';
import type { CardEvent, Stamp } from '../../protocol/events.js';
import { asksAnew, stirsInbox } from '../../protocol/inbox.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';

export interface CardChange extends Stamp {
  board: Board;
  before: Card;
  card: Card;
  events: CardEvent[];
  asksAnew: boolean;
}

type Saved = Omit<CardChange, 'asksAnew'>;

/** Hears the changes that may alter someone's inbox. Keys and ids are in capitals, so it is neither. */
export const INBOX_TOPIC = 'inbox';

export const EVERY_CARD = '*';

/** Changes to cards, heard only after they are committed. A topic is a card's id or a board's key. */
@Injectable()
export class CardFeed extends Broadcast<CardChange> {
  /** The keys of boards on which a save went unanswered. It may have been committed, and nobody has heard of it. */
  readonly doubts = new Broadcast<string>();
  /** Only what this node has saved, for what must be told once in the whole team. */
  readonly savedHere = new Broadcast<Saved>();
  private relayed = Promise.resolve();

  constructor(
    private readonly bus: Bus,
    boards: BoardsService,
  ) {
    super();
    const log = faultLog('feed');
    bus.listen<Omit<Saved, 'board'>>('cards', (saved) => {
      this.relayed = this.relayed
        .then(async () => this.hear({ ...saved, board: await boards.of(saved.card) }))
        .catch(log);
    });
  }

  /** For the door. Every node hears of it. */
  announce(saved: Saved): void {
    this.savedHere.publish(EVERY_CARD, saved);
    this.hear(saved);
    const events = saved.events.map((event) => ('bytes' in event ? { ...event, bytes: undefined } : event));
    void this.bus.tell('cards', { ...saved, board: undefined, events });
  }

  private hear(saved: Saved): void {
    const { before, card, events } = saved;
    const change = { ...saved, asksAnew: asksAnew(before, card) };
    for (const topic of [card.id, card.boardKey, EVERY_CARD]) this.publish(topic, change);
    if (stirsInbox(before, card, events)) this.publish(INBOX_TOPIC, change);
  }
}
