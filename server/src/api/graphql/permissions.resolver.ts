import { Args, Field, ID, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { AuditLog } from '../../app/permissions/audit.log.js';
import { PermissionJudge } from '../../app/permissions/permission.judge.js';
import { SecretsService } from '../../app/permissions/secrets.service.js';
import type { Actor } from '../../protocol/actor.js';
import { RECIPIENTS } from '../../protocol/permissions/board-secret.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { oneOf, OptionalArg, OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType({ isAbstract: true })
class Grounds {
  @Field({ description: 'One thing that the call would do, written as a rule would be.' }) act!: string;
  @OptionalText("The board's rule, or the name of the hard denial.") rule!: string | null;
  @Field() why!: string;
}

@ObjectType()
class PermissionVerdict extends Grounds {
  @Field({ description: 'allow, ask or deny' }) effect!: string;
  @Field({ description: 'hard_denial, rule or default' }) by!: string;
}

@ObjectType()
class AuditEntry extends Grounds {
  @Field(() => ID) id!: string;
  @Field() at!: string;
  @Field() card!: string;
  @Field() run!: string;
  @Field({ description: 'allow or deny' }) decision!: string;
  @Field({ description: 'hard_denial, rule, default, person, withdrawn or fault' }) by!: string;
  @OptionalText('Who answered, if anyone did.') person!: string | null;
  @Field({ description: "ACP's kind of tool." }) kind!: string;
  @Field() title!: string;
  @OptionalText('SERVER/TOOL') mcp!: string | null;
  @OptionalText() command!: string | null;
  @Field(() => [String]) paths!: string[];
}

@ObjectType()
class AuditPage {
  @Field(() => [AuditEntry]) entries!: AuditEntry[];
  @OptionalText('Pass it as `after`. Null on the last page.') next!: string | null;
}

@ObjectType({ description: 'Its value cannot be read back.' })
class Secret {
  @Field() name!: string;
  @Field({ description: oneOf(RECIPIENTS) }) givenTo!: string;
  @Field() setBy!: string;
  @Field() setAt!: string;
  @Field({ description: 'False if the key that it was encrypted with is gone.' }) usable!: boolean;
}

const SecretResult = orRefusal('SecretResult', Secret);

@Resolver()
export class PermissionsResolver {
  constructor(
    private readonly judge: PermissionJudge,
    private readonly log: AuditLog,
    private readonly service: SecretsService,
  ) {}

  @Query(() => [PermissionVerdict], {
    description: 'What the policy says of each part of a command line, which is not run. The first verdict decides.',
  })
  async permits(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args('command') command: string,
  ): Promise<PermissionVerdict[]> {
    return orThrow(await this.judge.rehearse(actor, boardId, command));
  }

  @Query(() => AuditPage, { description: 'Decisions on permission requests, oldest first, 500 to a page.' })
  async audit(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @OptionalArg('cardId', String) card?: string | null,
    @OptionalArg('since', String, 'An ISO 8601 day, or time with its offset.') since?: string | null,
    @OptionalArg('after', String) after?: string | null,
  ): Promise<AuditPage> {
    return orThrow(await this.log.page(actor, boardId, { card, since, after }));
  }

  @Query(() => AuditPage, { description: 'The same decisions, newest first, 50 to a page.' })
  async latestAudit(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @OptionalArg('cardId', String) card?: string | null,
    @OptionalArg('decision', String, 'allow or deny') decision?: string | null,
    @OptionalArg('after', String) after?: string | null,
  ): Promise<AuditPage> {
    return orThrow(await this.log.latest(actor, boardId, { card, decision, after }));
  }

  @Query(() => [Secret])
  async secrets(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<Secret[]> {
    return orThrow(await this.service.list(actor, boardId));
  }

  @Mutation(() => SecretResult)
  setSecret(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args('name') name: string,
    @Args('value') value: string,
    @OptionalArg('givenTo', String, 'agents, checks or both. By default as it was, or else agents.')
    givenTo?: string | null,
  ): Promise<Secret | Refusal> {
    return this.service.set(actor, boardId, { name, value, givenTo });
  }

  @Mutation(() => SecretResult)
  removeSecret(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args('name') name: string,
  ): Promise<Secret | Refusal> {
    return this.service.remove(actor, boardId, name);
  }
}
