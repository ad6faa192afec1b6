import { ArrowLeft } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { watch } from '../../graphql/watch';
import { useCommands } from '../../ui/commands';
import { Menu } from '../../ui/menu';
import { Pending } from '../../ui/pending';
import { adjustPlace, goTo, PlaceLink, usePlace } from '../../ui/place';
import { Placard } from '../../ui/states';
import { useCard } from '../card/use-card';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { countOf, placeOfRun, RunFacts } from './run-facts';
import { RunPane } from './run-pane';
import { BOARD_STIRRED } from './run.operations';

/** The run that the address names, or else the card's newest. */
export function RunScreen({ board, cardId }: { board: BoardSummary; cardId: string }) {
  const { key } = board;
  const wanted = usePlace().run;
  const { data, problem, reload } = useCard(cardId, useRevision(key, cardId));
  const back = { board: key, card: cardId };
  useCommands('Run', [{ label: 'Back to the card', key: 'Escape', run: () => goTo(back) }]);

  // A retry, or the next lane, starts a new run. Whoever was watching the newest goes on to it.
  const newest = data?.card.runs.findLast(({ agent }) => agent);
  const newestCount = newest && countOf(newest);
  const lastNewest = useRef(newestCount);
  useEffect(() => {
    if (wanted && wanted === lastNewest.current && newestCount !== wanted) adjustPlace({ run: newestCount });
    lastNewest.current = newestCount;
  }, [wanted, newestCount]);

  if (!data) {
    return (
      <main className="flex flex-1">
        <Pending what="the run" problem={problem} retry={reload} />
      </main>
    );
  }
  const { card } = data;
  const runs = card.runs.filter(({ agent }) => agent);
  const run = wanted ? runs.find((one) => countOf(one) === wanted) : runs.at(-1);
  const items = runs.toReversed().map((one) => ({
    label: `${countOf(one)}. ${one.holder}`,
    checked: one === run,
    onSelect: () => goTo(placeOfRun(key, cardId, one)),
  }));

  return (
    <main className="flex min-h-0 flex-1 flex-col bg-raised">
      <div className="border-b px-5 py-2.5">
        <div className="mx-auto max-w-3xl space-y-1">
          <h1>
            <PlaceLink
              to={back}
              title="Back to the card (Esc)"
              className="flex w-fit max-w-full items-center gap-2 text-muted hover:text-ink"
            >
              <ArrowLeft /> <span className="shrink-0">{cardId}</span> <span className="truncate">{card.title}</span>
            </PlaceLink>
          </h1>
          <div className="flex items-center justify-between gap-3">
            {run && <RunFacts run={run} />}
            {runs.length > 0 && <Menu items={items}>{run ? `Run ${countOf(run)}` : 'Runs'}</Menu>}
          </div>
        </div>
      </div>
      {run ? (
        <RunPane card={card} run={run} readOnly={rightsOn(board).readOnly} />
      ) : (
        <Placard title={runs.length > 0 ? `There is no run ${wanted} to show` : 'No agent has worked on this card yet'}>
          {runs.length > 0
            ? 'Pick one of the last 50 above.'
            : 'A run starts when the card enters a lane with a specialist.'}
        </Placard>
      )}
    </main>
  );
}

/** Changes whenever the card may have. */
function useRevision(key: string, cardId: string): string {
  const [revision, setRevision] = useState(0);
  useEffect(
    () =>
      watch(
        BOARD_STIRRED,
        { key },
        {
          onData({ cardChanged: { card } }) {
            if (!card || card.id === cardId) setRevision((last) => last + 1);
          },
          // The transcript says so, and the next greeting reads the card again.
          onLost: () => undefined,
        },
      ),
    [key, cardId],
  );
  return String(revision);
}
