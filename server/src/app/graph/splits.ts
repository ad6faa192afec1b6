import { Injectable } from '@nestjs/common';
import { isNil } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { actorOn, denyOutsider, isTeammate, signatureOf, type Actor } from '../../protocol/actor.js';
import type { CardSource } from '../../protocol/card-input.js';
import type { Card } from '../../protocol/card.js';
import { stepsOfSplit } from '../../protocol/commands/goal.command.js';
import { denySplit, proposalToAnswer, proposeSplit } from '../../protocol/commands/split.command.js';
import { hasLanded } from '../../protocol/delivery.js';
import { denyCycleIn, rewire, type Touched } from '../../protocol/graph/rewiring.js';
import { outsideOf, readSplit, retiredBy, type Split } from '../../protocol/graph/split.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { Censor } from '../boards/censor.js';
import { CardDoor } from '../cards/card.door.js';
import { CardReader, type CardView } from '../cards/card.reader.js';
import { CardStore } from '../cards/card.store.js';
import { FactGatherer } from '../cards/fact.gatherer.js';
import { Goals } from '../cards/goals.js';
import { edgesFrom } from '../cards/link.queries.js';

export interface Confirmation {
  /** In place of what was proposed, unless it is empty. */
  edited: CardSource;
  proposalId?: number | null;
  land?: boolean | null;
}

/** Turns a card into a goal with sub-cards, or gives a goal a new plan. */
@Injectable()
export class Splits {
  constructor(
    private readonly db: Database,
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
    private readonly goals: Goals,
    private readonly reader: CardReader,
    private readonly censor: Censor,
  ) {}

  /** A person's split is made at once. Anyone else's is a proposal. */
  async split(actor: Actor, cardId: string, source: CardSource, land?: boolean | null): Promise<CardView | Refusal> {
    const goal = await this.store.open(actor, cardId);
    if (goal instanceof Refusal) return goal;
    const split = readSplit(source);
    if (split instanceof Refusal) return split;
    if (isTeammate(actorOn(actor, goal.boardKey))) return this.make(actor, goal.id, () => split, land);
    const censored = await this.censor.pass(actor, goal.id, split);
    const examined = await this.examine(goal, censored);
    const flaw = examined instanceof Refusal ? examined : undefined;
    const result = await this.door.submit(actor, goal.id, proposeSplit(censored, flaw));
    return result instanceof Refusal ? result : (result.answer ?? this.reader.view(result.card));
  }

  async confirm(actor: Actor, cardId: string, { edited, proposalId, land }: Confirmation): Promise<CardView | Refusal> {
    const split = isNil(edited.yaml ?? edited.fields) ? undefined : readSplit(edited);
    if (split instanceof Refusal) return split;
    const splitOf = (goal: Card) => {
      const proposal = denyOutsider(actorOn(actor, goal.boardKey)) ?? proposalToAnswer(goal, proposalId);
      return proposal instanceof Refusal ? proposal : (split ?? proposal.split);
    };
    return this.make(actor, cardId, splitOf, land);
  }

  /**
   * Makes the sub-cards, retires those that they replace and rewires their dependants, all or nothing. The actor is a
   * person or the server. `splitOf` is asked again whenever a rival has changed one of the cards first.
   */
  async make(
    actor: Actor,
    cardId: string,
    splitOf: (goal: Card) => Split | Refusal,
    land?: boolean | null,
  ): Promise<CardView | Refusal> {
    const unborn: Card[] = [];
    const refusal = await this.door.submitAll(actor, async () => {
      const goal = await this.store.open(actor, cardId);
      if (goal instanceof Refusal) return goal;
      const split = splitOf(goal);
      if (split instanceof Refusal) return split;
      const touched = await this.examine(goal, split);
      if (touched instanceof Refusal) return touched;
      unborn.push(...(await this.door.conceive(actor, goal.boardKey, Math.max(0, split.cards.length - unborn.length))));
      const landBy = land ? signatureOf(actorOn(actor, goal.boardKey)) : undefined;
      return stepsOfSplit({ goal, split, unborn: unborn.slice(0, split.cards.length), ...touched, landBy });
    });
    // The sub-cards that a new plan keeps are to land too.
    return refusal ?? (land ? await this.goals.land(actor, cardId) : undefined) ?? this.reader.read(actor, cardId);
  }

  /** Asked before the cards are given numbers, so that a refusal leaves no gap, and names them by their keys. */
  async examine(goal: Card, split: Split): Promise<Touched | Refusal> {
    const board = await this.boards.of(goal);
    const facts = await this.gatherer.gather(board, goal, { links: outsideOf(split) });
    const refusal = denySplit({ card: goal, board, facts }, split);
    if (refusal) return refusal;
    const touched = await this.touchedBy(goal, split);
    const named = [...rewire(goal, split, touched).values()].flat();
    return denyCycleIn(goal, split, touched, await edgesFrom(this.db, [goal.id, ...named])) ?? touched;
  }

  private async touchedBy(goal: Card, split: Split): Promise<Touched> {
    const retiring = await this.goals.unlandedAmong(retiredBy(split).filter((id) => goal.subCards?.includes(id)));
    const ids = retiring.map(({ id }) => id);
    const links = await this.db.cardLink.findMany({
      where: { onId: { in: ids }, cardId: { notIn: [goal.id, ...ids] } },
    });
    const dependants = await this.store.getMany(links.map(({ cardId }) => cardId));
    return { retiring, dependants: dependants.filter((card) => !hasLanded(card)) };
  }
}
