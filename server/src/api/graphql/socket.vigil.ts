import type { WebSocket } from '@fastify/websocket';
import { Injectable } from '@nestjs/common';
import { Access } from '../../app/accounts/access.js';
import { CardFeed } from '../../app/cards/card.feed.js';
import type { Actor } from '../../protocol/actor.js';

/** A code after which clients connect again, and so are judged afresh. The web app knows it too. */
const ACCESS_CHANGED = 4205;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Closes a socket as soon as its actor is no longer what it was when the socket opened. */
@Injectable()
export class SocketVigil {
  constructor(
    private readonly access: Access,
    private readonly cards: CardFeed,
  ) {}

  /** Listens first and then reads the actor again, so that no change falls between the two. */
  async keep(socket: WebSocket, actor: Actor): Promise<Actor | undefined> {
    if (socket.readyState !== socket.OPEN) return undefined;
    const { id, session, cardId } = actor;
    const end = () => socket.close(ACCESS_CHANGED, 'Access has changed');

    for (const topic of session ? [id, session.id] : [id]) socket.once('close', this.access.feed.listen(topic, end));
    if (session) {
      const expiry = setTimeout(end, Math.min(session.expiresAt - Date.now(), LONGEST_TIMER_MS)).unref();
      socket.once('close', () => clearTimeout(expiry));
    }
    if (cardId !== null) {
      const open = new AbortController();
      socket.once('close', () => open.abort());
      const runHasEnded = async () => ((await this.access.current(actor)) ? undefined : true);
      void this.cards.until(cardId, runHasEnded, open.signal).then(end, end);
    }
    return this.access.current(actor);
  }
}
