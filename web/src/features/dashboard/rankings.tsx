import { counted } from '../../ui/counted';
import { Alert, Loading } from '../../ui/states';
import { Bars, type Bar } from './bars';
import type { Cost, Dashboard, HotSpots } from './dashboard.operations';
import { Figure } from './figure';
import { Columns } from './shapes';
import { TimeChart } from './time-chart';
import { TimeTable } from './time-table';
import { dollars, number } from './words';

const totalOf = (total: number, thing: string) =>
  total > 0 && { value: number(total), detail: total === 1 ? thing : `${thing}s` };

const barsOf = (dashboard: Dashboard, figure: 'gates' | 'flaky' | 'bounces') =>
  dashboard[figure].rows.map(({ name, label, count }) => ({
    label,
    size: count,
    text: number(count),
    of: { figure, name },
  }));

export function Ranking({
  dashboard,
  figure,
  thing,
}: {
  dashboard: Dashboard;
  figure: 'gates' | 'flaky';
  thing: string;
}) {
  return (
    <Figure figure={figure} headline={totalOf(dashboard[figure].total, thing)}>
      <Bars bars={barsOf(dashboard, figure)} />
    </Figure>
  );
}

export function Bounces({ dashboard }: { dashboard: Dashboard }) {
  const { total, points } = dashboard.bounces;
  const columns = [{ label: 'Bounces', cells: points.map((count) => (count > 0 ? number(count) : null)) }];
  return (
    <Figure
      figure="bounces"
      headline={totalOf(total, 'bounce')}
      table={<TimeTable times={dashboard} figure="bounces" columns={columns} />}
    >
      <div className="mb-3">
        <TimeChart
          times={dashboard}
          of={{ figure: 'bounces' }}
          label="Bounces over time"
          columns={columns}
          domain={[0, Math.max(4, ...points)]}
          tick={number}
        >
          {(scales) => <Columns {...scales} values={points} />}
        </TimeChart>
      </div>
      <Bars bars={barsOf(dashboard, 'bounces')} />
    </Figure>
  );
}

const priceOf = ({ usdPerCard, partlyKnown }: Cost) =>
  usdPerCard === null ? 'Unknown' : `${partlyKnown > 0 ? 'At least ' : ''}${dollars(usdPerCard)}`;

const cardsOf = ({ cards, partlyKnown, unknown }: Cost) =>
  [
    counted(cards, 'card'),
    partlyKnown > 0 && `${number(partlyKnown)} partly known`,
    unknown > 0 && `${number(unknown)} unknown`,
  ]
    .filter(Boolean)
    .join(', ');

export function Costs({ dashboard: { cost } }: { dashboard: Dashboard }) {
  const bars = cost.agents.map((one): Bar => ({
    label: one.agent,
    size: one.usdPerCard,
    text: priceOf(one),
    note: cardsOf(one),
    look: one.partlyKnown > 0 ? 'floor' : 'plain',
    of: { figure: 'cost', name: one.agent },
  }));
  return (
    <Figure
      figure="cost"
      headline={cost.overall !== null && { value: priceOf(cost.overall), detail: cardsOf(cost.overall) }}
    >
      <Bars bars={bars} />
    </Figure>
  );
}

const NO_BUDGETS =
  'The base has no fitness/file_budgets.json. With one, the files that are near their line budget will appear here.';

interface BudgetsProps {
  hotSpots: HotSpots | undefined;
  problem: string | undefined;
  hasSeveralRepositories: boolean;
}

export function Budgets({ hotSpots, problem, hasSeveralRepositories }: BudgetsProps) {
  const { hasBudgets = false, total = 0, files = [] } = hotSpots ?? {};
  const bars = files.map(({ repository, path, lines, budget, cards }): Bar => {
    const isMeasured = lines !== null && budget !== null;
    const isOver = isMeasured && lines > budget;
    const length = isMeasured && `${number(lines)} of ${number(budget)} lines${isOver ? ', over' : ''}`;
    return {
      label: hasSeveralRepositories ? `${repository}: ${path}` : path,
      size: isMeasured ? lines / Math.max(budget, 1) : null,
      text: length || (budget === null ? 'No budget now' : 'Not on the base'),
      note: cards > 0 ? `${counted(cards, 'card')} went over` : undefined,
      look: isOver ? 'over' : 'plain',
      of:
        cards > 0 ? { figure: 'budgets', name: path, in: hasSeveralRepositories ? repository : undefined } : undefined,
    };
  });
  const unread = problem ? <Alert message={problem} /> : <Loading what="the files" />;
  return (
    <Figure
      wide
      figure="budgets"
      headline={totalOf(total, 'file')}
      empty={hotSpots ? (hasBudgets ? undefined : NO_BUDGETS) : unread}
    >
      <Bars bars={bars} limit={1} />
    </Figure>
  );
}
