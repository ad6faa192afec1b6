import { Injectable } from '@nestjs/common';
import type { Actor } from '../../protocol/actor.js';
import type { NewCard } from '../../protocol/card-input.js';
import type { Card } from '../../protocol/card.js';
import type { Command, Step } from '../../protocol/commands/command.js';
import { publishCard } from '../../protocol/commands/early-publish.command.js';
import { landWhenDone } from '../../protocol/commands/goal.command.js';
import { denyGoal } from '../../protocol/commands/order.command.js';
import { stepsOfSpan } from '../../protocol/commands/span.command.js';
import { cancelDelivery } from '../../protocol/commands/steer.command.js';
import { countsAsLanded } from '../../protocol/graph/linked.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from './card.door.js';
import { CardStore } from './card.store.js';

/** Some workflows publish before the last lane, and the card then asks for it. */
const isReadyToPublish = ({ archived, delivery, attention }: Card) =>
  !archived && (delivery !== null || attention?.reason === 'publish');

/** What is done to a goal and all the cards under it at once. */
@Injectable()
export class Goals {
  constructor(
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
  ) {}

  /** Makes a card that spans these repositories, with all its parts or not at all. Answers with its id. */
  async span(actor: Actor, boardKey: string, input: NewCard, names: string[]): Promise<string | Refusal> {
    const [whole, ...parts] = await this.door.conceive(actor, boardKey, names.length + 1);
    if (!whole) throw new Error('No card was conceived.');
    return (
      (await this.door.submitAll(actor, () => Promise.resolve(stepsOfSpan(input, names, whole, parts)))) ?? whole.id
    );
  }

  /** Opens a pull request for each sub-card that is ready, in a repository that delivers by them. */
  publish(actor: Actor, goal: Card): Promise<Refusal | undefined> {
    return this.door.submitAll(actor, async () => {
      const ready = (await this.unlandedAmong(goal.subCards ?? [])).filter(isReadyToPublish);
      if (ready.length === 0) return conflict(`No sub-card of ${goal.id} has a proven commit that has yet to land.`);
      const refusals = await Promise.all(ready.map(async (card) => denyGoal(await this.boards.of(card), 'publish')));
      const steps = ready.filter((_, place) => !refusals[place]).map((card): Step => [card, publishCard()]);
      return steps.length > 0 ? steps : (refusals[0] ?? []);
    });
  }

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
