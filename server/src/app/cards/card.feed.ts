import { Injectable } from '@nestjs/common';
import { Broadcast } from '../../infra/queue/broadcast.js';
import type { Card } from '../../protocol/card.js';
import type { CardEvent, Stamp } from '../../protocol/events.js';
import type { Board } from '../boards/board.js';

export interface CardChange extends Stamp {
  board: Board;
  before: Card;
  card: Card;
  events: CardEvent[];
  asksAnew: boolean;
}

/** Hears the changes that may alter someone's inbox. Keys and ids are in capitals, so it is neither. */
export const INBOX_TOPIC = 'inbox';

export const EVERY_CARD = '*';

/** Changes to cards, heard only after they are committed. A topic is a card's id or a board's key. */
@Injectable()
export class CardFeed extends Broadcast<CardChange> {
  /** The keys of boards on which a save went unanswered. It may have been committed, and nobody has heard of it. */
  readonly doubts = new Broadcast<string>();
}
