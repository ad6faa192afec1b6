import { CopyButton, NOT_COPIED, useCopy } from '../../ui/copy';
import { Group, Rows } from '../../ui/page';
import { Sentence } from '../../ui/sentence';

const IN_A_TEAM =
  'Run one of these with the team’s `SLUICE_DATABASE_URL`, `SLUICE_REDIS_URL` and `SLUICE_SECRET_KEY` set.';
const ALONE =
  'This Sluice works alone. First start it again with `SLUICE_REDIS_URL` and `SLUICE_SECRET_KEY` (what its `secret.key` holds, if it has one), and set the same for the worker.';

const WAYS = [
  {
    title: 'Over SSH',
    detail:
      'From a machine that reaches Postgres and Redis. It offers the hosts of your SSH config, which need only Node and git.',
    command: 'sluice worker ssh',
  },
  {
    title: 'On the machine itself',
    detail: 'It needs Sluice, and a way to Postgres and Redis.',
    command: 'sluice worker',
  },
];

/** Only the commands: the SSH keys and the team's secrets are a person's, and pass through no server or page. */
export function AddWorker({ isTeam }: { isTeam: boolean }) {
  return (
    <Group title="Add a worker" lead={<Sentence text={isTeam ? IN_A_TEAM : ALONE} />}>
      <Rows>
        {WAYS.map((way) => (
          <Way key={way.title} {...way} />
        ))}
      </Rows>
    </Group>
  );
}

function Way({ title, detail, command }: (typeof WAYS)[number]) {
  const { state, shown, copy } = useCopy(command);
  return (
    <li aria-label={title} className="space-y-2 px-3.5 py-2.5">
      <div>
        <div className="font-medium">{title}</div>
        <p role="status" className="text-xs/5 text-muted">
          {state === 'failed' ? NOT_COPIED : detail}
        </p>
      </div>
      <div className="flex items-center gap-2">
        <code ref={shown} className="block flex-1 rounded-md border bg-sunken px-3 py-1 text-xs/5 select-all">
          {command}
        </code>
        <CopyButton isDone={state === 'done'} onCopy={copy} />
      </div>
    </li>
  );
}
