import { counted } from '../../ui/counted';
import { Row } from '../../ui/page';
import { boardOf, PlaceLink } from '../../ui/place';
import { Tag, Time } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import { DrainButton, ForgetButton } from './worker-actions';
import type { Worker } from './workers.operations';

const LISTED_RUNS = 24;

const STATES: Record<string, { icon: string; words: string }> = {
  starting: { icon: 'running', words: 'Starting' },
  up: { icon: 'pass', words: 'Up' },
  draining: { icon: 'queued', words: 'Draining' },
  cut_off: { icon: 'warning', words: 'Cut off from Redis' },
  away: { icon: 'warning', words: 'Away' },
  gone: { icon: 'fail', words: 'Gone' },
  left: { icon: 'waived', words: 'Left' },
};

export function WorkerRow({ worker }: { worker: Worker }) {
  const { name, state, leads, serves, works, labels, runs, capacity } = worker;
  const { icon, words } = STATES[state] ?? { icon: 'unknown', words: state };
  const isHere = ['starting', 'up', 'draining', 'cut_off'].includes(state);
  return (
    <Row
      icon={
        <span aria-hidden className="self-start">
          <StateIcon state={icon} />
        </span>
      }
      title={
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="min-w-0 wrap-anywhere">{name}</span>
          <span className="font-normal text-muted">{leads ? `${words}, and leads` : words}</span>
          {labels.map((label) => (
            <Tag key={label}>{label}</Tag>
          ))}
        </span>
      }
      detail={<Details worker={worker} isHere={isHere} />}
    >
      {works && isHere && <span className="text-muted tabular-nums">{`${runs.length} of ${capacity} runs`}</span>}
      {state === 'up' && !serves && <DrainButton worker={worker} />}
      {!isHere && <ForgetButton worker={worker} />}
    </Row>
  );
}

function Details({ worker, isHere }: { worker: Worker; isHere: boolean }) {
  const { serves, works, version, agents, executors, cardsHeld, seenAt, runs, troubles } = worker;
  const facts = [
    `${serves ? (works ? 'Server and worker' : 'Server') : 'Worker'}, version ${version}`,
    works && `holds ${counted(cardsHeld, 'card')}`,
  ];
  return (
    <>
      <p>
        {facts.filter(Boolean).join(' · ')} · last seen <Time at={seenAt} />
      </p>
      {works && isHere && (
        <p>{`Agents: ${agents.join(', ') || 'none'} · Executors: ${executors.join(', ') || 'none'}`}</p>
      )}
      {runs.length > 0 && (
        <p className="flex flex-wrap gap-x-3">
          {runs.slice(0, LISTED_RUNS).map(({ id, cardId, holder }) => (
            <PlaceLink
              key={id}
              to={{ board: boardOf(cardId), card: cardId }}
              title={holder}
              className="py-0.5 text-ink link"
            >
              {cardId}
            </PlaceLink>
          ))}
          {runs.length > LISTED_RUNS && <span className="py-0.5">and {runs.length - LISTED_RUNS} more</span>}
        </p>
      )}
      {troubles.map(({ repository, message }) => (
        <p key={repository} className="wrap-anywhere text-bad">
          Takes no cards of {repository}: {message}
        </p>
      ))}
    </>
  );
}
