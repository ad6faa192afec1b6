import { Injectable } from '@nestjs/common';
import { Broadcast } from '../../infra/queue/broadcast.js';
import type { Card } from '../../protocol/card.js';
import type { CardEvent, Stamp } from '../../protocol/events.js';

export interface CardChange extends Stamp {
  card: Card;
  events: CardEvent[];
}

/** Changes to cards, heard only after they are committed. A topic is a card's id or a board's key. */
@Injectable()
export class CardFeed extends Broadcast<CardChange> {}
