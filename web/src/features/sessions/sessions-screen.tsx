import { Laptop } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { dialogOnDemand } from '../../ui/dialog';
import { Page } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { usePlace } from '../../ui/place';
import { Banner } from '../../ui/states';
import { stepBy } from '../../ui/step-by';
import type { BoardSummary } from '../workspace/viewer';
import { DiscoveryNote, toolInWords } from './discovery-note';
import { filterIn, isNarrow } from './filters';
import { ResumedLinks, ResumedScreen } from './resumed';
import { SessionFilters } from './session-filters';
import { SessionList } from './session-list';
import { SessionPanel } from './session-panel';
import { useSessions } from './use-sessions';

const MachinesDialog = dialogOnDemand(async () => (await import('./machines-dialog')).MachinesDialog);

export function SessionsScreen({ board }: { board: BoardSummary | undefined }) {
  const { terminal } = usePlace();
  return terminal ? <ResumedScreen key={terminal} id={terminal} /> : <ListScreen board={board} />;
}

function ListScreen({ board }: { board: BoardSummary | undefined }) {
  const place = usePlace();
  const filter = filterIn(place);
  const { found, problem, offline, revision, stir, discovery, runs } = useSessions(filter, place.after);
  const [isConnecting, setConnecting] = useState(false);
  const connect = () => setConnecting(true);
  useCommands('Sessions', [
    { label: 'Next', key: 'j', keyOnly: true, run: () => stepBy(1) },
    { label: 'Previous', key: 'k', keyOnly: true, run: () => stepBy(-1) },
    { label: 'Connect a machine', run: connect },
  ]);

  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    main.current?.scrollTo(0, 0);
  }, [place.after]);

  const nameOf = (agent: string) =>
    toolInWords(found?.tools.find(({ id }) => id === agent) ?? { name: agent, isVerified: true });
  const isFiltered = isNarrow(filter) || place.after !== undefined;
  // Once shown they stay, or a search that is cleared would lose its box until the list is back.
  const [hasFilters, setHasFilters] = useState(false);
  if (!hasFilters && (isFiltered || found?.total)) setHasFilters(true);
  const action = (
    <Button onClick={connect}>
      <Laptop /> Connect a machine
    </Button>
  );
  return (
    <div className="flex min-h-0 flex-1">
      <main ref={main} tabIndex={-1} className="relative flex min-w-0 flex-1 flex-col overflow-y-auto outline-none">
        {found && problem && !offline && <Banner>The list may be out of date. {problem.message}</Banner>}
        <Page
          title="Sessions"
          lead="The agents that you run by hand. Each is private until you share it."
          action={action}
        >
          <section aria-label="Sessions" className="flex flex-col gap-3">
            {hasFilters && <SessionFilters filter={filter} found={found} nameOf={nameOf} />}
            {discovery && <DiscoveryNote discovery={discovery} />}
            {discovery && <ResumedLinks />}
            {!found && <Pending what="the sessions" problem={problem} retry={stir} />}
            {found && (
              <SessionList
                {...{ found, nameOf, isFiltered }}
                runs={isFiltered ? [] : runs}
                isLooking={discovery?.isLooking}
              />
            )}
          </section>
        </Page>
      </main>
      {place.session && (
        <SessionPanel
          key={place.session}
          sessionKey={place.session}
          {...{ board, revision, nameOf }}
          onChanged={stir}
        />
      )}
      {isConnecting && <MachinesDialog onClose={() => setConnecting(false)} />}
    </div>
  );
}
