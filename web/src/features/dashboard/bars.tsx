import { useState } from 'react';
import { Button } from '../../ui/button';
import { CardsLink, type Selection } from './cards-link';

const SHOWN_AT_FIRST = 6;

export interface Bar {
  label: string;
  /** Null is unknown, and draws no bar. */
  size: number | null;
  text: string;
  note?: string;
  /** It is only a floor, or it is over its limit. */
  look?: keyof typeof LOOKS;
  /** Without one, no card is behind it. */
  of?: Selection;
}

const LOOKS = {
  plain: 'bg-chart',
  floor: 'bg-[repeating-linear-gradient(120deg,var(--color-chart)_0_3px,transparent_3px_5px)]',
  over: 'bg-bad',
};

const ROW = 'block rounded-md px-1.5 pt-1 pb-2';

/** Each row says its value in words, so the list is its own text alternative. `limit` is a line across every bar. */
export function Bars({ bars, limit }: { bars: Bar[]; limit?: number }) {
  const [isWhole, setWhole] = useState(false);
  const longest = Math.max(limit ?? 0, ...bars.map(({ size }) => size ?? 0));
  const shareOf = (size: number) => `${(size / longest) * 100}%`;
  return (
    <>
      <ol className="-mx-1.5 text-xs/5">
        {bars
          .slice(0, isWhole ? undefined : SHOWN_AT_FIRST)
          .map(({ label, size, text, note, look = 'plain', of }, index) => {
            const content = (
              <>
                <span className="flex flex-wrap gap-x-2">
                  <span title={label} className="max-w-full truncate @max-lg:flex-1">
                    {label}
                  </span>{' '}
                  {note && <span className="text-muted @max-lg:order-last @max-lg:w-full">{note}</span>}{' '}
                  <span className="ml-auto font-medium whitespace-nowrap tabular-nums">{text}</span>
                </span>
                <span
                  className={`relative mt-1 block h-1.5 rounded-full ${size === null ? 'border border-dashed border-edge' : 'bg-ink/5'}`}
                >
                  {size !== null && (
                    <span
                      className={`block h-full min-w-1 rounded-full ${LOOKS[look]}`}
                      style={{ width: shareOf(size) }}
                    />
                  )}
                  {limit !== undefined && (
                    <span className="absolute -inset-y-0.5 w-px bg-ink" style={{ left: shareOf(limit) }} />
                  )}
                </span>
              </>
            );
            return (
              <li key={index} className="min-w-0">
                {of ? (
                  <CardsLink of={of} className={`${ROW} hover:bg-ink/4 aria-[current]:bg-ink/6`}>
                    {content}
                  </CardsLink>
                ) : (
                  <div className={ROW}>{content}</div>
                )}
              </li>
            );
          })}
      </ol>
      {bars.length > SHOWN_AT_FIRST && (
        <Button look="quiet" className="mt-1 -ml-2.5" onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show ${bars.length - SHOWN_AT_FIRST} more`}
        </Button>
      )}
    </>
  );
}
