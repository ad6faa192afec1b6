import { ArgsType, Field, InputType, Int, ObjectType } from '@nestjs/graphql';
import { viewOfBoard, type WholeBoard } from '../../app/boards/board.js';
import { Refusal } from '../../protocol/refusal.js';
import { Json, OptionalInt, OptionalJson, OptionalText } from './fields.js';
import { ForgeInput } from './forge.resolver.js';
import { orRefusal } from './refusal.type.js';

@ObjectType()
export class Board {
  @Field() key!: string;
  @Field() repo!: string;
  @Field() base!: string;
  @Field() workflow!: string;
  @OptionalText("Why the repository's workflow is not the one in force, if so.") workflowTrouble!: string | null;
  @OptionalText() agent!: string | null;
  @Field() executor!: string;
  @Field({ description: 'No run starts and no card moves by itself.' }) manual!: boolean;
  @Field({ description: 'Until it is resumed, no run starts and no card moves by itself. Live runs finish.' })
  paused!: boolean;
  @Field(() => Int) maxRuns!: number;
  @Field(() => Json, { description: 'What an admin has set. Everything else has its default.' }) settings!: object;
}

export const BoardResult = orRefusal('BoardResult', Board);

export const boardResultOf = (board: WholeBoard | Refusal) => (board instanceof Refusal ? board : viewOfBoard(board));

@ObjectType()
export class Person {
  @Field() id!: string;
  @Field() name!: string;
}

@InputType({ description: 'A card must meet every part. A part that is null, false or empty asks nothing.' })
export class CardFilter {
  @Field(() => [String], { nullable: true, description: 'It is one of these, of which there are at most 100.' }) ids?:
    string[] | null;
  @OptionalText('Text in its title, description or a label, in any letter case. Or its id or number.') query?:
    string | null;
  @Field(() => [String], { nullable: true, description: 'It has all of them.' }) labels?: string[] | null;
  @OptionalText('The id of a person, or "nobody".') assignee?: string | null;
  @Field(() => [String], { nullable: true, description: 'It has one of them.' }) priorities?: string[] | null;
  @OptionalText("The name of one of the board's.") repository?: string | null;
  @Field(() => Boolean, { nullable: true }) needsPerson?: boolean | null;
  @Field(() => Boolean, { nullable: true, description: 'Only archived cards, which are otherwise left out.' })
  archived?: boolean | null;
}

@ObjectType()
export class Lane {
  @Field() boardId!: string;
  @Field() id!: string;
  @Field() name!: string;
  @OptionalInt() wipLimit!: number | null;
  @OptionalText() specialist!: string | null;
  @Field(() => Int, { description: 'Of its cards that meet the filter.' }) count!: number;
  @Field(() => Int, { description: 'Of all its cards, whatever the filter. This is what the WIP limit counts.' })
  total!: number;
  filter!: CardFilter;
}

@ArgsType()
export class BoardSettingsArgs {
  @Field() key!: string;
  @OptionalText() agent?: string | null;
  @Field(() => Boolean, { nullable: true }) manual?: boolean | null;
  @OptionalInt() maxRuns?: number | null;
  @OptionalText('sandbox, container or host') executor?: string | null;
  @OptionalText("Merged into the board's settings. Null takes a setting away.") settingsYaml?: string | null;
  @OptionalText('What to call `settingsYaml` in an error.') settingsFileName?: string | null;
  @OptionalJson('The same as fields, merged in after `settingsYaml`.') settings?: unknown;
}

@ArgsType()
export class NewBoardArgs extends BoardSettingsArgs {
  @Field({ description: 'A URL, or an absolute path on the server.' }) repo!: string;
  @OptionalText() base?: string | null;
  @OptionalText('The id of a shipped workflow, or what to call `workflowYaml` in an error.') workflow?: string | null;
  @OptionalText() workflowYaml?: string | null;
  @OptionalText("A workflow's name or number, if the file is Kandev's and holds several.") pick?: string | null;
  @Field(() => ForgeInput, {
    nullable: true,
    description: 'Copies `repo` with this credential, and connects the board.',
  })
  forge?: ForgeInput | null;
}
