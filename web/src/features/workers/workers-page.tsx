import { useQuery } from '../../graphql/use-query';
import { Group, Page, Rows } from '../../ui/page';
import { Reading, usePolling } from '../../ui/reading';
import { AddWorker } from './add-worker';
import { WorkerRow } from './worker-row';
import { WORKERS, type Worker } from './workers.operations';

const LOOK_EVERY_MS = 2000;

const isMissing = ({ state }: Worker) => state === 'gone' || state === 'left';

export function WorkersPage() {
  const reading = useQuery(WORKERS, {});
  // Silence is no event, so no feed could tell that a worker is away.
  usePolling(!reading.problem?.unreachable, reading.reload, LOOK_EVERY_MS);
  const rowsOf = (some: Worker[]) => some.map((one) => <WorkerRow key={one.id} worker={one} />);

  return (
    <Page title="Workers" lead="The machines that run agents and checks, and the servers that they work for.">
      <Reading of={reading} what="the workers">
        {({ isTeam, workers: all }) => {
          const [missing, present] = [all.filter(isMissing), all.filter((one) => !isMissing(one))];
          const [workers, servers] = [present.filter(({ works }) => works), present.filter(({ works }) => !works)];
          return (
            <>
              <Group title="At work" lead={loadOf(workers)}>
                <Rows empty="No worker is up, so no agent or check runs. Add one below.">{rowsOf(workers)}</Rows>
              </Group>
              {servers.length > 0 && (
                <Group
                  title="Servers"
                  lead="The one that leads lands cards and sends webhooks. Any can take its place."
                >
                  <Rows>{rowsOf(servers)}</Rows>
                </Group>
              )}
              {missing.length > 0 && (
                <Group title="No longer here" lead="Each joins again when it is started on the same data folder.">
                  <Rows>{rowsOf(missing)}</Rows>
                </Group>
              )}
              <AddWorker isTeam={isTeam} />
            </>
          );
        }}
      </Reading>
    </Page>
  );
}

function loadOf(workers: Worker[]): string | undefined {
  const up = workers.filter(({ state }) => state === 'up');
  if (up.length < 2) return undefined;
  const sum = (count: (worker: Worker) => number) => up.reduce((total, one) => total + count(one), 0);
  return `${sum(({ runs }) => runs.length)} of ${sum(({ capacity }) => capacity)} runs, on ${up.length} workers that are up.`;
}
