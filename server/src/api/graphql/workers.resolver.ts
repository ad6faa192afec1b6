import { Args, Field, Mutation, ObjectType, Resolver } from '@nestjs/graphql';
import { WorkerAdmin } from '../../app/runs/worker.admin.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { orRefusal } from './refusal.type.js';

@ObjectType()
class NamedWorker {
  @Field() id!: string;
  @Field() name!: string;
}

const WorkerResult = orRefusal('WorkerResult', NamedWorker);
const Id = () => Args('id', { description: "The worker's id, or its name." });

@Resolver()
export class WorkersResolver {
  constructor(private readonly admin: WorkerAdmin) {}

  @Mutation(() => WorkerResult, {
    description: 'Has a worker take nothing new, let its runs end, hand its cards over and exit. It does not wait.',
  })
  drainWorker(@Caller() actor: Actor, @Id() id: string): Promise<NamedWorker | Refusal> {
    return this.admin.drain(actor, id);
  }

  @Mutation(() => WorkerResult, { description: 'Forgets a worker that is not running. Its cards go to others now.' })
  removeWorker(@Caller() actor: Actor, @Id() id: string): Promise<NamedWorker | Refusal> {
    return this.admin.remove(actor, id);
  }
}
