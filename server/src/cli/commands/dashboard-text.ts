import type { DashboardView } from '../../app/insights/dashboard.js';
import type { HotSpot, HotSpotList } from '../../app/insights/hot-spots.js';
import { durationInWords } from '../../app/insights/words.js';
import { counted } from '../../protocol/text.js';
import { IN_WORDS } from '../../protocol/usage.js';
import { table } from '../output.js';

const ROWS_SHOWN = 10;

type Cost = DashboardView['cost']['agents'][number];

export function dashboardInWords(dashboard: DashboardView, budgets: HotSpotList): string {
  const { from, to, fitness, firstPass, cycleTime, flow, cost, repositories } = dashboard;
  const ranked = ({ rows }: DashboardView['gates']) =>
    rows.slice(0, ROWS_SHOWN).map(({ name, count }) => [name, String(count)]);
  const { rate, passed, cards } = firstPass;
  const { median, p85 } = cycleTime;
  const sections = {
    'First-pass rate (first_pass)':
      rate === null ? [] : [[`${Math.round(rate * 100)}%`, `${passed} of ${counted(cards, 'card')}`]],
    'Cycle time (cycle_time)':
      median === null || p85 === null
        ? []
        : [
            ['median', durationInWords(median)],
            ['85th percentile', durationInWords(p85)],
          ],
    [`Cards on ${to} (flow)`]: flow.map(({ lane, points }) => [lane, String(points.at(-1))]),
    'Mean fitness score (fitness)': [fitness.overall ?? [], fitness.dimensions]
      .flat()
      .map(({ name, score, commits }) => [name || 'overall', score?.toFixed(1) ?? '', counted(commits, 'commit')]),
    'Refusals (gates)': ranked(dashboard.gates),
    'Flaky checks (flaky)': ranked(dashboard.flaky),
    'Bounces (bounces)': ranked(dashboard.bounces),
    'Budget hot spots (budgets)': budgets.files
      .slice(0, ROWS_SHOWN)
      .map((file) => hotSpot(file, repositories.length > 1)),
    'Cost per landed card (cost)': [cost.overall ?? [], cost.agents].flat().map(costRow),
  };
  const texts = Object.entries(sections).map(
    ([title, rows]) => `${title}\n${(table(rows) || 'None').replace(/^/gm, '  ')}`,
  );
  return [`${from} to ${to}, in UTC. For the cards behind a figure, add its name.`, ...texts].join('\n\n');
}

const hotSpot = ({ repository, path, lines, budget, cards }: HotSpot, isOneOfSeveral: boolean) => [
  isOneOfSeveral ? `${repository}: ${path}` : path,
  budget === null ? 'no budget now' : lines === null ? 'not on the base' : `${lines} of ${budget} lines`,
  cards > 0 ? `${counted(cards, 'card')} went over` : '',
];

const costRow = ({ agent, cards, partlyKnown, unknown, usdPerCard }: Cost) => [
  agent || 'all agents',
  usdPerCard === null ? 'unknown' : `${partlyKnown > 0 ? 'at least ' : ''}${IN_WORDS.usd(usdPerCard)}`,
  [counted(cards, 'card'), partlyKnown > 0 && `${partlyKnown} partly known`, unknown > 0 && `${unknown} unknown`]
    .filter(Boolean)
    .join(', '),
];
