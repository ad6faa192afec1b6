import type { ReactNode } from 'react';
import { PlaceLink, usePlace, type Place } from '../../ui/place';
import { Spinner } from '../../ui/spinner';
import type { Listed, LiveRun } from './sessions.operations';
import { stateOf, WAITING } from './states';
import { ageOf, projectOf, titleOf } from './words';

export function SessionRow({ session, tool }: { session: Listed; tool: string }) {
  const { key, state, detail, cwd, branch, machine, updatedAt, isMine, owner, sharedWith, cardId } = session;
  const place = usePlace();
  const { name, icon } = stateOf(state);
  const waits = state === WAITING;
  const whose = isMine ? sharedWith && `shared with ${sharedWith}` : `${owner}’s`;
  return (
    <Entry
      id={key}
      to={{ ...place, session: key }}
      isOpen={place.session === key}
      needsPerson={waits && isMine}
      icon={icon}
      title={titleOf(session)}
      state={name}
      asks={waits ? detail : null}
      facts={[tool, projectOf(cwd), branch, machine, whose, cardId]}
    >
      <time dateTime={updatedAt} title={new Date(updatedAt).toLocaleString()}>
        {ageOf(updatedAt)}
      </time>
    </Entry>
  );
}

export function RunRow({ run: { id, boardId, cardId, title, specialist, agent, isWaiting } }: { run: LiveRun }) {
  return (
    <Entry
      id={id}
      to={{ board: boardId, card: cardId }}
      needsPerson={isWaiting}
      icon={isWaiting ? stateOf(WAITING).icon : <Spinner />}
      title={title}
      state={isWaiting ? 'Needs a person' : 'Working'}
      facts={['Sluice’s own run', specialist, agent]}
    >
      {cardId}
    </Entry>
  );
}

interface Props {
  id: string;
  to: Place;
  isOpen?: boolean;
  needsPerson: boolean;
  icon: ReactNode;
  title: string;
  state: string;
  /** What it waits to have approved. */
  asks?: string | null;
  facts: (string | null)[];
  /** A stamp, at the end of the row. */
  children: ReactNode;
}

function Entry({ id, to, isOpen = false, needsPerson, icon, title, state, asks, facts, children }: Props) {
  return (
    <li className="overflow-hidden first:rounded-t-[7px] last:rounded-b-[7px]">
      <PlaceLink
        data-row={id}
        to={to}
        aria-current={isOpen || undefined}
        className={`flex scroll-my-16 items-start gap-3 px-3.5 py-2 -outline-offset-2 hover:bg-sunken aria-[current]:bg-sunken ${needsPerson ? 'bg-accent-wash' : ''}`}
      >
        <span className="flex h-5 items-center text-muted">{icon}</span>
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">{title}</span>{' '}
          <span className="line-clamp-3 text-xs/5 text-muted">
            <span className={`${needsPerson ? 'text-accent' : 'text-ink'} ${asks ? 'block truncate' : 'mr-2'}`}>
              {asks ? `${state}: ${asks}` : state}
            </span>{' '}
            {facts.filter(Boolean).join(' · ')}
          </span>
        </span>{' '}
        <span className="shrink-0 text-xs/5 text-muted tabular-nums">{children}</span>
      </PlaceLink>
    </li>
  );
}
