import { Args, Field, InputType, Int, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { ConnectionService } from '../../app/forge/connection.service.js';
import { ConnectionViews } from '../../app/forge/connection.views.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalInt, OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

const KINDS = 'github, gitlab or gitea, which covers Forgejo.';
const IMPORT_LABEL = 'Open issues with this label become cards.';
const POLL_SECONDS = 'From 1 to 86400. It is 60 at first.';

@ObjectType()
class ForgeGuess {
  @OptionalText(KINDS) kind!: string | null;
  @Field() url!: string;
  @Field() repository!: string;
}

@ObjectType({ description: 'Its credential cannot be read back. Its health counts from the start of the server.' })
class ForgeConnection {
  @Field({ description: "SHOP for the board's first repository, and SHOP/api for another." }) boardId!: string;
  @Field({ description: KINDS }) kind!: string;
  @Field() url!: string;
  @Field({ description: 'Its path on the forge, as in team/shop.' }) repository!: string;
  @Field({ description: 'The board does not deliver by pull request.' }) issuesOnly!: boolean;
  @OptionalText('Null for a token.') appId!: string | null;
  @OptionalText(IMPORT_LABEL) importLabel!: string | null;
  @Field(() => Int) pollSeconds!: number;
  @Field() connectedBy!: string;
  @Field() connectedAt!: string;
  @Field() webhookUrl!: string;
  @Field({ description: 'The forge may be able to reach webhookUrl.' }) canCreateWebhook!: boolean;
  @OptionalText('The last poll that succeeded.') polledAt!: string | null;
  @OptionalText() webhookAt!: string | null;
  @OptionalText('Why polls fail, while they do.') failure!: string | null;
  @OptionalText() failingSince!: string | null;
  @OptionalText("Until then, the forge's rate limit holds every call back.") limitedUntil!: string | null;
}

@ObjectType()
class Connected {
  @Field(() => ForgeConnection) connection!: ForgeConnection;
  @OptionalText('Set when it is new, and never told again.') webhookSecret!: string | null;
  @Field(() => [String]) notes!: string[];
}

@InputType({ description: "What is left out is as it was, or else guessed from the board's repository." })
export class ForgeInput {
  @OptionalText(KINDS) kind?: string | null;
  @OptionalText() url?: string | null;
  @OptionalText() repository?: string | null;
  @OptionalText() token?: string | null;
  @OptionalText('With privateKey, a GitHub App in place of a token.') appId?: string | null;
  @OptionalText() privateKey?: string | null;
  @Field(() => Boolean, { nullable: true, description: 'Allows plain http beyond loopback.' })
  allowHttp?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Do not deliver by pull request.' })
  issuesOnly?: boolean | null;
  @OptionalText(IMPORT_LABEL) importLabel?: string | null;
  @OptionalInt(POLL_SECONDS) pollSeconds?: number | null;
}

const ConnectedResult = orRefusal('ConnectedResult', Connected);
const ForgeConnectionResult = orRefusal('ForgeConnectionResult', ForgeConnection);

@Resolver()
export class ForgeResolver {
  constructor(
    private readonly service: ConnectionService,
    private readonly views: ConnectionViews,
  ) {}

  @Query(() => ForgeConnection, { nullable: true })
  async forge(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<ForgeConnection | null> {
    return orThrow(await this.views.show(actor, boardId));
  }

  @Query(() => ForgeGuess, { nullable: true, description: "Where the board's repository, or its origin, seems to be." })
  async forgeGuess(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<ForgeGuess | null> {
    return orThrow(await this.views.guess(actor, boardId));
  }

  @Mutation(() => ConnectedResult, {
    description:
      "Tries the credential first. Only an admin of the whole server may name a repository other than the board's.",
  })
  connectForge(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args('forge', { type: () => ForgeInput }) forge: ForgeInput,
  ): Promise<Connected | Refusal> {
    return this.service.connect(actor, boardId, forge);
  }

  @Mutation(() => ForgeConnectionResult)
  configureForge(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @OptionalArg('importLabel', String, `${IMPORT_LABEL} An empty one imports none.`) importLabel?: string | null,
    @OptionalArg('pollSeconds', Int, POLL_SECONDS) pollSeconds?: number | null,
  ): Promise<ForgeConnection | Refusal> {
    return this.service.configure(actor, boardId, { importLabel, pollSeconds });
  }

  @Mutation(() => ConnectedResult, { description: 'Creates the webhook on the forge.' })
  setUpForgeWebhook(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @OptionalArg('byHand', Boolean, 'Only makes a new secret, and tells it once.') byHand?: boolean | null,
  ): Promise<Connected | Refusal> {
    return this.service.setUpWebhook(actor, boardId, byHand ?? false);
  }

  @Mutation(() => ForgeConnectionResult, { description: 'Forgets the credential. The board delivers by push again.' })
  disconnectForge(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<ForgeConnection | Refusal> {
    return this.service.disconnect(actor, boardId);
  }
}
