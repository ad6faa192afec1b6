import { useQuery } from '../../graphql/use-query';
import { Group, Page, Rows } from '../../ui/page';
import { Reading, usePolling } from '../../ui/reading';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { DelayedRow, LiveRow, OverlapRow } from './monitor-rows';
import { MONITOR } from './monitor.operations';

const LOOK_EVERY_MS = 2000;

export function MonitorScreen({ board }: { board: BoardSummary }) {
  const reading = useQuery(MONITOR, { key: board.key });
  // An edit in a worktree is no event of its card, so no feed could tell of it.
  usePolling(!reading.problem?.unreachable, reading.reload, LOOK_EVERY_MS);
  const { readOnly } = rightsOn(board);

  return (
    <main tabIndex={-1} className="flex min-h-0 flex-1 flex-col overflow-y-auto outline-none">
      <Page title="Monitor" lead="Who is changing which files right now.">
        <Reading of={reading} what="the monitor">
          {({ monitor: { live, overlaps, delayed, hasMore } }) => (
            <>
              {overlaps.length > 0 && (
                <Group title="Overlaps" lead="Whichever card lands second may have to resolve a conflict.">
                  <Rows>
                    {overlaps.map((overlap) => (
                      <OverlapRow key={`${overlap.card.id} ${overlap.other.id}`} {...overlap} />
                    ))}
                  </Rows>
                </Group>
              )}
              <Group title="At work">
                <Rows empty="Nobody is at work. A card shows here while a run or a claim holds it.">
                  {live.map((one) => (
                    <LiveRow key={one.card.id} {...one} />
                  ))}
                </Rows>
              </Group>
              {delayed.length > 0 && (
                <Group title="Delayed" lead="Their plans overlap one that is being built. Other cards go first.">
                  <Rows>
                    {delayed.map((one) => (
                      <DelayedRow key={one.card.id} {...one} readOnly={readOnly} />
                    ))}
                  </Rows>
                </Group>
              )}
              {hasMore && <p className="text-center text-xs text-muted">There is more than these lists can show.</p>}
            </>
          )}
        </Reading>
      </Page>
    </main>
  );
}
