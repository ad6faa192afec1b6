import { Field, Int, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Fleet } from '../../app/operations/fleet.js';
import { Config } from '../../infra/config/config.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { orThrow } from './refusal.type.js';

@ObjectType()
class WorkerRun {
  @Field() id!: string;
  @Field() cardId!: string;
  @Field({ description: 'The specialist.' }) holder!: string;
}

@ObjectType({ description: 'A repository that a worker cannot copy, so that it takes none of its cards.' })
class WorkerTrouble {
  @Field() repository!: string;
  @Field() message!: string;
}

@ObjectType({ description: 'A server, a worker, or a `sluice up`, which is both.' })
class Worker {
  @Field() id!: string;
  @Field() name!: string;
  @Field() serves!: boolean;
  @Field() works!: boolean;
  @Field({ description: 'starting, up, draining, away (it keeps its cards), gone (it has lost them) or left' })
  state!: string;
  @Field() leads!: boolean;
  @Field() version!: string;
  @Field(() => [String]) labels!: string[];
  @Field(() => [String], { description: 'Those that are installed on it.' }) agents!: string[];
  @Field(() => [String], { description: 'Those that work on it.' }) executors!: string[];
  @Field(() => Int, { description: 'How many agents it runs at once.' }) capacity!: number;
  @Field(() => [WorkerRun], { description: 'Its live runs, oldest first.' }) runs!: WorkerRun[];
  @Field(() => Int, { description: 'How many cards stay with it.' }) cardsHeld!: number;
  @Field(() => [WorkerTrouble]) troubles!: WorkerTrouble[];
  @Field() startedAt!: string;
  @Field() seenAt!: string;
}

@Resolver()
export class FleetResolver {
  constructor(
    private readonly fleet: Fleet,
    private readonly config: Config,
  ) {}

  @Query(() => [Worker], { description: 'Every server and worker, by name.' })
  async workers(@Caller() actor: Actor): Promise<Worker[]> {
    return orThrow(await this.fleet.list(actor));
  }

  @Query(() => Boolean, { description: 'Whether it runs on Redis, so that other servers and workers can join.' })
  isTeam(@Caller() actor: Actor): boolean {
    return orThrow(denyAdmin(actor, null) ?? !this.config.isAlone);
  }
}
