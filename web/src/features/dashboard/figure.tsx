import { ChevronRight, Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, buttonClass } from '../../ui/button';
import { CardsLink } from './cards-link';
import { FIGURES, type FigureName } from './words';

interface Props {
  figure: FigureName;
  /** What it comes to over the whole period. Without one, there is nothing to draw. */
  headline: false | { value: string; detail: string };
  wide?: boolean;
  /** The same as the chart, in text. */
  table?: ReactNode;
  empty?: ReactNode;
  children: ReactNode;
}

export function Figure({ figure, headline, wide = false, table, empty, children }: Props) {
  const { title, rule } = FIGURES[figure];
  const [asTable, setAsTable] = useState(false);
  return (
    <section
      aria-label={title}
      className={`@container flex min-w-0 flex-col gap-3 rounded-xl border bg-raised p-4 ${wide ? 'col-span-full' : ''}`}
    >
      <div>
        <div className="-mt-1 -mr-2 flex min-h-7 items-center">
          <h2 className="mr-auto font-semibold">{title}</h2>
          {headline && table && (
            <Button
              look="quiet"
              aria-pressed={asTable}
              className="aria-pressed:bg-ink/6 aria-pressed:text-ink"
              onClick={() => setAsTable(!asTable)}
            >
              <Table2 /> <span className="@max-sm:sr-only">Table</span>
            </Button>
          )}
          {headline && (
            <CardsLink of={{ figure }} aria-label={`Cards behind ${title}`} className={buttonClass('quiet')}>
              Cards <ChevronRight className="-mx-1" />
            </CardsLink>
          )}
        </div>
        {headline && (
          <p className="text-muted">
            <span className="mr-1 text-2xl font-semibold tracking-tight text-ink">{headline.value}</span>{' '}
            <span className="inline-block">{headline.detail}</span>
          </p>
        )}
      </div>
      {headline ? (
        <div className="flex-1">{asTable ? table : children}</div>
      ) : (
        <div className="flex min-h-24 flex-1 items-center justify-center rounded-lg border border-dashed p-4 text-center text-balance text-muted">
          {empty ?? FIGURES[figure].empty}
        </div>
      )}
      <p className="text-xs/4.5 text-muted">{rule}</p>
    </section>
  );
}
