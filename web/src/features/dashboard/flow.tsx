import { area, stack } from 'd3-shape';
import { useState } from 'react';
import { CardsLink } from './cards-link';
import type { Dashboard } from './dashboard.operations';
import { Figure } from './figure';
import { Stretched } from './shapes';
import { TimeChart } from './time-chart';
import { TimeTable } from './time-table';
import { dayInWords, number } from './words';

export const laneLabel = ({ name, removed }: Dashboard['flow'][number]) => (removed ? `${name} (removed)` : name);

const openAt = (flow: Dashboard['flow'], point: number) =>
  flow.slice(0, -1).reduce((sum, { points }) => sum + (points.at(point) ?? 0), 0);

/** The further along, the deeper. The last lane is grey, as what no longer needs a look. */
const fillOf = (place: number, lanes: number) =>
  place === lanes - 1
    ? 'color-mix(in oklab, var(--color-edge) 55%, var(--color-raised))'
    : `color-mix(in oklab, var(--color-chart) ${32 + (68 * place) / Math.max(lanes - 2, 1)}%, var(--color-raised))`;

/** Over a long period, what was done may leave the other bands too thin to read. */
function dwarfsTheRest(flow: Dashboard['flow']): boolean {
  const done = flow.at(-1)?.points ?? [];
  const open = done.map((_, point) => openAt(flow, point));
  return Math.max(...done) - Math.min(...done) > 8 * Math.max(5, ...open);
}

export function Flow({ dashboard }: { dashboard: Dashboard }) {
  const { flow, days, to } = dashboard;
  const [chosen, setWithLast] = useState<boolean>();
  const [pointedAt, pointAt] = useState<string>();
  const last = flow.at(-1);
  const withLast = chosen ?? !dwarfsTheRest(flow);
  const lanes = flow.map((lane, place) => ({ ...lane, fill: fillOf(place, flow.length) }));
  const drawn = withLast ? lanes : lanes.slice(0, -1);
  const bands = stack<number, (typeof lanes)[number]>()
    .keys(drawn.toReversed())
    .value((point, { points }) => points[point] ?? 0)([...days.keys()]);

  // What was done before the period would otherwise squeeze all else into a sliver.
  const floor = withLast && last ? Math.min(...last.points) : 0;
  const top = Math.max(floor + 4, ...(bands.at(-1) ?? []).map(([, upper]) => upper));
  const columns = flow.map((lane) => ({ label: laneLabel(lane), name: lane.lane, cells: lane.points.map(number) }));
  const hasCards = flow.some(({ points }) => points.some((cards) => cards > 0));

  return (
    <Figure
      wide
      figure="flow"
      headline={hasCards && { value: number(openAt(flow, -1)), detail: `not done on ${dayInWords(to)}` }}
      table={<TimeTable times={dashboard} figure="flow" columns={columns} />}
    >
      <div className="grid gap-x-5 gap-y-3 @2xl:grid-cols-[1fr_11rem]">
        <TimeChart
          times={dashboard}
          of={{ figure: 'flow' }}
          label="Cards in each lane"
          size="large"
          columns={columns}
          domain={[floor, top]}
          tick={number}
        >
          {({ x, y }) => {
            const outline = area()
              .x((_, point) => (point === 0 ? 0 : point === days.length - 1 ? 100 : x(point)))
              .y0(([lower]) => Math.min(y(lower), 100))
              .y1(([, upper]) => y(upper));
            return (
              <Stretched>
                {bands.map((band) => (
                  <path
                    key={band.key.lane}
                    d={outline(band.map(([lower, upper]) => [lower, upper])) ?? ''}
                    strokeWidth={0.75}
                    className={`stroke-raised ${pointedAt && pointedAt !== band.key.lane ? 'opacity-20' : ''}`}
                    style={{ fill: band.key.fill }}
                  />
                ))}
              </Stretched>
            );
          }}
        </TimeChart>
        <div className="text-xs">
          <ol aria-label="Lanes, from the top band down" onPointerLeave={() => pointAt(undefined)} className="-mx-1.5">
            {drawn.map((lane) => (
              <li key={lane.lane}>
                <CardsLink
                  of={{ figure: 'flow', name: lane.lane }}
                  onPointerEnter={() => pointAt(lane.lane)}
                  onFocus={() => pointAt(lane.lane)}
                  onBlur={() => pointAt(undefined)}
                  className="flex items-center gap-2 rounded-md px-1.5 py-1 hover:bg-ink/4 aria-[current]:bg-ink/6 pointer-coarse:py-2"
                >
                  <span className="size-2.5 shrink-0 rounded-xs" style={{ background: lane.fill }} />
                  <span className="mr-auto truncate">{laneLabel(lane)}</span>{' '}
                  <span className="whitespace-nowrap text-muted tabular-nums">{number(lane.points.at(-1) ?? 0)}</span>
                </CardsLink>
              </li>
            ))}
          </ol>
          <label className="mt-2 flex cursor-pointer items-center gap-1.5 border-t pt-2.5 text-muted">
            <input type="checkbox" className="accent-ink" checked={withLast} onChange={() => setWithLast(!withLast)} />
            Show {last?.name}
          </label>
        </div>
      </div>
    </Figure>
  );
}
