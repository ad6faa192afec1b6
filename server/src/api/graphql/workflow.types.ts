import { ArgsType, Field, InputType, Int, ObjectType } from '@nestjs/graphql';
import { Json, OptionalInt, OptionalText } from './fields.js';

@ObjectType()
class WorkflowMove {
  @Field() to!: string;
  @Field({ description: 'forward, back or hold' }) direction!: string;
  @Field(() => [String], { description: 'Only a forward move has any.' }) gates!: string[];
}

@ObjectType()
class WorkflowLane {
  @Field() id!: string;
  @Field() name!: string;
  @Field({ description: 'It lies beside the path, like Blocked.' }) holding!: boolean;
  @Field(() => [String]) entry!: string[];
  @Field(() => [String]) exit!: string[];
  @Field(() => [String], { description: 'They play in turn.' }) specialists!: string[];
  @Field(() => [String], { description: 'The sections that are written here.' }) writes!: string[];
  @Field({ description: 'Code is written here.' }) builds!: boolean;
  @OptionalInt() wipLimit!: number | null;
  @Field(() => [WorkflowMove], { description: 'None for a holding lane, whose cards go where they were or back.' })
  moves!: WorkflowMove[];
}

@ObjectType({ description: 'A custom section of a card. Its name is also a gate.' })
class WorkflowSection {
  @Field() name!: string;
  @OptionalText() description!: string | null;
  @Field(() => Json) schema!: object;
}

@ObjectType()
export class Workflow {
  @Field() id!: string;
  @Field() name!: string;
  @OptionalText() description!: string | null;
  @Field(() => [WorkflowLane]) lanes!: WorkflowLane[];
  @Field(() => [WorkflowSection]) sections!: WorkflowSection[];
  @Field({ description: "Its whole source, with a repository's specialists written into it." }) yaml!: string;
}

@ObjectType()
export class BoardWorkflow {
  @Field(() => Workflow) workflow!: Workflow;
  @Field(() => Int, { description: 'Pass it to changeWorkflow.' }) revision!: number;
  @Field({ description: 'shipped, custom, or repository while the board follows its base branch' }) origin!: string;
  @OptionalText("Why the repository's files are not the ones in force, if so.") trouble!: string | null;
  @Field(() => Int, { description: 'How many cards the last change has yet to move.' }) cardsLeft!: number;
}

@ObjectType()
class WorkflowProblem {
  @OptionalText() file!: string | null;
  @OptionalInt() line!: number | null;
  @OptionalInt() column!: number | null;
  @Field() message!: string;
}

@ObjectType()
class Relocation {
  @Field() from!: string;
  @Field() to!: string;
  @OptionalText('If `to` is a holding lane, the furthest lane that they can be resumed in.') returnsTo!: string | null;
  @Field() why!: string;
  @Field(() => Int) cards!: number;
  @Field(() => Int, { description: 'How many of `cards` are archived.' }) archived!: number;
}

@ObjectType({ description: "What a change of workflow does to the board's cards as they are now." })
class WorkflowEffect {
  @Field(() => [Relocation]) relocations!: Relocation[];
  @Field(() => Int, { description: 'Runs and claims, live or queued.' }) runsEnded!: number;
  @Field(() => Int, { description: 'Cards that are no longer in the last lane.' }) reopened!: number;
  @Field(() => Int) deliveriesCancelled!: number;
}

@ObjectType()
export class WorkflowCheck {
  @Field(() => [WorkflowProblem], { description: 'Any of them would refuse the change.' }) problems!: WorkflowProblem[];
  @Field(() => Workflow, { nullable: true, description: 'Null if it does not load.' }) workflow!: Workflow | null;
  @Field(() => WorkflowEffect, { nullable: true, description: 'Null if there are problems.' })
  effect!: WorkflowEffect | null;
  @Field(() => [String], { description: 'Worth knowing, though nothing is wrong.' }) notes!: string[];
  @Field(() => Int, { description: "Of the board's workflow, with which it was compared." }) revision!: number;
}

@ObjectType()
export class WorkflowChange {
  @Field(() => BoardWorkflow) board!: BoardWorkflow;
  @Field(() => WorkflowEffect) effect!: WorkflowEffect;
  @Field(() => [String]) notes!: string[];
}

@InputType({ description: 'Where the cards of a lane of the present workflow go in the new one.' })
class LaneChoice {
  @Field() from!: string;
  @Field() to!: string;
}

@ArgsType()
export class WorkflowArgs {
  @Field() key!: string;
  @OptionalText('The id of a shipped workflow, or what to call `workflowYaml` in an error.') workflow?: string | null;
  @OptionalText() workflowYaml?: string | null;
  @OptionalText("A workflow's name or number, if the file is Kandev's and holds several.") pick?: string | null;
  @Field(() => Boolean, { nullable: true, description: 'Instead: follow .sluice/workflow.yaml on the base branch.' })
  fromRepository?: boolean | null;
  @Field(() => [LaneChoice], { nullable: true }) lanes?: LaneChoice[] | null;
}
