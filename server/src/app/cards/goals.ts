import { Injectable } from '@nestjs/common';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import type { Command, Step } from '../../protocol/commands/command.js';
import { landWhenDone } from '../../protocol/commands/goal.command.js';
import { cancelDelivery } from '../../protocol/commands/steer.command.js';
import { countsAsLanded } from '../../protocol/graph/linked.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from './card.door.js';
import { CardStore } from './card.store.js';

/** What is done to a goal and all the cards under it at once. */
@Injectable()
export class Goals {
  constructor(
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
  ) {}

  /** Lands the sub-cards that are ready, and the rest as they become so. */
  land(actor: Actor, goalId: string): Promise<Refusal | undefined> {
    return this.submitToAll(actor, goalId, landWhenDone, ({ archived }) => !archived);
  }

  /** A push that has begun is left to finish. */
  cancelLanding(actor: Actor, goalId: string): Promise<Refusal | undefined> {
    const isWanted = ({ archived, landWhenDone, delivery }: Card) => !archived && !!landWhenDone && !delivery?.push;
    return this.submitToAll(actor, goalId, cancelDelivery, isWanted);
  }

  /** These cards and all under them, leaving out what has landed. */
  async unlandedAmong(ids: string[]): Promise<Card[]> {
    const cards = await this.store.getMany(ids);
    if (!cards[0]) return [];
    const { workflow } = await this.boards.get(cards[0].boardKey);
    const open = cards.filter((card) => !countsAsLanded(card, workflow));
    return [...open, ...(await this.unlandedAmong(open.flatMap(({ subCards = [] }) => subCards)))];
  }

  private submitToAll(actor: Actor, goalId: string, command: Command, isFor: (card: Card) => boolean) {
    return this.door.submitAll(actor, async () => {
      const goal = await this.store.open(actor, goalId);
      if (goal instanceof Refusal) return goal;
      const cards = [goal, ...(await this.unlandedAmong(goal.subCards ?? [])).filter(isFor)];
      return cards.map((card): Step => [card, command]);
    });
  }
}
