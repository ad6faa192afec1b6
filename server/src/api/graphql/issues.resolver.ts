import { Args, Field, Int, Mutation, ObjectType, Resolver } from '@nestjs/graphql';
import { IssueImporter } from '../../app/forge/importer.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalText } from './fields.js';
import { orRefusal } from './refusal.type.js';

@ObjectType()
class Import {
  @Field(() => Int) number!: number;
  @Field({ description: 'imported, known if it had a card already, or refused' }) outcome!: string;
  @OptionalText() cardId!: string | null;
  @Field({ description: "The card's title, or why there is no card." }) message!: string;
}

@ObjectType()
class Imports {
  @Field(() => [Import]) issues!: Import[];
  @Field(() => Int, { description: 'Issues with the label that are left for the next call.' }) remaining!: number;
}

const ImportResult = orRefusal('ImportResult', Imports);

@Resolver()
export class IssuesResolver {
  constructor(private readonly importer: IssueImporter) {}

  @Mutation(() => ImportResult, {
    description: "Makes cards of open issues of the board's forge, 100 at most. Each waits until a person starts it.",
  })
  importIssues(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @OptionalArg('issues', [String], 'Numbers or addresses.') issues?: string[] | null,
    @OptionalArg('label', String, 'Instead, all that have this label.') label?: string | null,
  ): Promise<Imports | Refusal> {
    return this.importer.import(actor, boardId, issues ?? [], label ?? null);
  }
}
