import { Injectable } from '@nestjs/common';
import { ignoredInTheWay, overlookedFiles } from '../../infra/git/checkpoint-gaps.js';
import { actorOnlyOn, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { inRepositoryOf } from '../../protocol/commands/repository.command.js';
import { mayRollBack, rollBack } from '../../protocol/commands/worktree.command.js';
import { conflict, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardReader, type CardView } from '../cards/card.reader.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { CheckpointStore } from '../cards/checkpoint.store.js';
import { Guests } from '../cards/guests.js';
import { Workplaces } from '../cards/workplaces.js';

/** Sets a card's branch and files back to a checkpoint. */
@Injectable()
export class Rollbacks {
  private readonly restoreOnWorker;

  constructor(
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly cards: CardStore,
    private readonly reader: CardReader,
    private readonly checkpoints: CheckpointStore,
    private readonly workplaces: Workplaces,
    private readonly guests: Guests,
    workers: CardWorkers,
  ) {
    this.restoreOnWorker = workers.define('roll back', (id, actor: Actor, card: Card, number: number) =>
      workplaces.occupy(id, () => this.restore(actor, card, number)),
    );
  }

  async rollBack(actor: Actor, cardId: string, number: number): Promise<CardView | Refusal> {
    // A live run would keep this waiting for the worktree, so the door is asked before that, and again after.
    const asked = await this.door.submit(actor, cardId, mayRollBack);
    if (asked instanceof Refusal) return asked;
    const { card, answer } = asked;
    const refusal =
      answer ??
      (await this.restoreOnWorker(card.id, actorOnlyOn(actor, card.boardKey), card, number).catch((error: unknown) =>
        unavailable(`A fault of the machine: ${messageOf(error)}`),
      ));
    return refusal ?? this.reader.view(await this.cards.get(card.id));
  }

  private async restore(actor: Actor, card: Card, number: number): Promise<Refusal | undefined> {
    const wanted = await this.checkpoints.find(card.id, number);
    if (!wanted)
      return notFound(`${card.id} has no checkpoint ${number}. List them with: sluice card checkpoints ${card.id}`);

    if (wanted.repository !== (card.repository ?? null))
      return conflict(
        `Checkpoint ${number} was taken in another repository than the one that ${card.id} works in now.`,
      );
    const worktree = await this.workplaces.settle(card.id);
    if (worktree.repository !== (await this.boards.of(card)).repository)
      return conflict(`${card.id} has changed its repository meanwhile. Look at it again.`);
    await this.guests.dismiss(card.id, `${actor.name} asked to roll the card back.`);
    // Another worker may have saved it since this one took the card.
    await worktree.repository.vault.bring(card.id);
    const present = await this.checkpoints.save(card, worktree, 'rollback');
    const unsaved = [
      ...present.omitted,
      ...(await overlookedFiles(worktree)),
      ...(await ignoredInTheWay(worktree, wanted)),
    ];
    if (unsaved.length > 0) {
      const why = `The rollback could not be undone, since a checkpoint cannot hold ${unsaved.join('; ')}.`;
      return conflict(`${why} Move, remove or commit that in ${worktree.path}, and try again.`);
    }
    const result = await this.door.submit(
      actor,
      card.id,
      inRepositoryOf(card, rollBack(wanted, present, card.runCount)),
    );
    if (result instanceof Refusal) return result;
    if (result.answer) return result.answer;
    await this.workplaces.settle(card.id);
    await this.checkpoints.trim(result.card, worktree, present.number);
    return undefined;
  }
}
