import { Args, ArgsType, Field, Int, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { LessonProposer } from '../../app/lessons/lesson.proposer.js';
import { LessonsService } from '../../app/lessons/lessons.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType({ description: 'A short note that later briefs hold, once a person has accepted it.' })
class Lesson {
  @Field(() => Int) id!: number;
  @OptionalText('Null on a board with one repository.') repository!: string | null;
  @Field({ description: 'proposed, accepted or dismissed' }) state!: string;
  @Field() text!: string;
  @Field(() => [String], { description: 'Globs. With none, it applies everywhere.' }) paths!: string[];
  @OptionalText('The card that it came from. Null if a person wrote it directly.') cardId!: string | null;
  @OptionalText("That card's rejection or failed gate.") cause!: string | null;
  @Field() by!: string;
  @Field() at!: string;
  @OptionalText('Who last accepted, edited or dismissed it.') decidedBy!: string | null;
}

@ObjectType()
class WaitingLessons {
  @Field() boardId!: string;
  @Field(() => Int) count!: number;
}

@ArgsType()
class NamedLesson {
  @Field() boardId!: string;
  @Field(() => Int) id!: number;
}

@ArgsType()
class LessonEdit extends NamedLesson {
  @OptionalText() text?: string | null;
  @Field(() => [String], { nullable: true }) paths?: string[] | null;
}

const LessonResult = orRefusal('LessonResult', Lesson);

@Resolver()
export class LessonsResolver {
  constructor(
    private readonly service: LessonsService,
    private readonly proposer: LessonProposer,
  ) {}

  @Query(() => [Lesson], { description: 'Newest first. Only people see those that are proposed.' })
  async lessons(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<Lesson[]> {
    return orThrow(await this.service.list(actor, boardId));
  }

  @Query(() => [WaitingLessons], { description: 'The boards where proposals wait for the caller.' })
  async waitingLessons(@Caller() actor: Actor): Promise<WaitingLessons[]> {
    return orThrow(await this.service.waiting(actor));
  }

  @Mutation(() => LessonResult, { description: 'For whoever holds a card that was rejected, or failed a gate.' })
  proposeLesson(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('text') text: string,
    @OptionalArg('paths', [String]) paths?: string[] | null,
  ): Promise<Lesson | Refusal> {
    return this.proposer.propose(actor, cardId, { text, paths: paths ?? [] });
  }

  @Mutation(() => LessonResult, { description: 'It is accepted at once.' })
  addLesson(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args('text') text: string,
    @OptionalArg('paths', [String]) paths?: string[] | null,
    @OptionalArg('repository', String) repository?: string | null,
  ): Promise<Lesson | Refusal> {
    return this.service.add(actor, boardId, { text, paths: paths ?? [] }, repository);
  }

  @Mutation(() => LessonResult, { description: 'With `text` or `paths`, it is edited first.' })
  acceptLesson(@Caller() actor: Actor, @Args() { boardId, id, ...edit }: LessonEdit): Promise<Lesson | Refusal> {
    return this.service.change(actor, boardId, id, { ...edit, state: 'accepted' });
  }

  @Mutation(() => LessonResult)
  editLesson(@Caller() actor: Actor, @Args() { boardId, id, ...edit }: LessonEdit): Promise<Lesson | Refusal> {
    return this.service.change(actor, boardId, id, edit);
  }

  @Mutation(() => LessonResult, { description: 'Proposed or accepted, it goes, and is not proposed again.' })
  dismissLesson(@Caller() actor: Actor, @Args() { boardId, id }: NamedLesson): Promise<Lesson | Refusal> {
    return this.service.change(actor, boardId, id, { state: 'dismissed' });
  }
}
