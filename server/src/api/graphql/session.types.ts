import { Field, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { SESSION_STATES } from '../../protocol/sessions/session.js';
import { OptionalText } from './fields.js';

@ObjectType({ description: 'An agent that a person runs, or ran, by hand.' })
export class AgentSession {
  @Field(() => ID) key!: string;
  @Field() agent!: string;
  @Field({ description: "The tool's own id for it." }) id!: string;
  @Field({ description: 'Empty if the tool does not say.' }) cwd!: string;
  @Field({ description: 'Empty until it has had a prompt.' }) title!: string;
  @Field({ description: 'Its first 8,000 characters.' }) firstPrompt!: string;
  @OptionalText() branch!: string | null;
  @Field({ description: 'Empty if its events do not say.' }) machine!: string;
  @Field({ description: SESSION_STATES.join(', ') }) state!: string;
  @OptionalText('What it waits to have approved, or else its latest prompt.') detail!: string | null;
  @Field() startedAt!: string;
  @Field() updatedAt!: string;
  @Field() isMine!: boolean;
  @Field() owner!: string;
  @OptionalText('The board whose people can read it.') sharedWith!: string | null;
  @OptionalText('The card that was made from it. Others see only one on the board that it is shared with.') cardId!:
    string | null;
  @Field({ description: 'The server found it on its own machine, and can resume it there.' }) isLocal!: boolean;
  @Field(() => [String], { nullable: true, description: 'To be run in `cwd`.' }) resumeCommand!: string[] | null;
}

@InputType()
export class SessionFilter {
  @OptionalText('Each word is in its title, first or latest prompt, folder, branch or id.') query?: string | null;
  @OptionalText() agent?: string | null;
  @OptionalText() state?: string | null;
  @OptionalText() cwd?: string | null;
  @OptionalText('mine or shared') whose?: string | null;
  @Field(() => Boolean, {
    nullable: true,
    description: 'A hook has told of it, or its owner has shared or adopted it.',
  })
  isReported?: boolean | null;
}

@ObjectType()
export class SessionCount {
  @Field() name!: string;
  @Field(() => Int) count!: number;
}

@ObjectType()
export class KnownTool {
  @Field() id!: string;
  @Field() name!: string;
  @Field({ description: 'False for a tool that is only declared in YAML.' }) isVerified!: boolean;
}

@ObjectType()
class SessionTool extends KnownTool {
  @Field() isInstalled!: boolean;
  @Field(() => Int) sessions!: number;
  @Field(() => Int, { description: 'Files that were truncated, empty or of an unknown kind.' }) skipped!: number;
  @OptionalText('Why its store could not be read.') problem!: string | null;
}

@ObjectType({ description: "The last look at the stores on the server's machine." })
export class SessionDiscovery {
  @Field(() => [SessionTool]) tools!: SessionTool[];
  @OptionalText() lookedAt!: string | null;
  @Field({ description: 'The first look since the server started is under way.' }) isLooking!: boolean;
  @OptionalText('Why it failed.') problem!: string | null;
}

@ObjectType()
export class LiveRun {
  @Field(() => ID) id!: string;
  @Field() boardId!: string;
  @Field() cardId!: string;
  @Field() title!: string;
  @Field() specialist!: string;
  @Field() agent!: string;
  @Field({ description: 'For a person.' }) isWaiting!: boolean;
}

@ObjectType({ description: "It lets a machine report its owner's sessions, and do nothing else." })
export class SessionKey {
  @Field(() => ID) id!: string;
  @Field() machine!: string;
  @Field() createdAt!: string;
  @OptionalText() lastUsedAt!: string | null;
}

@ObjectType()
export class NewSessionKey extends SessionKey {
  @Field({ description: 'It is shown only now.' }) secret!: string;
}
