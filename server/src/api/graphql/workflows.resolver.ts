import { Args, Int, Mutation, Query, Resolver } from '@nestjs/graphql';
import { WorkflowsService } from '../../app/workflows/workflows.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { orRefusal, orThrow } from './refusal.type.js';
import { BoardWorkflow, Workflow, WorkflowArgs, WorkflowChange, WorkflowCheck } from './workflow.types.js';

const WorkflowChangeResult = orRefusal('WorkflowChangeResult', WorkflowChange);

@Resolver()
export class WorkflowsResolver {
  constructor(private readonly service: WorkflowsService) {}

  @Query(() => [Workflow], { description: 'Those that ship with Sluice.' })
  workflows(): Workflow[] {
    return this.service.shipped();
  }

  @Query(() => BoardWorkflow)
  async boardWorkflow(@Caller() actor: Actor, @Args('key') key: string): Promise<BoardWorkflow> {
    return orThrow(await this.service.read(actor, key));
  }

  @Query(() => WorkflowCheck, {
    description: 'For an admin. What changeWorkflow would say and do. It changes nothing.',
  })
  async checkWorkflow(@Caller() actor: Actor, @Args() args: WorkflowArgs): Promise<WorkflowCheck> {
    return orThrow(await this.service.check(actor, args.key, args));
  }

  @Mutation(() => WorkflowChangeResult, {
    description: 'For an admin. It waits up to 10 seconds for the cards to move.',
  })
  changeWorkflow(
    @Caller() actor: Actor,
    @Args() args: WorkflowArgs,
    @Args('revision', { type: () => Int, description: "Refuse if the board's workflow is no longer at this revision." })
    revision: number,
  ): Promise<WorkflowChange | Refusal> {
    return this.service.change(actor, args.key, revision, args);
  }
}
