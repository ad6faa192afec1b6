import { CardsLink } from './cards-link';
import type { Column, Times } from './time-chart';
import { FIGURES, pointInWords, type FigureName } from './words';

/** A chart in text, newest first. Each value leads to its cards. */
export function TimeTable({ times, figure, columns }: { times: Times; figure: FigureName; columns: Column[] }) {
  const rows = times.days.map((day, point) => (
    <tr key={day} className="border-t">
      <th scope="row" className="text-left font-normal text-muted">
        {pointInWords(day, times.daysPerPoint)}
      </th>
      {columns.map(({ name, cells }, index) => (
        <td key={index}>
          {cells[point] ? (
            <CardsLink of={{ figure, name, on: day }} className="underline-offset-2 hover:underline">
              {cells[point]}
            </CardsLink>
          ) : (
            <span className="text-muted">none</span>
          )}
        </td>
      ))}
    </tr>
  ));
  return (
    <div className="max-h-64 overflow-auto">
      <table
        aria-label={FIGURES[figure].title}
        className="w-full text-right text-xs whitespace-nowrap tabular-nums [&_:is(th,td)]:px-2 [&_:is(th,td)]:py-1.5"
      >
        <thead className="sticky top-0 bg-raised *:*:font-medium">
          <tr>
            <th className="text-left">When</th>
            {columns.map(({ label }, index) => (
              <th key={index}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>{rows.reverse()}</tbody>
      </table>
    </div>
  );
}
