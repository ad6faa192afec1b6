import { Args, Field, Float, Int, Mutation, ObjectType, Query, Resolver, Subscription } from '@nestjs/graphql';
import { identity } from 'es-toolkit';
import { Checkpoints } from '../../app/worktrees/checkpoints.js';
import { Retention } from '../../app/worktrees/retention.js';
import { Rollbacks } from '../../app/worktrees/rollbacks.js';
import { WorkSaver } from '../../app/worktrees/work.saver.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { CardResult } from './card-mutations.resolver.js';
import type { Card } from './card.types.js';
import { OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType({ description: "A snapshot of a card's branch and files." })
class Checkpoint {
  @Field(() => Int) number!: number;
  @OptionalText('The run whose turn it follows.') runId!: string | null;
  @Field() at!: string;
  @Field({ description: "Where the card's branch stood." }) commit!: string;
  @Field({ description: "The ref in the board's mirror that holds it." }) ref!: string;
  @Field({
    description:
      "At the `adoption` of a session; after a `turn`; around a person's `edit`; for a `backup`; before a `merge` of the base, a `rollback`, a `reclaim` or a `handover`; or `stray`, for what a worker still had once the card had left it.",
  })
  why!: string;
  @Field(() => Int, { description: 'How many files differed from the commit.' }) uncommitted!: number;
  @Field(() => [String], { description: 'What it could not hold, and why.' }) omitted!: string[];
}

@ObjectType()
class Worktree {
  @Field() cardId!: string;
  @Field() lane!: string;
  @OptionalText('In a team, the name of the worker on whose disk it is.') worker!: string | null;
  @Field() path!: string;
  @Field(() => Float, { description: 'On disk, with ignored files.' }) bytes!: number;
  @OptionalText('Null while the card has a run, a claim or a pending move.') idleSince!: string | null;
  @OptionalText('When it is to be reclaimed, if the card stays idle.') goesAt!: string | null;
  @OptionalText('Why the last try to reclaim it left it in place.') keptBecause!: string | null;
}

@ObjectType()
class ReclaimedWorktree {
  @Field() cardId!: string;
  @OptionalText('The ref that holds its uncommitted files, if it had any.') savedWork!: string | null;
  @OptionalText('Why it stays. Null if it is gone.') keptBecause!: string | null;
}

@ObjectType()
class Reclamation {
  @Field(() => [ReclaimedWorktree]) worktrees!: ReclaimedWorktree[];
}

const ReclaimResult = orRefusal('ReclaimResult', Reclamation);

@ObjectType()
class SavedWork {
  @Field(() => [String], { description: 'What could not be saved, and why.' }) gaps!: string[];
}

const SaveWorkResult = orRefusal('SaveWorkResult', SavedWork);

@Resolver()
export class WorktreesResolver {
  constructor(
    private readonly snapshots: Checkpoints,
    private readonly rollbacks: Rollbacks,
    private readonly retention: Retention,
    private readonly saver: WorkSaver,
  ) {}

  @Query(() => [Checkpoint], { description: 'Oldest first.' })
  async checkpoints(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Checkpoint[]> {
    return orThrow(await this.snapshots.list(actor, cardId));
  }

  @Subscription(() => Int, {
    resolve: identity,
    description: 'The number of each new checkpoint. A 0 comes first, and again if some may have been missed.',
  })
  async checkpointTaken(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<AsyncIterator<number>> {
    return orThrow(await this.snapshots.watch(actor, cardId));
  }

  @Mutation(() => CardResult, {
    description: 'Sets branch and files to a checkpoint, after taking one of the present.',
  })
  rollBackCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('checkpoint', { type: () => Int }) checkpoint: number,
  ): Promise<Card | Refusal> {
    return this.rollbacks.rollBack(actor, cardId, checkpoint);
  }

  @Mutation(() => SaveWorkResult, {
    description: "Takes a checkpoint of every unlanded card's worktree, on every worker. A backup begins with it.",
  })
  saveWork(@Caller() actor: Actor): Promise<SavedWork | Refusal> {
    return this.saver.saveAll(actor);
  }

  @Query(() => [Worktree], { description: 'It measures each folder, which can take seconds.' })
  async worktrees(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<Worktree[]> {
    return orThrow(await this.retention.list(actor, boardId));
  }

  @Mutation(() => ReclaimResult, { description: 'Removes worktrees now, once their uncommitted work is in a ref.' })
  async reclaimWorktrees(
    @Caller() actor: Actor,
    @Args('target', { description: "A card's id, or a board's key for all that are finished or due." }) target: string,
  ): Promise<Reclamation | Refusal> {
    const worktrees = await this.retention.reclaim(actor, target);
    return worktrees instanceof Refusal ? worktrees : { worktrees };
  }
}
