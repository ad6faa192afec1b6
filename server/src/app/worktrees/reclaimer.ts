import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { committedRepositories, overlookedFiles } from '../../infra/git/checkpoint-gaps.js';
import type { Worktree } from '../../infra/git/worktree.js';
import { processesIn } from '../../infra/processes-in.js';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { savedWorkOf } from '../../protocol/checkpoint.js';
import { inRepositoryOf } from '../../protocol/commands/repository.command.js';
import { denyBusy, reclaimWorktree } from '../../protocol/commands/worktree.command.js';
import { conflict, Refusal, unavailable } from '../../protocol/refusal.js';
import { partsOf, repositoryKeyOf } from '../../protocol/repository.js';
import { clip, list, messageOf } from '../../protocol/text.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { CheckpointStore } from '../cards/checkpoint.store.js';
import { Workplaces } from '../cards/workplaces.js';
import type { Holding } from './inventory.js';

/** Takes one worktree away, if nothing in it would be lost. */
@Injectable()
export class Reclaimer {
  constructor(
    private readonly door: CardDoor,
    private readonly cards: CardStore,
    private readonly checkpoints: CheckpointStore,
    private readonly workplaces: Workplaces,
  ) {}

  /** Answers why it stays, or the ref of its uncommitted work if there was any. The folder is then in the trash. */
  async reclaim(actor: Actor, holding: Holding): Promise<Refusal | { savedWork: string | null }> {
    const { cardId } = holding.worktree;
    const refusal =
      denyBusy(await this.cards.get(cardId)) ??
      (await this.workplaces
        .occupy(cardId, () => this.remove(actor, holding))
        .catch((error: unknown) => unavailable(`A fault of the machine: ${clip(messageOf(error), 1000)}`)));
    if (refusal) return refusal;
    const { card, isLeft } = await this.cardOf(holding);
    const last = isLeft ? await this.checkpoints.last(card) : null;
    const standIn = last
      ? ({ checkpoint: last.number, why: 'reclaim', uncommitted: last.uncommitted } as const)
      : card.standIn;
    return { savedWork: savedWorkOf(cardId, standIn) };
  }

  /** For a worktree that its card has left behind, the card as it was in that repository. */
  private async cardOf({ worktree, repositoryKey }: Holding): Promise<{ card: Card; isLeft: boolean }> {
    const card = await this.cards.get(worktree.cardId);
    if (repositoryKeyOf(card) === repositoryKey) return { card, isLeft: false };
    const repository = partsOf(repositoryKey).repository ?? undefined;
    return { card: { ...card, repository, floor: null, standIn: undefined }, isLeft: true };
  }

  private async remove(actor: Actor, holding: Holding): Promise<Refusal | undefined> {
    const [{ worktree }, { card, isLeft }] = [holding, await this.cardOf(holding)];
    const refusal =
      denyBusy(card) ??
      (await denyInUse(worktree)) ??
      ((await worktree.holdsNothing()) ? undefined : await this.save(actor, card, worktree, isLeft));
    if (!refusal) await worktree.remove();
    return refusal;
  }

  private async save(actor: Actor, card: Card, worktree: Worktree, isLeft: boolean): Promise<Refusal | undefined> {
    await worktree.mend();
    if (!worktree.isComplete) return conflict('The folder is not a git worktree, so its files cannot be saved.');
    if (!isLeft) await this.workplaces.settle(card.id);
    if (worktree.isInSeries) return conflict('A rebase or a cherry-pick is under way in it.');

    const saved = await this.checkpoints.save(card, worktree, 'reclaim');
    if (saved.branch !== worktree.branch)
      return conflict(`It is on ${saved.branch ?? 'a detached HEAD'}, not on the card's branch.`);
    const unsaved = [
      ...saved.omitted,
      ...(await committedRepositories(worktree)),
      ...(await overlookedFiles(worktree)),
    ];
    if (unsaved.length > 0) return conflict(`A checkpoint cannot hold ${unsaved.join('; ')}.`);

    const result = await this.door.submit(actor, card.id, inRepositoryOf(card, reclaimWorktree(saved, card.runCount)));
    return result instanceof Refusal ? result : result.answer;
  }
}

async function denyInUse({ path }: Worktree): Promise<Refusal | undefined> {
  const names = uniq((await processesIn(path)).map(({ pid, name }) => `${name} (process ${pid})`));
  return names.length > 0 ? conflict(`It is in use by ${list(names, 3)}.`) : undefined;
}
