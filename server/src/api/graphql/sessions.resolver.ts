import { Args, Int, Mutation, ObjectType, Parent, Query, ResolveField, Resolver, Subscription } from '@nestjs/graphql';
import { identity } from 'es-toolkit';
import { LocalSessions } from '../../app/sessions/local.sessions.js';
import { SessionKeys } from '../../app/sessions/session.keys.js';
import { SessionSearch, type Search } from '../../app/sessions/session.search.js';
import { SessionsService } from '../../app/sessions/sessions.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { OptionalArg } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';
import {
  AgentSession,
  KnownTool,
  LiveRun,
  NewSessionKey,
  SessionCount,
  SessionDiscovery,
  SessionFilter,
  SessionKey,
} from './session.types.js';

@ObjectType()
class SessionPage {}

const AgentSessionResult = orRefusal('AgentSessionResult', AgentSession);
const NewSessionKeyResult = orRefusal('NewSessionKeyResult', NewSessionKey);
const SessionKeyResult = orRefusal('SessionKeyResult', SessionKey);

@Resolver(() => SessionPage)
export class SessionsResolver {
  constructor(
    private readonly service: SessionsService,
    private readonly search: SessionSearch,
    private readonly local: LocalSessions,
    private readonly keys: SessionKeys,
  ) {}

  @Query(() => SessionPage, { description: "The caller's own, and those shared with their boards." })
  async agentSessions(
    @Caller() actor: Actor,
    @OptionalArg('filter', SessionFilter) filter?: SessionFilter | null,
    @OptionalArg('cursor', String) cursor?: string | null,
    @OptionalArg('first', Int, 'Up to 500. By default 50.') first?: number | null,
  ): Promise<Search> {
    const search = orThrow(await this.search.open(actor, filter ?? {}, cursor, first));
    if (!filter?.isReported && filter?.whose !== 'shared') this.local.refreshFor(actor);
    return search;
  }

  @ResolveField(() => [AgentSession], { description: 'Those that wait, then those at work, then the newest.' })
  sessions(@Parent() search: Search): Promise<AgentSession[]> {
    return this.search.page(search);
  }

  @ResolveField(() => String, { nullable: true })
  nextCursor(@Parent() search: Search): Promise<string | null> {
    return this.search.nextCursor(search);
  }

  @ResolveField(() => Int)
  total(@Parent() search: Search): Promise<number> {
    return this.search.total(search);
  }

  @ResolveField(() => [SessionCount], { description: "Whatever the filter's `state`." })
  states(@Parent() search: Search): Promise<SessionCount[]> {
    return this.search.counts(search, 'state');
  }

  @ResolveField(() => [SessionCount], { description: "Whatever the filter's `agent`." })
  agents(@Parent() search: Search): Promise<SessionCount[]> {
    return this.search.counts(search, 'agent');
  }

  @ResolveField(() => [SessionCount], { description: "The 200 folders last used, whatever the filter's `cwd`." })
  projects(@Parent() search: Search): Promise<SessionCount[]> {
    return this.search.counts(search, 'cwd');
  }

  @ResolveField(() => [KnownTool], { description: "What a session's `agent` may name. A hook can name any other." })
  tools(): KnownTool[] {
    return this.service.knownTools();
  }

  @Query(() => AgentSession)
  async agentSession(@Caller() actor: Actor, @Args('key') key: string): Promise<AgentSession> {
    return orThrow(await this.service.get(actor, key));
  }

  @Query(() => SessionDiscovery, { nullable: true, description: "Null but for a lone server's owner." })
  sessionDiscovery(@Caller() actor: Actor): SessionDiscovery | null {
    return orThrow(this.local.lastLook(actor));
  }

  @Query(() => [LiveRun], { description: "Sluice's own agents at work on the caller's boards." })
  async liveRuns(@Caller() actor: Actor): Promise<LiveRun[]> {
    return orThrow(await this.service.liveRuns(actor));
  }

  @Query(() => [SessionKey])
  async sessionKeys(@Caller() actor: Actor): Promise<SessionKey[]> {
    return orThrow(await this.keys.list(actor));
  }

  @Mutation(() => AgentSessionResult, { description: 'With no board, it is private again.' })
  shareAgentSession(
    @Caller() actor: Actor,
    @Args('key') key: string,
    @OptionalArg('boardId', String) boardId?: string | null,
  ): Promise<AgentSession | Refusal> {
    return this.service.share(actor, key, boardId ?? null);
  }

  @Mutation(() => AgentSessionResult, { description: 'One that is working or waiting is idle until its next event.' })
  dismissAgentSession(@Caller() actor: Actor, @Args('key') key: string): Promise<AgentSession | Refusal> {
    return this.service.dismiss(actor, key);
  }

  @Mutation(() => AgentSessionResult, { description: 'Deletes what the server knows of it. Its tool keeps it.' })
  forgetAgentSession(@Caller() actor: Actor, @Args('key') key: string): Promise<AgentSession | Refusal> {
    return this.service.forget(actor, key);
  }

  @Mutation(() => NewSessionKeyResult)
  createSessionKey(@Caller() actor: Actor, @Args('machine') machine: string): Promise<NewSessionKey | Refusal> {
    return this.keys.create(actor, machine);
  }

  @Mutation(() => SessionKeyResult)
  revokeSessionKey(@Caller() actor: Actor, @Args('id') id: string): Promise<SessionKey | Refusal> {
    return this.keys.revoke(actor, id);
  }

  @Subscription(() => Boolean, {
    resolve: identity,
    description: 'Says when to ask again. The first message says that the watch has begun.',
  })
  agentSessionsChanged(@Caller() actor: Actor): AsyncIterator<boolean> {
    return orThrow(this.service.watch(actor));
  }
}
