import { Pause, Play, Plus } from 'lucide-react';
import { request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { onDemand } from '../../ui/on-demand';
import { Key } from '../../ui/stamps';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { PAUSE_BOARD, RESUME_BOARD } from './board.operations';
import { FilterBar } from './filter-bar';
import type { Filter } from './filters';
import type { LiveBoard } from './live-board';
import type { Voice } from './notices';
import { SearchBox } from './search-box';

const LaneMenu = onDemand(async () => (await import('./lane-menu')).LaneMenu);

const SCRIPTED_AGENT = 'scripted-demo';
const LANES_THAT_FIT = 6;

interface Props {
  board: BoardSummary;
  live: LiveBoard;
  filter: Filter;
  voice: Voice;
  onLeaveSearch: () => void;
  onNewCard: () => void;
  onImport: () => void;
}

export function Toolbar({ board, live, filter, voice, onLeaveSearch, onNewCard, onImport }: Props) {
  const { key, agent, manual } = board;
  const { paused } = live;
  const { readOnly } = rightsOn(board);
  // Nothing starts by itself on a manual board, so there is nothing to pause.
  const canPause = !readOnly && live.cards !== undefined && (paused || !manual);

  async function togglePause() {
    const { data, problem } = await request(paused ? RESUME_BOARD : PAUSE_BOARD, { key });
    const why = data?.result.__typename === 'Refusal' ? data.result.message : problem?.message;
    if (why) voice.tell({ text: why, isTrouble: true });
  }
  const pause = { label: paused ? 'Resume the board' : 'Pause the board', run: () => void togglePause() };
  useCommands('Board', [
    !readOnly && { label: 'New card', key: 'c', run: onNewCard },
    !readOnly && { label: 'Import issues', run: onImport },
    canPause && pause,
  ]);

  const isScripted = agent === SCRIPTED_AGENT;
  const notes = [
    isScripted ? 'Scripted agent: it follows a script, and no model runs' : agent ? `Agent: ${agent}` : 'No agent',
    manual && 'Manual: nothing moves by itself',
    readOnly && 'Read-only',
  ]
    .filter(Boolean)
    .join(' · ');
  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b px-3 py-1.5">
      <h1 className="sr-only">{key}</h1>
      <SearchBox group="Board" label="Search the cards" onLeave={onLeaveSearch} />
      <FilterBar board={board} labels={[...live.labels]} filter={filter} />
      {live.cards && live.cards.lanes.length > LANES_THAT_FIT && <LaneMenu lanes={live.cards.lanes} />}
      <p
        title={notes}
        className={`min-w-0 truncate text-xs text-muted max-md:order-2 max-md:w-full md:flex-1 md:text-right ${isScripted ? '' : 'max-md:hidden'}`}
      >
        {notes}
      </p>
      {canPause && (
        <Button look={paused ? 'accent' : 'quiet'} aria-label={pause.label} onClick={pause.run}>
          {paused ? <Play /> : <Pause />} {paused ? 'Resume' : 'Pause'}
        </Button>
      )}
      {!readOnly && (
        <Button aria-keyshortcuts="c" onClick={onNewCard}>
          <Plus className="-ml-0.5" /> New card <Key>C</Key>
        </Button>
      )}
    </div>
  );
}
