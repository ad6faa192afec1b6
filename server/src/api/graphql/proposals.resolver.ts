import { Args, Field, InputType, Mutation, ObjectType, Resolver } from '@nestjs/graphql';
import { viewOfBoard } from '../../app/boards/board.js';
import { ProposalsService } from '../../app/checks/proposals.service.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardResult, type Board } from './board.types.js';
import { Caller } from './caller.js';
import { orRefusal } from './refusal.type.js';

@ObjectType()
@InputType('RuleFileInput')
class RuleFile {
  @Field({ description: 'Where it would lie in the repository.' }) path!: string;
  @Field() text!: string;
}

@ObjectType()
class Proposal {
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
  ): Promise<Proposal | Refusal> {
    return this.proposals.propose(actor, key, shouldTry);
  }

  @Mutation(() => BoardResult, { description: "Judges the board's cards by these, where the base lacks its own." })
  async keepChecks(
    @Caller() actor: Actor,
    @Args('key') key: string,
    @Args('files', { type: () => [RuleFile] }) files: RuleFile[],
  ): Promise<Board | Refusal> {
    const board = await this.proposals.keep(actor, key, files);
    return board instanceof Refusal ? board : viewOfBoard(board);
  }
}
