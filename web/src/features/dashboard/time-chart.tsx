import { scaleLinear, type ScaleLinear } from 'd3-scale';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { CardsLink, type Selection } from './cards-link';
import type { Dashboard } from './dashboard.operations';
import { dayInWords, pointInWords } from './words';

export type Times = Pick<Dashboard, 'days' | 'daysPerPoint'>;

/** One series, in words. */
export interface Column {
  label: string;
  /** What its cards are listed by. */
  name?: string;
  cells: (string | null)[];
}

/** From a point and from a value to a percentage of the plot. */
export interface Scales {
  x: (point: number) => number;
  y: ScaleLinear<number, number>;
}

interface Props {
  times: Times;
  of: Selection;
  label: string;
  columns: Column[];
  domain: [number, number];
  tick: (value: number) => string;
  size?: keyof typeof SIZES;
  children: (scales: Scales) => ReactNode;
}

const SIZES = {
  small: { height: 'h-20', ticks: 2, days: 2 },
  medium: { height: 'h-36', ticks: 3, days: 3 },
  large: { height: 'h-56', ticks: 4, days: 3 },
};

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** Axes, and a link to its cards over each point. The chart is one stop for Tab, and the arrows walk its points. */
export function TimeChart({ times, of, label, columns, domain, tick, size = 'medium', children }: Props) {
  const { days, daysPerPoint } = times;
  const [shown, show] = useState<number>();
  const { height, ticks, days: labelled } = SIZES[size];
  const x = (point: number) => ((point + 0.5) / days.length) * 100;
  const y = scaleLinear(domain, [100, 0]).nice(ticks);
  const points = days.flatMap((day, point) => {
    const rows = columns.flatMap(({ label: name, cells }) => (cells[point] ? { name, text: cells[point] } : []));
    return rows.length > 0 ? { day, point, rows, when: pointInWords(day, daysPerPoint) } : [];
  });
  const tip = points.find(({ point }) => point === shown);

  return (
    <div className="grid grid-cols-[auto_1fr] gap-x-2 pt-2 text-[11px]/4 text-muted tabular-nums">
      <div aria-hidden className="relative min-w-7 whitespace-nowrap">
        <span className="invisible">{tick(y.domain()[1] ?? 0)}</span>
        {y.ticks(ticks).map((value) => (
          <span key={value} className="absolute right-0 -translate-y-1/2" style={{ top: `${y(value)}%` }}>
            {tick(value)}
          </span>
        ))}
      </div>
      <div
        role="group"
        aria-label={label}
        onKeyDown={walk}
        onPointerLeave={() => show(undefined)}
        className={`relative ${height}`}
      >
        <svg aria-hidden className="absolute size-full overflow-visible">
          {y.ticks(ticks).map((value) => (
            <line key={value} x2="100%" y1={`${y(value)}%`} y2={`${y(value)}%`} className="stroke-line" />
          ))}
          {children({ x, y })}
        </svg>
        {points.map(({ day, point, rows, when }, index) => (
          <CardsLink
            key={day}
            of={{ ...of, on: day }}
            aria-label={`${when}: ${rows.map(({ name, text }) => `${name} ${text}`).join(', ')}`}
            tabIndex={(tip ? point === shown : index === points.length - 1) ? 0 : -1}
            onPointerEnter={() => show(point)}
            onFocus={() => show(point)}
            onBlur={() => show(undefined)}
            className="absolute inset-y-0 -translate-x-1/2 rounded-xs hover:bg-ink/6 aria-[current]:bg-ink/10"
            style={{ left: `${x(point)}%`, width: `${100 / days.length}%` }}
          />
        ))}
        {tip && <Tip {...tip} at={x(tip.point)} />}
      </div>
      <div aria-hidden className="col-start-2 mt-1.5 flex justify-between">
        {[days[0], ...(labelled > 2 ? [days[days.length >> 1]] : []), days.at(-1)].map((day = '') => (
          <span key={day}>{dayInWords(day)}</span>
        ))}
      </div>
    </div>
  );
}

function walk(event: KeyboardEvent<HTMLElement>) {
  const step = STEPS[event.key];
  if (step === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  const links = [...event.currentTarget.querySelectorAll('a')];
  const next = links.findIndex((link) => link === event.target) + step;
  links[Math.min(Math.max(next, 0), links.length - 1)]?.focus();
}

function Tip({ when, rows, at }: { when: string; rows: { name: string; text: string }[]; at: number }) {
  return (
    <div
      aria-hidden
      className="pointer-events-none absolute top-0 z-5 mx-3 w-max max-w-44 rounded-lg border bg-raised px-2.5 py-1.5 text-xs/5 shadow-lg"
      style={at < 50 ? { left: `${at}%` } : { right: `${100 - at}%` }}
    >
      <p className="font-medium text-ink">{when}</p>
      {rows.map(({ name, text }, index) => (
        <p key={index} className="flex justify-between gap-4">
          <span className="truncate">{name}</span> <span className="whitespace-nowrap text-ink">{text}</span>
        </p>
      ))}
    </div>
  );
}
