import { Injectable } from '@nestjs/common';
import { mapValues, noop } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Broadcast } from '../../infra/queue/broadcast.js';
import { Bus } from '../../infra/team/bus.js';
import { Nodes } from '../../infra/team/nodes.js';
import { Notices } from '../../infra/team/notices.js';
import { boardKeyOf } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import type { CardEvent, Stamp } from '../../protocol/events.js';
import type { Board } from '../boards/board.js';

export interface CardChange extends Stamp {
  board: Board;
  before: Card;
  card: Card;
  events: CardEvent[];
}

/** All that other nodes are told of a change. */
interface Told {
  cardId: string;
  gists: Record<string, unknown>;
}

export const EVERY_CARD = '*';

/**
 * Changes to cards, heard only after they are committed. A topic is a card's id or a board's key. A whole change stays
 * on the node that made it, and the others get only the gists that are shared.
 */
@Injectable()
export class CardFeed {
  /** Changes may have gone unheard: on the board of this key, or with null on any. The topic is `EVERY_CARD`. */
  readonly doubts = new Broadcast<string | null>();
  private readonly own = new Broadcast<CardChange>();
  private readonly stirs = new Broadcast<Card | undefined>();
  private readonly gists = new Broadcast<unknown>();
  private readonly shares: Record<string, (change: CardChange) => unknown> = {};
  /** The boards of changes that other nodes have not been told of. */
  private readonly untold = new Set<string>();

  constructor(
    private readonly bus: Bus,
    private readonly config: Config,
    nodes: Nodes,
    notices: Notices,
  ) {
    bus.listen<Told>('cards', (told) => this.hear(told));
    bus.onGap(() => this.doubtHere(null));
    notices.listen('untold', (boardKey) => this.doubtHere(boardKey));
    // Postgres carries what Redis could not, once a heartbeat. If that fails too, this node is about to be missed.
    nodes.onLook(() => {
      for (const boardKey of this.untold) notices.tell('untold', boardKey).catch(noop);
      this.untold.clear();
    });
  }

  /**
   * The node that makes a change takes its gist, and then every node hears that, unless it is undefined. It crosses as
   * JSON, so keep it small. Every node shares the same, as its services are made, and a name stands for one gist.
   */
  share<Gist>(name: string, gistOf: (change: CardChange) => Gist | undefined, hear: (gist: Gist) => void): void {
    this.shares[name] = gistOf;
    this.gists.listen(name, (gist) => hear(gist as Gist));
  }

  /** Hears, on every node, that some card has had an event of this type. */
  onEvent(type: CardEvent['type'], hear: () => void): void {
    this.share(type, ({ events }) => events.some((event) => event.type === type) || undefined, hear);
  }

  /** Hears only what this node saves, so in a team one node hears each change. */
  listenHere(topic: string, listener: (change: CardChange) => void): () => void {
    return this.own.listen(topic, listener);
  }

  /** Hears that a card may have changed, on any node. It is given the card if this node saved it. */
  onStir(topic: string, listener: (card: Card | undefined) => void): () => void {
    return this.stirs.listen(topic, listener);
  }

  /** Looks now, and again after each stir, until `look` finds something or `signal` aborts. */
  until<T>(topic: string, look: () => Promise<T | undefined>, signal: AbortSignal): Promise<T | undefined> {
    return this.stirs.until(topic, look, signal);
  }

  /** For the door. */
  announce(change: CardChange): void {
    const { card } = change;
    const told = { cardId: card.id, gists: mapValues(this.shares, (gistOf) => gistOf(change)) };
    if (!this.config.isAlone)
      void this.bus.tell('cards', told).then((reached) => reached === 0 && this.untold.add(card.boardKey));
    for (const topic of [card.id, card.boardKey, EVERY_CARD]) this.own.publish(topic, change);
    this.hear(told, card);
  }

  /** For the door, when a save goes unanswered. It may have been committed, and nobody has heard of it. */
  doubt(boardKey: string): void {
    if (this.config.isAlone) this.doubtHere(boardKey);
    else this.untold.add(boardKey);
  }

  private hear({ cardId, gists }: Told, card?: Card): void {
    for (const topic of [cardId, boardKeyOf(cardId)]) this.stirs.publish(topic, card);
    for (const [name, gist] of Object.entries(gists)) if (gist !== undefined) this.gists.publish(name, gist);
  }

  private doubtHere(boardKey: string | null): void {
    const isAffected = (topic: string) => boardKey === null || topic === boardKey || boardKeyOf(topic) === boardKey;
    for (const topic of this.stirs.topics().filter(isAffected)) this.stirs.publish(topic, undefined);
    this.doubts.publish(EVERY_CARD, boardKey);
  }
}
