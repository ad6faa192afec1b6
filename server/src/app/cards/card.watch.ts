import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { faultLog } from '../../infra/fault-log.js';
import type { Card } from '../../protocol/card.js';
import { CardFeed } from './card.feed.js';
import { CardStore } from './card.store.js';

type Condition = (card: Card) => boolean;

/** Waits on a card's state. The feed only says when to look: what counts is the card in the database. */
@Injectable()
export class CardWatch {
  private readonly log = faultLog('feed');

  constructor(
    private readonly store: CardStore,
    private readonly feed: CardFeed,
    private readonly shutdown: Shutdown,
  ) {}

  /** The card once it meets the condition, or undefined if `signal` aborts first. */
  until(cardId: string, condition: Condition, signal: AbortSignal): Promise<Card | undefined> {
    const look = async () => {
      const card = await this.store.get(cardId);
      return condition(card) ? card : undefined;
    };
    return this.feed.until(cardId, look, signal);
  }

  /** Shows the card after each change to it, perhaps more than once and out of order. Returns the function that stops. */
  follow(cardId: string, see: (card: Card) => void): () => void {
    let isFollowing = true;
    const stop = this.feed.onStir(cardId, (card) => {
      if (card) see(card);
      else this.store.get(cardId).then((now) => isFollowing && see(now), this.log);
    });
    return () => {
      isFollowing = false;
      stop();
    };
  }

  /** Does the work if the card meets the condition. Its signal aborts when the card no longer does, or at shutdown. */
  during(cardId: string, condition: Condition, work: (card: Card, over: AbortSignal) => Promise<void>): Promise<void> {
    return this.shutdown.scope(async (scope) => {
      const card = await this.store.get(cardId);
      if (!condition(card) || scope.signal.aborted) return;
      // If the card cannot be read, it cannot be known to want this work, so that ends it too.
      void Promise.allSettled([this.until(cardId, (now) => !condition(now), scope.signal)]).then(() => {
        scope.abort();
      });
      await work(card, scope.signal);
    });
  }
}
