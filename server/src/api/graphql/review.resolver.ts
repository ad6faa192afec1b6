import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Bookmarks } from '../../app/review/bookmarks.js';
import { DiffReader } from '../../app/review/diff.reader.js';
import { Drafts } from '../../app/review/drafts.js';
import { ReviewReader } from '../../app/review/review.reader.js';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { orRefusal, orThrow } from './refusal.type.js';
import {
  BatchArgs,
  Changes,
  CommitArgs,
  DiffArgs,
  DraftArgs,
  LinesArgs,
  Patch,
  ReviewState,
  Saved,
} from './review.types.js';

const SavedResult = orRefusal('SavedResult', Saved);

const saved = (card: Card | Refusal) => (card instanceof Refusal ? card : { cardId: card.id });

@Resolver()
export class ReviewResolver {
  constructor(
    private readonly diffs: DiffReader,
    private readonly reader: ReviewReader,
    private readonly bookmarks: Bookmarks,
    private readonly drafts: Drafts,
  ) {}

  @Query(() => Changes, { nullable: true, description: 'From the merge base. Null if the card has no branch yet.' })
  async changes(@Caller() actor: Actor, @Args() asked: DiffArgs): Promise<Changes | null> {
    return orThrow(await this.diffs.changes(actor, asked));
  }

  @Query(() => [Patch], {
    description: 'Of at most 50 files. After 2 MB it stops, so ask again for any that it lacks.',
  })
  async patches(
    @Caller() actor: Actor,
    @Args() asked: DiffArgs,
    @Args('paths', { type: () => [String] }) paths: string[],
  ): Promise<Patch[]> {
    return orThrow(await this.diffs.patches(actor, asked, paths));
  }

  @Query(() => [String], { description: 'Lines of a changed file as it is afterwards, counted from 1.' })
  async fileLines(@Caller() actor: Actor, @Args() asked: LinesArgs): Promise<string[]> {
    return orThrow(await this.diffs.lines(actor, asked, asked.path, asked.from, asked.count));
  }

  @Query(() => ReviewState)
  async reviewState(@Caller() actor: Actor, @Args() asked: DiffArgs): Promise<ReviewState> {
    return orThrow(await this.reader.read(actor, asked));
  }

  @Mutation(() => SavedResult, { description: 'Notes that the caller has looked at this commit.' })
  async noteLook(@Caller() actor: Actor, @Args() asked: CommitArgs): Promise<Saved | Refusal> {
    return saved(await this.bookmarks.look(actor, asked));
  }

  @Mutation(() => SavedResult, { description: 'Ticks a changed file as read by the caller, or takes the tick off.' })
  async tickFile(
    @Caller() actor: Actor,
    @Args() asked: DiffArgs,
    @Args('path') path: string,
    @Args('ticked') ticked: boolean,
  ): Promise<Saved | Refusal> {
    return saved(await this.bookmarks.tick(actor, asked, path, ticked));
  }

  @Mutation(() => SavedResult, { description: 'A comment on a line, which only its author sees until sendBack.' })
  async saveDraft(@Caller() actor: Actor, @Args() draft: DraftArgs): Promise<Saved | Refusal> {
    return saved(await this.drafts.save(actor, draft));
  }

  @Mutation(() => SavedResult)
  async discardDraft(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('id') id: string,
  ): Promise<Saved | Refusal> {
    return saved(await this.drafts.discard(actor, cardId, id));
  }

  @Mutation(() => SavedResult, {
    description: "Hands the card and all the caller's drafts to whoever writes its code.",
  })
  async sendBack(@Caller() actor: Actor, @Args() batch: BatchArgs): Promise<Saved | Refusal> {
    return saved(await this.drafts.send(actor, batch));
  }
}
