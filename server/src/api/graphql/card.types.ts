import { ArgsType, Field, Int, ObjectType } from '@nestjs/graphql';
import { ATTENTION_REASONS } from '../../protocol/card.js';
import { GATE_WAITS } from '../../protocol/gates/gate.js';
import { Adoption } from './adoption.types.js';
import { CardFilter, Person } from './board.types.js';
import { Delivery, Landing, Order, PullRequest } from './delivery.types.js';
import { Json, OnDemand, oneOf, OptionalInt, OptionalJson, OptionalText } from './fields.js';
import { Issue } from './issue.type.js';
import { Usage } from './usage.type.js';

@ObjectType()
export class Gate {
  @Field() gate!: string;
  @Field({ description: 'met, failed, missing, stale, running or waived' }) state!: string;
  @Field() message!: string;
  @OptionalText() remedy!: string | null;
  @OptionalText('The commit that its evidence is about.') commit?: string;
  @OptionalText('The end of what a failing check printed.') output?: string;
  @OptionalText(`What must open it, if not work on the card: ${oneOf(GATE_WAITS)}.`)
  waitsFor?: string;
}

@ObjectType({ description: 'Why a card waits for a person, or is paused by a limit.' })
export class Attention {
  @Field({ description: ATTENTION_REASONS.join(', ') })
  reason!: string;
  @Field() message!: string;
}

@ObjectType()
export class Question {
  @Field(() => Int) id!: number;
  @Field({ description: 'permission, which takes allow or deny, or question, which takes any text' }) kind!: string;
  @Field() text!: string;
  @Field(() => [String], { nullable: true, description: 'Answers that the agent offers.' }) choices?: string[];
}

@ObjectType({ description: "An admin's word that one gate, or one metric, does not hold up this card." })
class Waiver {
  @Field({ description: 'gate or metric' }) kind!: string;
  @Field() name!: string;
  @Field() reason!: string;
  @Field() by!: string;
}

@ObjectType()
export class Artifact {
  @Field({ description: 'Its content is at /api/artifacts/ID.' }) id!: string;
}

@ObjectType({ description: 'Why a card was sent back or blocked, until it next moves forward.' })
class Handoff {
  @Field() from!: string;
  @Field() by!: string;
  @Field() reason!: string;
}

@ObjectType()
class PendingMove {
  @Field(() => Int) id!: number;
  @Field() to!: string;
  @Field() commit!: string;
}

@ObjectType({ description: 'A move that the workflow allows. A forward one must still meet its gates.' })
class AllowedMove {
  @Field() to!: string;
  @Field() needsReason!: boolean;
}

@ObjectType()
class Run {
  @Field() id!: string;
  @OptionalText() specialist!: string | null;
  @Field({ description: 'queued, running, or the way that it ended' }) state!: string;
  @Field() lane!: string;
  @OptionalText('Null for a claim.') agent!: string | null;
  @Field({ description: 'The specialist, or the token that claimed the card.' }) holder!: string;
  @OptionalText() message!: string | null;
  @OptionalText('Null if it was left to the agent.') model!: string | null;
  @Field(() => Usage, { nullable: true, description: 'Null for a claim.' }) usage!: Usage | null;
}

@ObjectType({ description: "Why a card's run has not started: another card's run may change the same files." })
export class Delay {
  @Field() cardId!: string;
  @Field(() => [String], { description: 'The first 20 of its own planned paths that overlap.' }) paths!: string[];
}

@ObjectType()
class Comment {
  @Field() by!: string;
  @Field() text!: string;
}

@ObjectType()
class HistoryLine {
  @Field() type!: string;
  @Field() at!: string;
  @Field() by!: string;
  @Field() text!: string;
  @Field(() => [String], { nullable: true, description: 'In `comments`, the ids of those whom its mentions reached.' })
  mentioned?: string[];
}

@ObjectType({ description: 'A forward move, as it was judged then.' })
export class Passage {
  @Field() from!: string;
  @Field() to!: string;
  @OptionalText('The commit that its gates judged, if they judged one.') commit?: string;
  @Field(() => [String]) gates!: string[];
  @Field(() => [String], { description: 'Those of `gates` that were open only by a waiver.' }) waived!: string[];
}

@ObjectType()
export class CardInBrief {
  @Field() id!: string;
  @Field() boardId!: string;
  @Field() lane!: string;
  @Field(() => Int) version!: number;
  @Field({
    description:
      'Its place in the lane, lowest first. It is hexadecimal text of any length: compare ranks as plain strings. The rank plus "!" sorts right behind it.',
  })
  rank!: string;
  @Field() title!: string;
  @Field() priority!: string;
  @Field(() => [String]) labels!: string[];
  @OptionalText('The name of the one that it works in. Null on a board with only one, and if it spans several.')
  repository!: string | null;
  @Field(() => Person, { nullable: true }) assignee!: Person | null;
  @Field() archived!: boolean;
  @Field() paused!: boolean;
  @Field(() => Attention, { nullable: true }) attention!: Attention | null;
  @Field(() => Delivery, { nullable: true }) delivery!: Delivery | null;
  @OptionalText('The goal that it is a sub-card of.') parent!: string | null;
  @Field(() => [String]) dependsOn!: string[];
  @Field(() => [String], { description: 'A card that has these is a goal.' }) subCards!: string[];
  @OptionalText('One line that says what is happening, or what is in the way.') activity!: string | null;
}

@ObjectType()
export class Card extends CardInBrief {
  @Field() description!: string;
  @OptionalJson() story?: unknown;
  @OptionalJson() plan?: unknown;
  @OptionalJson() report?: unknown;
  @OptionalJson() review?: unknown;
  @OptionalText() summary?: string;
  @Field(() => Json, { description: 'Its custom sections by name, also those that the workflow no longer defines.' })
  sections!: object;
  @Field(() => Int, { description: 'Of its story, plan and custom sections. 0 until it has any.' }) revision!: number;
  @OnDemand(() => [Gate], 'For the next forward move.') gates!: () => Promise<Gate[]>;
  @OptionalText('The commit that went into Done.') provenCommit!: string | null;
  @Field(() => [String], { description: 'What a person can ask for now: publish, land.' }) goals!: string[];
  @Field(() => Order, { nullable: true }) order!: Order | null;
  @Field(() => Landing, { nullable: true }) landing!: Landing | null;
  @Field(() => PullRequest, { nullable: true }) pullRequest!: PullRequest | null;
  @Field(() => Issue, { nullable: true }) issue!: Issue | null;
  @Field(() => Adoption, { nullable: true }) adoption!: Adoption | null;
  @Field(() => Question, { nullable: true }) question!: Question | null;
  @Field(() => Handoff, { nullable: true }) handoff!: Handoff | null;
  @Field(() => Delay, { nullable: true, description: '`retryCard` starts it anyway.' }) delay!: Delay | null;
  @Field(() => [Waiver]) waivers!: Waiver[];
  @OptionalText('The ref that holds its uncommitted files while its worktree is reclaimed.') savedWork!: string | null;
  @OptionalText('In a team, the name of the worker that holds its worktree.') worker!: string | null;
  @Field(() => PendingMove, { nullable: true }) pendingMove!: PendingMove | null;
  @Field(() => [AllowedMove]) moves!: AllowedMove[];
  @OnDemand(() => [Run], 'The last 50, oldest first.') runs!: () => Promise<Run[]>;
  @OnDemand(() => Usage, 'Of all its runs. The cost is unknown if that of any run is.') usage!: () => Promise<Usage>;
  @OnDemand(() => [Comment], 'The last 20, oldest first.') comments!: () => Promise<Comment[]>;
  @OnDemand(() => [HistoryLine], 'The last 10, oldest first.') history!: () => Promise<HistoryLine[]>;
}

@ObjectType()
export class CardPage {
  @Field(() => [CardInBrief]) cards!: CardInBrief[];
  @OptionalText() nextCursor!: string | null;
}

@ObjectType()
export class HistoryPage {
  @Field(() => [HistoryLine], { description: 'Oldest first.' }) lines!: HistoryLine[];
  @OptionalText('The cursor of the page before this one.') earlier!: string | null;
}

@ObjectType()
export class Evidence {
  @Field({ description: 'fitness, criteria, review, approval or artifact' }) kind!: string;
  @Field({ description: 'pass, fail, base_red, base_unready or fault; approved, incomplete or rejected; attached' })
  outcome!: string;
  @Field() summary!: string;
  @Field() commit!: string;
  @Field() by!: string;
  @Field() at!: string;
  @Field(() => Json, {
    description: "The whole fitness report, verify commands' runs or review, or the artifact's id.",
  })
  detail!: unknown;
  @OptionalText('Why it no longer speaks of the card as it is, if so.') stale!: string | null;
  @Field({ description: 'A pass that follows a failure on the same files.' }) flaky!: boolean;
  @Field({ description: 'The merge queue ran it, on the change joined with the base.' }) forLanding!: boolean;
}

@ObjectType()
export class Move {
  @Field({ description: 'moved, refused or pending' }) outcome!: string;
  @Field() lane!: string;
  @Field(() => [Gate]) unmet!: Gate[];
  @OptionalInt('While it is pending, for awaitMove.') requestId?: number;
}

@ObjectType()
export class Claim {
  @Field() worktree!: string;
  @Field() branch!: string;
  @Field() brief!: string;
  @Field(() => String, { nullable: true, description: 'In a team, the worker on whose machine the worktree is.' })
  worker?: string;
}

@ObjectType()
export class GateStrip {
  @Field() cardId!: string;
  @Field(() => Int) version!: number;
  @Field(() => [Gate], { description: 'For the next forward move.' }) gates!: Gate[];
  @Field(() => [AllowedMove]) moves!: AllowedMove[];
}

@ObjectType()
export class CardChange {
  @Field({ description: 'Pass the last one as `after` to go on from here.' }) cursor!: string;
  @Field(() => Boolean, {
    nullable: true,
    description:
      'Set in the first message only. True: all that was missed since `after` follows. False: load the board.',
  })
  replays!: boolean | null;
  @Field({ description: 'Load the board again: its pause or settings changed, or a change may have been missed.' })
  boardChanged!: boolean;
  @OptionalText('What happened to the card: created, archived, restored, moved or changed.') change!: string | null;
  @Field(() => CardInBrief, {
    nullable: true,
    description: 'Null in the first message, which says that the watch has begun, and with `boardChanged`.',
  })
  card!: CardInBrief | null;
  @Field({ description: 'Only what no gate reads has changed: its heading, place, assignee or comments.' })
  sameGates!: boolean;
  @Field({ description: "The board's `queue` is as it was." }) sameQueue!: boolean;
  @Field({ description: 'It has kept its place, and matches the filters that it did, but for a `query` of its text.' })
  sameMatches!: boolean;
  @Field({ description: 'Its title and description are as they were.' }) sameText!: boolean;
  @OptionalText('The lane that it left, if it moved.') movedFrom!: string | null;
  @Field(() => [HistoryLine], { description: "Cut to 200 characters, like the card's attention." })
  lines!: HistoryLine[];
}

@ArgsType()
export class CardSourceArgs {
  @OptionalJson('Card fields. They are laid over `yaml`.') fields?: unknown;
  @OptionalText() yaml?: string | null;
  @OptionalText('What to call `yaml` in an error.') fileName?: string | null;
}

@ArgsType()
export class MoveArgs {
  @Field() cardId!: string;
  @Field() targetColumnId!: string;
  @OptionalText() reason?: string | null;
  @OptionalInt('The index in the new lane.') position?: number | null;
  @OptionalText('Instead of `position`: the id of the card to stand behind, or "" for the top. Also in its own lane.')
  after?: string | null;
  @OptionalText('Refuse if the card is no longer in this lane.') from?: string | null;
  @Field({ defaultValue: true, description: 'Whether to wait up to 20 seconds for checks.' }) wait!: boolean;
}

@ArgsType()
export class WaiverArgs {
  @Field() cardId!: string;
  @Field({ description: 'A gate, or with `isMetric` a metric of the base branch.' }) name!: string;
  @Field({ defaultValue: false }) isMetric!: boolean;
}

@ArgsType()
export class SearchArgs {
  @Field() boardId!: string;
  @OptionalText('Short for `filter.query`.') query?: string | null;
  @Field(() => CardFilter, { nullable: true }) filter?: CardFilter | null;
  @OptionalText() lane?: string | null;
  @OptionalText() cursor?: string | null;
  @OptionalInt('50 by default, and at most 500.') first?: number | null;
}
