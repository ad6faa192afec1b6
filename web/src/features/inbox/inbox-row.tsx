import { useEffect, useRef, type ReactNode } from 'react';
import { adjustPlace, type Place } from '../../ui/place';
import { Time } from '../../ui/stamps';

/** Opens one row, or with no place, none. */
export const openRow = (place?: Place) => adjustPlace({ card: undefined, session: undefined, ...place }, 'replace');

interface Props {
  icon: ReactNode;
  /** A card's id, or a session's tool. */
  name: string;
  /** What the address holds while it is open. */
  opens: Place;
  title: string;
  /** One line of what it is about, shown while the row is closed. */
  gist: string;
  at: string;
  isOpen: boolean;
  children: ReactNode;
}

/** Only the row that a person opened has buttons, so a click never lands on a card that has just slid under it. */
export function InboxRow({ icon, name, opens, title, gist, at, isOpen, children }: Props) {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  return (
    <li ref={row} aria-label={opens.card ?? title} className="scroll-my-4">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => openRow(isOpen ? undefined : opens)}
        className="flex w-full cursor-pointer items-start gap-3 rounded-lg px-3.5 py-2.5 text-left -outline-offset-2 hover:bg-ink/3"
      >
        <span className="flex h-5 items-center">{icon}</span>
        <span className="min-w-0 flex-1">
          <span className={`block ${isOpen ? '' : 'truncate'}`}>
            <span className="mr-1 text-xs text-muted tabular-nums">{name}</span>{' '}
            <span className="font-medium">{title}</span>
          </span>
          {!isOpen && <span className="block truncate text-xs/5 text-muted">{gist}</span>}
        </span>
        <span className="flex h-5 items-center">
          <Time at={at} />
        </span>
      </button>
      {isOpen && <div className="space-y-2.5 px-3.5 pb-3.5 md:pl-10">{children}</div>}
    </li>
  );
}
