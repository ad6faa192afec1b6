import { Args, Field, Int, ObjectType, Query, Resolver, Subscription } from '@nestjs/graphql';
import { identity } from 'es-toolkit';
import { Ledger } from '../../app/runs/ledger.js';
import { Transcripts } from '../../app/runs/transcripts.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalInt, OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';
import { Usage } from './usage.type.js';

@ObjectType({ description: 'The counts are of lines, and null if the agent did not say what it wrote.' })
class FileEdit {
  @Field() path!: string;
  @OptionalInt() added!: number | null;
  @OptionalInt() removed!: number | null;
}

@ObjectType({
  description:
    'Neighbouring `message` or `thought` entries are pieces of one text. A `tool` call appears again each time ' +
    'that it changes, and its last entry holds all that is known of it.',
})
class TranscriptEntry {
  @Field(() => Int, { description: 'From 1, with no gaps.' }) seq!: number;
  @Field({ description: 'prompt, message, thought, tool or notice' }) kind!: string;
  @Field() text!: string;
  @OptionalText() callId?: string;
  @OptionalText("ACP's kind of tool: read, edit, execute and so on.") toolKind?: string;
  @OptionalText('pending, in_progress, completed or failed') status?: string;
  @OptionalText() output?: string | null;
  @Field(() => [FileEdit], { nullable: true, description: 'The first 20 files of an edit that is complete.' })
  edits?: FileEdit[];
}

@ObjectType()
class DailyUsage extends Usage {
  @Field({ description: "YYYY-MM-DD, by the server's clock." }) day!: string;
}

@Resolver()
export class RunsResolver {
  constructor(
    private readonly transcripts: Transcripts,
    private readonly ledger: Ledger,
  ) {}

  @Query(() => [DailyUsage], { description: 'The last 31 days with runs, newest first. It adds up what was reported.' })
  async dailyUsage(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<DailyUsage[]> {
    return orThrow(await this.ledger.days(actor, boardId));
  }

  @Query(() => [TranscriptEntry], {
    description:
      'The last page, or the one before or after a `seq`. Oldest first. A page holds up to 200 entries or 256 KB.',
  })
  async transcript(
    @Caller() actor: Actor,
    @Args('runId') runId: string,
    @OptionalArg('before', Int) before?: number | null,
    @OptionalArg('after', Int) after?: number | null,
  ): Promise<TranscriptEntry[]> {
    return orThrow(await this.transcripts.page(actor, runId, { before, after }));
  }

  @Subscription(() => [TranscriptEntry], {
    resolve: identity,
    description:
      'New entries. An empty batch comes first, and again if some may have been missed: read `transcript` then.',
  })
  async transcriptGrew(
    @Caller() actor: Actor,
    @Args('runId') runId: string,
  ): Promise<AsyncIterator<TranscriptEntry[]>> {
    return orThrow(await this.transcripts.watch(actor, runId));
  }
}
