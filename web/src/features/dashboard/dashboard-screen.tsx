import { memo } from 'react';
import { useQuery } from '../../graphql/use-query';
import { counted } from '../../ui/counted';
import { Menu } from '../../ui/menu';
import { Pending } from '../../ui/pending';
import { adjustPlace, PlaceLink, usePlace } from '../../ui/place';
import { usePolling } from '../../ui/reading';
import { Banner } from '../../ui/states';
import type { BoardSummary } from '../workspace/viewer';
import { NO_SELECTION } from './cards-link';
import { CardsPanel } from './cards-panel';
import { DASHBOARD, HOT_SPOTS, type Dashboard } from './dashboard.operations';
import { Flow } from './flow';
import { Bounces, Budgets, Costs, Ranking } from './rankings';
import { CycleTime, FirstPass, Fitness } from './trends';
import { FIGURES, periodInWords, type FigureName } from './words';

const RANGES = { '7d': '7 days', '30d': '30 days', '13w': '13 weeks', '52w': '52 weeks' };
const REFRESH_MS = 30_000;

const isFigure = (name = ''): name is FigureName => Object.hasOwn(FIGURES, name);

export function DashboardScreen({ board: { key } }: { board: BoardSummary }) {
  const { range = '30d', until, repository, figure, name, on, in: inRepository } = usePlace();
  const scope = { key, range, until, repository };
  // The last figures stay while those of another range load, so that the page does not jump.
  const asked = JSON.stringify(scope);
  const { data, problem, reload } = useQuery(DASHBOARD, scope, asked);
  const dashboard = data?.dashboard;
  const isCounting = dashboard !== undefined && dashboard.uncounted > 0;
  const budgets = useQuery(HOT_SPOTS, scope, `${asked} ${isCounting}`);
  usePolling(true, reload, isCounting ? 2000 : REFRESH_MS);
  usePolling(true, budgets.reload, REFRESH_MS);

  if (!dashboard) {
    return (
      <main className="flex flex-1">
        <Pending what="the dashboard" problem={problem} retry={reload} />
      </main>
    );
  }
  return (
    <>
      {problem && !problem.unreachable && <Banner>The figures may be out of date. {problem.message}</Banner>}
      {isCounting && (
        <Banner>
          Sluice is counting the history of {counted(dashboard.uncounted, 'more card')}. Until then, the figures are
          incomplete.
        </Banner>
      )}
      <div className="flex min-h-0 flex-1">
        <main
          tabIndex={-1}
          className="@container relative min-w-0 flex-1 overflow-x-hidden overflow-y-auto outline-none"
        >
          <div className="mx-auto grid max-w-6xl gap-3 px-3 py-6 md:gap-4 md:px-8 @3xl:grid-cols-2">
            <Heading dashboard={dashboard} range={range} />
            <Charts dashboard={dashboard} />
            <Budgets
              hotSpots={budgets.data?.budgetHotSpots}
              problem={budgets.problem?.message}
              hasSeveralRepositories={dashboard.repositories.length > 1}
            />
          </div>
        </main>
        {isFigure(figure) && (
          <CardsPanel
            key={asked}
            scope={scope}
            dashboard={dashboard}
            selection={{ figure, name, on, in: inRepository }}
          />
        )}
      </div>
    </>
  );
}

/** They are not drawn again when the hot spots arrive, or a list of cards opens. */
const Charts = memo(function Charts({ dashboard }: { dashboard: Dashboard }) {
  return (
    <>
      <Flow dashboard={dashboard} />
      <FirstPass dashboard={dashboard} />
      <CycleTime dashboard={dashboard} />
      <Ranking dashboard={dashboard} figure="gates" thing="refusal" />
      <Bounces dashboard={dashboard} />
      <Fitness dashboard={dashboard} />
      <Ranking dashboard={dashboard} figure="flaky" thing="flaky result" />
      <Costs dashboard={dashboard} />
    </>
  );
});

function Heading({ dashboard: { from, to, repositories }, range }: { dashboard: Dashboard; range: string }) {
  const place = usePlace();
  const choices = [undefined, ...repositories].map((repository) => ({
    label: repository ?? 'All repositories',
    checked: repository === place.repository,
    onSelect: () => adjustPlace({ ...NO_SELECTION, repository }),
  }));
  return (
    <div className="col-span-full mb-1 flex flex-wrap items-end gap-3">
      <div className="mr-auto space-y-1">
        <h1 className="text-xl font-semibold tracking-tight">Dashboard</h1>
        <p className="text-muted">{periodInWords(from, to)}. Days are in UTC.</p>
      </div>
      {repositories.length > 1 && <Menu items={choices}>{place.repository ?? 'All repositories'}</Menu>}
      <nav aria-label="Period" className="flex rounded-lg border bg-sunken p-px">
        {Object.entries(RANGES).map(([id, name]) => (
          <PlaceLink
            key={id}
            to={{ ...place, ...NO_SELECTION, range: id }}
            aria-current={id === range || undefined}
            className="flex h-6 items-center rounded-md px-2.5 text-xs font-medium whitespace-nowrap text-muted hover:text-ink aria-[current]:bg-raised aria-[current]:text-ink aria-[current]:shadow-xs pointer-coarse:h-8"
          >
            {name}
          </PlaceLink>
        ))}
      </nav>
    </div>
  );
}
