import { Args, Field, InputType, Int, Mutation, ObjectType, Query, Resolver, Subscription } from '@nestjs/graphql';
import { identity } from 'es-toolkit';
import { Terminals } from '../../app/terminals/terminals.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { TERMINAL_KINDS, TERMINAL_LIMITS, type TerminalKind } from '../../protocol/terminals/terminal.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalInt, OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType()
class TerminalEnding {
  @OptionalInt('As a shell gives it. Null if Sluice or a fault ended the program.') exitCode!: number | null;
  @Field() message!: string;
}

@ObjectType({ description: 'Only whoever opened it can see it.' })
class Terminal {
  @Field() id!: string;
  @Field() kind!: string;
  @Field() title!: string;
  @OptionalText() cardId!: string | null;
  @OptionalText('The session that it resumes.') sessionKey!: string | null;
  @Field() openedAt!: string;
  @Field(() => TerminalEnding, { nullable: true, description: 'Null while it runs.' }) ending!: TerminalEnding | null;
}

@ObjectType()
class TerminalOutput {
  @Field({ description: 'To write to a terminal of this size. It holds no query, link or clipboard sequence.' })
  data!: string;
  @Field({ description: 'Reset the terminal first: this draws the screen and the scrollback from nothing.' })
  isWhole!: boolean;
  @Field(() => Int) cols!: number;
  @Field(() => Int) rows!: number;
  @Field(() => TerminalEnding, { nullable: true, description: 'Set on the last.' }) ending!: TerminalEnding | null;
}

@InputType()
class NewTerminal {
  @Field(() => String, { description: Object.keys(TERMINAL_KINDS).join(', ') }) kind!: TerminalKind;
  @OptionalText('For every kind but `resume`.') cardId?: string | null;
  @OptionalText('For `agent`.') agent?: string | null;
  @OptionalText('For `resume`.') sessionKey?: string | null;
  @Field(() => Int, { defaultValue: 80 }) cols!: number;
  @Field(() => Int, { defaultValue: 24 }) rows!: number;
}

const TerminalResult = orRefusal('TerminalResult', Terminal);

@Resolver()
export class TerminalsResolver {
  constructor(private readonly service: Terminals) {}

  @Query(() => [Terminal], { description: "The caller's own, oldest first." })
  async terminals(@Caller() actor: Actor, @OptionalArg('cardId', String) cardId?: string | null): Promise<Terminal[]> {
    return orThrow(await this.service.list(actor, cardId));
  }

  @Mutation(() => TerminalResult, { description: "It makes the card's worktree if there is none." })
  openTerminal(@Caller() actor: Actor, @Args('input') input: NewTerminal): Promise<Terminal | Refusal> {
    return this.service.open(actor, input);
  }

  @Mutation(() => TerminalResult, { description: 'To keep keys in order, wait for each answer before sending more.' })
  typeInTerminal(
    @Caller() actor: Actor,
    @Args('id') id: string,
    @Args('keys', { description: `At most ${TERMINAL_LIMITS.keysAtOnce} characters.` }) keys: string,
  ): Promise<Terminal | Refusal> {
    return this.service.type(actor, id, keys);
  }

  @Mutation(() => TerminalResult)
  resizeTerminal(
    @Caller() actor: Actor,
    @Args('id') id: string,
    @Args('cols', { type: () => Int }) cols: number,
    @Args('rows', { type: () => Int }) rows: number,
  ): Promise<Terminal | Refusal> {
    return this.service.resize(actor, id, { cols, rows });
  }

  @Mutation(() => TerminalResult, { description: 'Ends all that it started, saves its work, and forgets its output.' })
  closeTerminal(@Caller() actor: Actor, @Args('id') id: string): Promise<Terminal | Refusal> {
    return this.service.close(actor, id);
  }

  @Subscription(() => TerminalOutput, {
    resolve: identity,
    description: 'The whole screen, and then what follows. A reader that falls behind gets the whole screen again.',
  })
  async terminalOutput(@Caller() actor: Actor, @Args('id') id: string): Promise<AsyncIterator<TerminalOutput>> {
    return orThrow(await this.service.watch(actor, id));
  }
}
