import { ArgsType, Field, Float, Int, ObjectType } from '@nestjs/graphql';
import { RANGES } from '../../app/insights/period.js';
import { FIGURES } from '../../app/insights/words.js';
import { OptionalInt, OptionalText } from './fields.js';

const Count = (description?: string) => Field(() => Int, { description });
const Measure = (description: string) => Field(() => Float, { nullable: true, description });

@ArgsType()
export class DashboardArgs {
  @Field() boardId!: string;
  @OptionalText(`${RANGES.join(', ')}: days, or weeks. By default 30d.`) range?: string | null;
  @OptionalText('Its last day in UTC, as 2027-01-31. By default today.') until?: string | null;
  @OptionalText("By default, all of the board's.") repository?: string | null;
}

@ArgsType()
export class DashboardCardsArgs extends DashboardArgs {
  @Field({ description: FIGURES.join(', ') }) figure!: string;
  @OptionalText('One dimension, file, gate, check, lane, route or agent. For first_pass: first_pass or reworked.')
  name?: string | null;
  @OptionalText('One of `days`, for that point alone.') on?: string | null;
  @OptionalText('The `next` of the page before.') after?: string | null;
}

@ObjectType()
class ScorePoint {
  @Measure('The mean, from 0 to 100.') score!: number | null;
  @Count() commits!: number;
}

@ObjectType()
class ScoreSeries extends ScorePoint {
  @Field() name!: string;
  @Field(() => [ScorePoint]) points!: ScorePoint[];
}

@ObjectType()
class FitnessFigure {
  @Field(() => ScoreSeries, { nullable: true }) overall!: ScoreSeries | null;
  @Field(() => [ScoreSeries]) dimensions!: ScoreSeries[];
}

@ObjectType()
class RankedRow {
  @Field({ description: 'What `dashboardCards` takes.' }) name!: string;
  @Field() label!: string;
  @Count() count!: number;
}

@ObjectType()
class Ranking {
  @Count() total!: number;
  @Field(() => [Int], { description: 'The total of each point.' }) points!: number[];
  @Field(() => [RankedRow], { description: 'The highest 50.' }) rows!: RankedRow[];
}

@ObjectType()
class FirstPassPoint {
  @Count('Those that were done.') cards!: number;
  @Count('Those of them that were never sent back, and failed no check.') passed!: number;
  @Measure('From 0 to 1.') rate!: number | null;
}

@ObjectType()
class FirstPassFigure extends FirstPassPoint {
  @Field(() => [FirstPassPoint]) points!: FirstPassPoint[];
}

@ObjectType({ description: 'From leaving the first lane to entering the last.' })
class CycleTimePoint {
  @Count() cards!: number;
  @Measure('In seconds.') median!: number | null;
  @Measure('The 85th percentile, in seconds.') p85!: number | null;
}

@ObjectType()
class CycleTimeFigure extends CycleTimePoint {
  @Field(() => [CycleTimePoint]) points!: CycleTimePoint[];
}

@ObjectType()
class LaneFlow {
  @Field() lane!: string;
  @Field() name!: string;
  @Field({ description: 'The workflow no longer has it.' }) removed!: boolean;
  @Field(() => [Int], { description: 'Its cards at the end of each point.' }) points!: number[];
}

@ObjectType({ description: 'Of landed cards. Null is unknown, which is not zero.' })
class AgentCost {
  @Field() agent!: string;
  @Count() cards!: number;
  @Count('Cards for which only some runs told their cost. With any, the figures are a floor.') partlyKnown!: number;
  @Count('Cards for which no run did. They are left out of the figures.') unknown!: number;
  @Measure('In all.') usd!: number | null;
  @Measure('The mean.') usdPerCard!: number | null;
}

@ObjectType()
class CostFigure {
  @Field(() => AgentCost, { nullable: true }) overall!: AgentCost | null;
  @Field(() => [AgentCost]) agents!: AgentCost[];
}

@ObjectType('Dashboard', {
  description: "A board's figures over a period. Days are UTC's, and a figure of nothing is null.",
})
export class DashboardType {
  @Field() range!: string;
  @Field() from!: string;
  @Field() to!: string;
  @Count() daysPerPoint!: number;
  @Field(() => [String], { description: 'The last day of each point.' }) days!: string[];
  @Field(() => [String], { description: "All of the board's." }) repositories!: string[];
  @Count('Cards whose history is still being counted. With any, the figures are incomplete.') uncounted!: number;
  @Field() fitness!: FitnessFigure;
  @Field({ description: 'Refusals, by gate.' }) gates!: Ranking;
  @Field({ description: 'Failures that a pass on the same files followed, by check.' }) flaky!: Ranking;
  @Field({ description: 'Send-backs, by route.' }) bounces!: Ranking;
  @Field() firstPass!: FirstPassFigure;
  @Field() cycleTime!: CycleTimeFigure;
  @Field(() => [LaneFlow], { description: 'The last lane comes last.' }) flow!: LaneFlow[];
  @Field() cost!: CostFigure;
}

@ObjectType()
class HotSpot {
  @Field() repository!: string;
  @Field() path!: string;
  @OptionalInt('On the base. Null if it is not there.') lines!: number | null;
  @Measure('In lines. Null if no budget covers it any more.') budget!: number | null;
  @Count('The cards that took it over its limit in the period.') cards!: number;
}

@ObjectType({ description: 'Files at 90% of their budget or more, and those that cards took over it.' })
export class HotSpotList {
  @Field() hasBudgets!: boolean;
  @Count() total!: number;
  @Field(() => [HotSpot], { description: 'The first 50: by cards, then by share of the budget.' }) files!: HotSpot[];
}

@ObjectType()
class CardBehind {
  @Field() id!: string;
  @Field() title!: string;
  @Field({ description: 'Where it is now.' }) lane!: string;
  @Field() archived!: boolean;
  @Measure('What the list is ordered by. Null is an unknown cost.') value!: number | null;
  @Field({ description: 'The same in words.' }) note!: string;
}

@ObjectType()
export class CardsBehind {
  @Count() total!: number;
  @OptionalText() next!: string | null;
  @Field(() => [CardBehind], { description: 'Up to 50.' }) cards!: CardBehind[];
}

@ObjectType()
export class Recount {
  @Count('Those that are to be counted again.') cards!: number;
}
