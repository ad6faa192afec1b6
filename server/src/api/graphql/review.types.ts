import { ArgsType, Field, Int, ObjectType } from '@nestjs/graphql';
import { OptionalInt, OptionalText } from './fields.js';

@ObjectType()
class ChangedFile {
  @Field() path!: string;
  @OptionalText('Where it was before, if it was renamed.') oldPath!: string | null;
  @Field({ description: 'added, modified, deleted or renamed' }) status!: string;
  @Field({ description: 'text, binary, symlink or submodule' }) kind!: string;
  @OptionalText() oldMode!: string | null;
  @OptionalText() newMode!: string | null;
  @Field(() => Int) added!: number;
  @Field(() => Int) deleted!: number;
  @Field() outsidePlan!: boolean;
  @OptionalText('Why it is outside the plan, as the report has it.') reason!: string | null;
}

@ObjectType()
export class Changes {
  @Field() commit!: string;
  @Field({ description: 'The merge base.' }) base!: string;
  @OptionalText() since!: string | null;
  @Field(() => Int) fileCount!: number;
  @Field(() => Int) added!: number;
  @Field(() => Int) deleted!: number;
  @Field(() => [ChangedFile], { description: 'The first 3,000.' }) files!: ChangedFile[];
}

@ObjectType()
export class Hunk {
  @Field(() => Int) oldStart!: number;
  @Field(() => Int) oldLines!: number;
  @Field(() => Int) newStart!: number;
  @Field(() => Int) newLines!: number;
  @Field({ description: 'Its lines, each with the mark that a unified diff gives it.' }) text!: string;
}

@ObjectType()
export class Patch {
  @Field() path!: string;
  @OptionalText('Why it has no hunks, if it is past a limit.') leftOut!: string | null;
  @Field(() => Int, { description: 'How many lines the file has afterwards.' }) length!: number;
  @Field(() => [Hunk]) hunks!: Hunk[];
}

@ObjectType({ description: "A person's comment or note, or a finding of the reviewer." })
class Remark {
  @Field() id!: string;
  @Field({ description: 'draft, sent or finding' }) kind!: string;
  @OptionalText("A finding's kind, such as bug.") label?: string;
  @Field() by!: string;
  @Field() at!: string;
  @Field({ description: 'The commit that it was made on.' }) commit!: string;
  @Field() text!: string;
  @OptionalText('The code that it was made on.') quote?: string;
  @OptionalText() path?: string;
  @OptionalText('old or new') side?: string;
  @OptionalInt() line?: number;
  @Field({ description: 'Whether `line` counts in a file of this diff.' }) isPlaced!: boolean;
  @Field({ description: 'What it is about has changed since.' }) outdated!: boolean;
}

@ObjectType()
class Look {
  @Field() commit!: string;
  @Field() at!: string;
}

@ObjectType()
export class ReviewState {
  @Field(() => [Remark]) remarks!: Remark[];
  @Field(() => [String], { description: 'The paths that the caller has ticked, and that have not changed since.' })
  ticked!: string[];
  @Field(() => [Look], { description: 'The last 10 other commits that the caller looked at, latest first.' })
  looks!: Look[];
  @OptionalText('The lane that sendBack hands the card to. Null if it stays where it is.') sendsTo!: string | null;
}

@ObjectType()
export class Saved {
  @Field() cardId!: string;
}

@ArgsType()
export class CommitArgs {
  @Field() cardId!: string;
  @OptionalText('A commit of this card. By default, its newest.') commit?: string | null;
}

@ArgsType()
export class DiffArgs extends CommitArgs {
  @OptionalText('Another of its commits. Only what the card itself changed after that is compared.')
  since?: string | null;
}

@ArgsType()
export class LinesArgs extends DiffArgs {
  @Field() path!: string;
  @Field(() => Int) from!: number;
  @Field(() => Int, { description: 'At most 1,000.' }) count!: number;
}

@ArgsType()
export class DraftArgs extends DiffArgs {
  @Field({ description: 'Chosen by the caller. With that of a draft, only its text is changed.' }) id!: string;
  @Field() path!: string;
  @Field({ description: 'old or new' }) side!: string;
  @Field(() => Int) line!: number;
  @Field() text!: string;
}

@ArgsType()
export class BatchArgs extends CommitArgs {
  @Field({ description: 'Chosen by the caller, so that a repeated request sends nothing twice.' }) id!: string;
  @OptionalText() note?: string | null;
  @OptionalText('Refuse if the card is no longer in this lane.') from?: string | null;
}
