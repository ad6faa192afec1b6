import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { committedRepositories, overlookedFiles } from '../../infra/git/checkpoint-gaps.js';
import type { Worktree } from '../../infra/git/worktree.js';
import { processesIn } from '../../infra/processes-in.js';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { savedWorkOf } from '../../protocol/checkpoint.js';
import { inRepositoryOf } from '../../protocol/commands/repository.command.js';
import { whyOutOfUse } from '../../protocol/commands/terminal.command.js';
import { hasLeft } from '../../protocol/commands/worker.command.js';
import { denyBusy, reclaimWorktree } from '../../protocol/commands/worktree.command.js';
import { conflict, Refusal, unavailable } from '../../protocol/refusal.js';
import { partsOf, repositoryKeyOf } from '../../protocol/repository.js';
import { clip, list, messageOf } from '../../protocol/text.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { CheckpointStore } from '../cards/checkpoint.store.js';
import { Guests } from '../cards/guests.js';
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
    private readonly guests: Guests,
    private readonly config: Config,
  ) {}

  /** Answers why it stays, or the ref of its uncommitted work if there was any. The folder is then in the trash. */
  async reclaim(actor: Actor, holding: Holding): Promise<Refusal | { savedWork: string | null }> {
    const { cardId } = holding.worktree;
    const refusal =
      this.denyBusyHere(await this.cards.get(cardId)) ??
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
      this.denyBusyHere(card) ??
      (isLeft ? undefined : await this.denyVisited(card)) ??
      (await denyInUse(worktree)) ??
      ((await worktree.holdsNothing()) ? undefined : await this.save(actor, card, worktree, isLeft));
    if (!refusal) await worktree.remove();
    return refusal;
  }

  private async save(actor: Actor, card: Card, worktree: Worktree, isLeft: boolean): Promise<Refusal | undefined> {
    await worktree.mend();
    if (!worktree.isComplete) return conflict('The folder is not a git worktree, so its files cannot be saved.');
    if (hasLeft(card, this.config.nodeId)) return this.saveStray(card, worktree);
    if (!isLeft) await this.workplaces.settle(card.id);
    if (worktree.isInSeries) return conflict('A rebase or a cherry-pick is under way in it.');

    const saved = await this.checkpoints.save(card, worktree, 'reclaim');
    if (saved.branch !== worktree.branch)
      return conflict(`It is on ${saved.branch ?? 'a detached HEAD'}, not on the card's branch.`);
    const refusal = await denyUnsaved(worktree, saved.omitted);
    if (refusal) return refusal;

    const result = await this.door.submit(actor, card.id, inRepositoryOf(card, reclaimWorktree(saved, card.runCount)));
    return result instanceof Refusal ? result : result.answer;
  }

  /** The card has gone on without this worktree, so its state is left alone. */
  private async saveStray(card: Card, worktree: Worktree): Promise<Refusal | undefined> {
    const saved = (await holdsNews(worktree)) ? await this.checkpoints.save(card, worktree, 'stray') : undefined;
    return denyUnsaved(worktree, saved?.omitted ?? []);
  }

  /** A terminal keeps a worktree only while its card may still need it. */
  private async denyVisited(card: Card): Promise<Refusal | undefined> {
    if (!this.guests.areIn(card.id)) return undefined;
    const why = whyOutOfUse(card, this.config.nodeId);
    if (!why) return conflict('A terminal is open in it.');
    await this.guests.dismiss(card.id, why);
    return undefined;
  }

  private denyBusyHere(card: Card): Refusal | undefined {
    return hasLeft(card, this.config.nodeId) ? undefined : denyBusy(card);
  }
}

async function holdsNews({ repository: { mirror, vault, work }, cardId, branch }: Worktree): Promise<boolean> {
  const { commit, ...status } = await work.status(cardId);
  if (status.uncommitted.length > 0 || status.branch !== branch) return true;
  if ((await vault.bring(cardId)).some((kept) => kept.commit === commit)) return false;
  return !(await mirror.has(commit)) || !(await mirror.merges.holds(await mirror.lastBase(), commit));
}

async function denyUnsaved(worktree: Worktree, omitted: string[]): Promise<Refusal | undefined> {
  const unsaved = [...omitted, ...(await committedRepositories(worktree)), ...(await overlookedFiles(worktree))];
  return unsaved.length > 0 ? conflict(`A checkpoint cannot hold ${unsaved.join('; ')}.`) : undefined;
}

async function denyInUse({ path }: Worktree): Promise<Refusal | undefined> {
  const names = uniq((await processesIn(path)).map(({ pid, name }) => `${name} (process ${pid})`));
  return names.length > 0 ? conflict(`It is in use by ${list(names, 3)}.`) : undefined;
}
