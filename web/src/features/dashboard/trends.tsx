import { counted } from '../../ui/counted';
import { CardsLink } from './cards-link';
import type { Dashboard, Scores } from './dashboard.operations';
import { Figure } from './figure';
import { Columns, Legend, Line } from './shapes';
import { TimeChart } from './time-chart';
import { TimeTable } from './time-table';
import { duration, number, percent, unitFor } from './words';

interface Props {
  dashboard: Dashboard;
}

const inWords = (values: (number | null)[], words: (value: number) => string) =>
  values.map((value) => (value === null ? null : words(value)));

/** Drawn in cards, since a line of rates would swing widely on days with few. */
export function FirstPass({ dashboard }: Props) {
  const { cards, passed, rate, points } = dashboard.firstPass;
  const [rates, done] = [points.map((point) => point.rate), points.map((point) => point.cards)];
  const counts = (of: (point: (typeof points)[number]) => number) =>
    points.map((point) => (point.cards > 0 ? number(of(point)) : null));
  const columns = [
    { label: 'Rate', cells: inWords(rates, percent) },
    { label: 'First pass', name: 'first_pass', cells: counts((point) => point.passed) },
    { label: 'Reworked', name: 'reworked', cells: counts((point) => point.cards - point.passed) },
  ];
  return (
    <Figure
      figure="first_pass"
      headline={rate !== null && { value: percent(rate), detail: `${number(passed)} of ${counted(cards, 'card')}` }}
      table={<TimeTable times={dashboard} figure="first_pass" columns={columns} />}
    >
      <TimeChart
        times={dashboard}
        of={{ figure: 'first_pass' }}
        label="First-pass rate over time"
        columns={columns}
        domain={[0, Math.max(4, ...done)]}
        tick={number}
      >
        {(scales) => <Columns {...scales} values={points.map((point) => point.passed)} wholes={done} />}
      </TimeChart>
      <Legend items={{ 'First pass': 'size-2 bg-chart', Reworked: 'size-2 border border-chart' }} />
    </Figure>
  );
}

export function CycleTime({ dashboard }: Props) {
  const { cards, median, p85, points } = dashboard.cycleTime;
  const [medians, highs] = [points.map((point) => point.median), points.map((point) => point.p85)];
  const longest = Math.max(1, ...highs.map((seconds) => seconds ?? 0));
  const unit = unitFor(longest);
  const inUnits = (values: (number | null)[]) => values.map((seconds) => seconds && seconds / unit.seconds);
  const columns = [
    { label: 'Median', cells: inWords(medians, duration) },
    { label: '85th percentile', cells: inWords(highs, duration) },
    { label: 'Cards', cells: points.map((point) => (point.cards > 0 ? number(point.cards) : null)) },
  ];
  return (
    <Figure
      figure="cycle_time"
      headline={
        median !== null && {
          value: duration(median),
          detail: `median of ${counted(cards, 'card')}, 85% within ${duration(p85 ?? median)}`,
        }
      }
      table={<TimeTable times={dashboard} figure="cycle_time" columns={columns} />}
    >
      <TimeChart
        times={dashboard}
        of={{ figure: 'cycle_time' }}
        label="Cycle time over time"
        columns={columns}
        domain={[0, longest / unit.seconds]}
        tick={(value) => duration(value * unit.seconds, unit)}
      >
        {(scales) => (
          <>
            <Line {...scales} values={inUnits(highs)} dashed />
            <Line {...scales} values={inUnits(medians)} />
          </>
        )}
      </TimeChart>
      <Legend
        items={{ Median: 'w-4 border-t-2 border-chart', '85th percentile': 'w-4 border-t border-dashed border-muted' }}
      />
    </Figure>
  );
}

const scoresOf = ({ points }: Scores) => points.map(({ score }) => score);

/** A small chart for each dimension, all on one scale. In one chart, their lines would crowd near 100. */
export function Fitness({ dashboard }: Props) {
  const { overall, dimensions } = dashboard.fitness;
  const series = [...(overall ? [overall] : []), ...dimensions].map((scores) => ({
    ...scores,
    label: scores.name || 'Overall',
    name: scores.name || undefined,
    values: scoresOf(scores),
    cells: inWords(scoresOf(scores), number),
  }));
  const lowest = Math.min(90, ...series.flatMap(({ values }) => values.map((score) => score ?? 100)));
  const [first] = series;
  return (
    <Figure
      wide
      figure="fitness"
      headline={
        first !== undefined && {
          value: number(first.score ?? 0),
          detail: `${first.name ?? 'overall'}, over ${counted(first.commits, 'commit')}`,
        }
      }
      table={<TimeTable times={dashboard} figure="fitness" columns={series} />}
    >
      <div className="grid gap-x-8 gap-y-4 @lg:grid-cols-2 @4xl:grid-cols-3">
        {series.map(({ label, name, score, values, cells, points }) => (
          <div key={name ?? ''} className="min-w-0">
            <CardsLink
              of={{ figure: 'fitness', name }}
              className="-mx-1.5 flex justify-between gap-3 rounded-md px-1.5 py-1 text-xs font-medium hover:bg-ink/4 aria-[current]:bg-ink/6"
            >
              <span className="truncate">{label}</span>{' '}
              <span className="whitespace-nowrap tabular-nums">{number(score ?? 0)}</span>
            </CardsLink>
            <TimeChart
              times={dashboard}
              of={{ figure: 'fitness', name }}
              label={`${label} over time`}
              size="small"
              columns={[
                { label: 'Score', cells },
                { label: 'Commits', cells: points.map(({ commits }) => (commits > 0 ? number(commits) : null)) },
              ]}
              domain={[lowest, 100]}
              tick={number}
            >
              {(scales) => <Line {...scales} values={values} />}
            </TimeChart>
          </div>
        ))}
      </div>
    </Figure>
  );
}
