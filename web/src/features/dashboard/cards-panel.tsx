import { X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { counted } from '../../ui/counted';
import { adjustPlace, PlaceLink, usePlace } from '../../ui/place';
import { Reading } from '../../ui/reading';
import { Placard } from '../../ui/states';
import { CardsLink, NO_SELECTION, type Selection } from './cards-link';
import { CARDS_BEHIND, type Dashboard, type Scope } from './dashboard.operations';
import { laneLabel } from './flow';
import { dayInWords, FIGURES, periodInWords, pointInWords } from './words';

interface Props {
  scope: Scope;
  dashboard: Dashboard;
  selection: Selection;
}

const close = () => adjustPlace(NO_SELECTION);

/** The parts of a point, between which the list can switch. */
function partsOf({ figure }: Selection, { flow }: Dashboard): { name?: string; label: string }[] {
  if (figure === 'flow')
    return [{ label: 'Not done' }, ...flow.map((lane) => ({ name: lane.lane, label: laneLabel(lane) }))];
  if (figure !== 'first_pass') return [];
  return [{ label: 'All' }, { name: 'first_pass', label: 'First pass' }, { name: 'reworked', label: 'Reworked' }];
}

function whenOf({ figure, on }: Selection, { from, to, days, daysPerPoint }: Dashboard): string {
  if (on !== undefined && !days.includes(on)) return on;
  if (figure === 'flow') return `At the end of ${dayInWords(on ?? to)}`;
  return on ? pointInWords(on, daysPerPoint) : periodInWords(from, to);
}

/** The cards behind a figure, beside the charts. It takes the focus, and gives it back when it closes. */
export function CardsPanel({ scope, dashboard, selection }: Props) {
  const { after } = usePlace();
  const { figure, name, on } = selection;
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<Element>(null);
  const shown = JSON.stringify([selection, after]);
  useEffect(() => {
    if (!panel.current?.contains(document.activeElement) && document.activeElement !== document.body) {
      opener.current = document.activeElement;
    }
    panel.current?.focus();
  }, [shown]);
  useEffect(() => () => (opener.current as HTMLElement | null)?.focus(), []);
  useCommands('Dashboard', [{ label: 'Close the list of cards', key: 'Escape', run: close }]);

  const parts = partsOf(selection, dashboard);
  const route = figure === 'bounces' ? dashboard.bounces.rows.find((row) => row.name === name)?.label : undefined;
  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label="Cards behind the figure"
      className="flex shrink-0 flex-col bg-raised outline-none max-md:fixed max-md:inset-0 max-md:z-10 md:w-96 md:border-l"
    >
      <div className="space-y-2 border-b py-3 pr-2.5 pl-4">
        <div className="flex items-start justify-between gap-2">
          <div>
            <h2 className="font-semibold">
              {FIGURES[figure].title}
              {name && parts.length === 0 && `: ${route ?? name}`}
            </h2>
            <p className="text-xs/5 text-muted">{whenOf(selection, dashboard)}</p>
          </div>
          <Button look="quiet" aria-label="Close" title="Close (Esc)" className="px-1.5!" onClick={close}>
            <X />
          </Button>
        </div>
        <div className="flex flex-wrap gap-1 empty:hidden">
          {parts.map((part) => (
            <CardsLink
              key={part.name ?? ''}
              of={{ figure, name: part.name, on }}
              className="rounded-full border px-2 py-0.5 text-xs text-muted hover:text-ink aria-[current]:bg-ink aria-[current]:text-page pointer-coarse:py-1.5"
            >
              {part.label}
            </CardsLink>
          ))}
        </div>
      </div>
      <CardList key={shown} scope={scope} dashboard={dashboard} selection={selection} after={after} />
    </aside>
  );
}

function CardList({
  scope,
  dashboard,
  selection: { in: repository = scope.repository, ...selection },
  after,
}: Props & { after?: string }) {
  const reading = useQuery(CARDS_BEHIND, { ...scope, ...selection, repository, after });
  const laneName = (id: string) => dashboard.flow.find(({ lane }) => lane === id)?.name ?? id;
  return (
    <Reading of={reading} what="the cards">
      {({ dashboardCards: { total, next, cards } }) => (
        <>
          {cards.length === 0 && <Placard title="No cards">No card is behind this in this period.</Placard>}
          <ol className="min-h-0 divide-y overflow-y-auto">
            {cards.map(({ id, title, lane, archived, note }) => (
              <li key={id}>
                <PlaceLink
                  to={{ board: scope.key, card: id }}
                  className="block px-4 py-2 -outline-offset-2! hover:bg-ink/4"
                >
                  <span className="line-clamp-2">
                    <span className="mr-1 text-xs text-muted tabular-nums">{id}</span>{' '}
                    <span className="font-medium">{title}</span>
                  </span>{' '}
                  <span className="flex justify-between gap-3 text-xs/5 text-muted">
                    <span>{note}</span> <span>{archived ? 'Archived' : `Now in ${laneName(lane)}`}</span>
                  </span>
                </PlaceLink>
              </li>
            ))}
          </ol>
          <div className="mt-auto flex min-h-11 shrink-0 items-center gap-2 border-t px-4">
            <p role="status" className="mr-auto text-xs text-muted">
              {counted(total, 'card')}
            </p>
            {after && <Button onClick={() => adjustPlace({ after: undefined })}>First page</Button>}
            {next && <Button onClick={() => adjustPlace({ after: next })}>Next page</Button>}
          </div>
        </>
      )}
    </Reading>
  );
}
