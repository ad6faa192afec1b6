import { Args, Field, InputType, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { ProposalsService } from '../../app/checks/proposals.service.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardResult, boardResultOf, type Board } from './board.types.js';
import { Caller } from './caller.js';
import { OptionalArg } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType()
@InputType('RuleFileInput')
class RuleFile {
  @Field({ description: 'Where it would lie in the repository.' }) path!: string;
  @Field() text!: string;
}

@ObjectType()
class StepResult {
  @Field() passed!: boolean;
  @Field() ms!: number;
  @Field({ description: 'Its last lines, if it failed.' }) output!: string;
}

@ObjectType({ description: 'The set-up, or one check.' })
export class CheckStep {
  @Field() name!: string;
  @Field() command!: string;
  @Field({ description: 'Whether it is a hard gate.' }) hard!: boolean;
  @Field(() => StepResult, { nullable: true, description: 'Null if it was not run.' }) result?: StepResult;
}

@ObjectType()
class Trial {
  @Field({ description: 'running, passed, failed or fault' }) state!: string;
  @Field(() => [CheckStep]) steps!: CheckStep[];
}

@ObjectType()
class Proposal {
  @Field(() => [CheckStep]) steps!: CheckStep[];
  @Field(() => [RuleFile]) files!: RuleFile[];
  @Field(() => Boolean, { nullable: true, description: 'Null if it was not tried.' }) passed!: boolean | null;
  @Field({ description: 'The commands, and how their trial went.' }) text!: string;
}

const ProposalResult = orRefusal('ProposalResult', Proposal);

@Resolver()
export class ProposalsResolver {
  constructor(private readonly proposals: ProposalsService) {}

  @Mutation(() => ProposalResult, { description: 'Proposes the set-up and checks that the base lacks. Keeps nothing.' })
  proposeChecks(
    @Caller() actor: Actor,
    @Args('key') key: string,
    @Args('try', { defaultValue: true, description: 'Whether to run them once, and wait.' }) shouldTry: boolean,
    @OptionalArg('testCommand', String, 'Propose this, in place of the checks that are found.')
    testCommand?: string | null,
  ): Promise<Proposal | Refusal> {
    return this.proposals.propose(actor, key, shouldTry, testCommand);
  }

  @Query(() => Trial, {
    nullable: true,
    description: "The board's latest trial of a proposal, since the server started.",
  })
  async checksTrial(@Caller() actor: Actor, @Args('key') key: string): Promise<Trial | undefined> {
    return orThrow(await this.proposals.lastTrial(actor, key));
  }

  @Mutation(() => BoardResult, { description: "Judges the board's cards by these, where the base lacks its own." })
  async keepChecks(
    @Caller() actor: Actor,
    @Args('key') key: string,
    @Args('files', { type: () => [RuleFile] }) files: RuleFile[],
  ): Promise<Board | Refusal> {
    return boardResultOf(await this.proposals.keep(actor, key, files));
  }
}
