import { line } from 'd3-shape';
import { Fragment, type ReactNode } from 'react';
import type { Scales } from './time-chart';

/** Paths take no percentages, so they are drawn in a square of 100 that is stretched over the plot. */
export function Stretched({ children }: { children: ReactNode }) {
  return (
    <svg
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className="overflow-visible *:[vector-effect:non-scaling-stroke]"
    >
      {children}
    </svg>
  );
}

/** It breaks where nothing was measured. A value with no neighbour would not show, and so is a dot. */
export function Line({ values, x, y, dashed = false }: Scales & { values: (number | null)[]; dashed?: boolean }) {
  const path = line<number | null>(
    (_, point) => x(point),
    (value) => y(value ?? 0),
  ).defined((value) => value !== null);
  const isAlone = (point: number) => (values[point - 1] ?? values[point + 1] ?? null) === null;
  return (
    <g className={dashed ? 'text-muted' : 'text-chart'}>
      <Stretched>
        <path
          d={path(values) ?? ''}
          fill="none"
          stroke="currentColor"
          strokeWidth={dashed ? 1.25 : 2}
          strokeLinejoin="round"
          strokeDasharray={dashed ? '4 3' : undefined}
        />
      </Stretched>
      {values.map(
        (value, point) =>
          value !== null &&
          isAlone(point) && (
            <circle
              key={point}
              cx={`${x(point)}%`}
              cy={`${y(value)}%`}
              r={2.5}
              stroke="currentColor"
              fill={dashed ? 'none' : 'currentColor'}
            />
          ),
      )}
    </g>
  );
}

/** A column for each point. What `values` leave of `wholes` is only outlined. */
export function Columns({ values, wholes = values, x, y }: Scales & { values: number[]; wholes?: number[] }) {
  const width = Math.min(60 / values.length, 6);
  const column = (count: number, point: number, className: string) =>
    count > 0 && (
      <rect
        key={point}
        x={`${x(point) - width / 2}%`}
        y={`${y(count)}%`}
        width={`${width}%`}
        height={`${100 - y(count)}%`}
        rx={1}
        className={className}
      />
    );
  return (
    <g className="stroke-chart">
      {wholes.map((count, point) => column(count, point, 'fill-raised'))}
      {values.map((count, point) => column(count, point, 'fill-chart'))}
    </g>
  );
}

export function Legend({ items }: { items: Record<string, string> }) {
  return (
    <p className="mt-1 flex items-center justify-end gap-1.5 text-[11px]/4 text-muted">
      {Object.entries(items).map(([name, swatch]) => (
        <Fragment key={name}>
          <span className={`ml-2 ${swatch}`} /> {name}
        </Fragment>
      ))}
    </p>
  );
}
