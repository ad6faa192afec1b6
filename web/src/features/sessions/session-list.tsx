import { useState } from 'react';
import { Button } from '../../ui/button';
import { counted } from '../../ui/counted';
import { Rows } from '../../ui/page';
import { Pager } from '../../ui/pager';
import { Loading, Placard } from '../../ui/states';
import { clearFilters } from './filters';
import { RunRow, SessionRow } from './session-row';
import type { Found, Listed, LiveRun } from './sessions.operations';
import { WAITING } from './states';

const RUNS_AT_FIRST = 3;

interface Props {
  found: Found;
  runs: LiveRun[];
  isFiltered: boolean;
  /** The server has not yet finished its first look at the tools' stores. */
  isLooking?: boolean;
  nameOf: (tool: string) => string;
}

export function SessionList({
  found: { sessions, states, total, nextCursor },
  runs,
  isFiltered,
  isLooking,
  nameOf,
}: Props) {
  const [showsAllRuns, setShowsAllRuns] = useState(false);
  const shownRuns = runs
    .toSorted((a, b) => Number(b.isWaiting) - Number(a.isWaiting))
    .slice(0, showsAllRuns ? undefined : RUNS_AT_FIRST);
  const rowOf = (one: Listed) => <SessionRow key={one.key} session={one} tool={nameOf(one.agent)} />;
  const rows = [
    ...sessions.filter(({ state }) => state === WAITING).map(rowOf),
    ...shownRuns.map((run) => <RunRow key={run.id} run={run} />),
    shownRuns.length < runs.length && (
      <li key="more" className="p-1 pl-7.5">
        <Button look="quiet" onClick={() => setShowsAllRuns(true)}>
          Show all {runs.length} of Sluice’s own runs
        </Button>
      </li>
    ),
    ...sessions.filter(({ state }) => state !== WAITING).map(rowOf),
  ].filter(Boolean);
  const isNoneLive = !isFiltered && total > 0 && states.every(({ name }) => name === 'past');

  return (
    <>
      {isNoneLive && (
        <p className="text-xs/5 text-muted">
          To see which are at work or wait for you, run <code>sluice hooks install</code>.
        </p>
      )}
      {rows.length > 0 && <Rows>{rows}</Rows>}
      {sessions.length > 0 ? (
        <div className="flex items-center justify-between gap-2">
          <p className="text-xs text-muted">
            {sessions.length < total && `${sessions.length} of `}
            {counted(total, 'session')}
          </p>
          <Pager next={nextCursor} />
        </div>
      ) : isLooking ? (
        <Loading what="this machine’s sessions" />
      ) : (
        <Empty isFiltered={isFiltered} />
      )}
    </>
  );
}

function Empty({ isFiltered }: { isFiltered: boolean }) {
  return (
    <div className="flex rounded-lg border border-dashed">
      {isFiltered ? (
        <Placard title="No session matches">
          <Button onClick={clearFilters}>Clear the filters</Button>
        </Placard>
      ) : (
        <Placard title="No sessions of your own yet">
          <p>
            Connect the machine where you run Claude Code, Codex or Gemini CLI, and its sessions show here as they work.
          </p>
          <p>
            Then <code>sluice sessions sync</code> adds its past ones, and <code>sluice wrap -- COMMAND</code> any other
            tool’s.
          </p>
        </Placard>
      )}
    </div>
  );
}
