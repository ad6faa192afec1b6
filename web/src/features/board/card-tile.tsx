import { CircleAlert, Clock, GitMerge, Pause } from 'lucide-react';
import { memo, useEffect, useRef } from 'react';
import { PlaceLink, usePlace } from '../../ui/place';
import { Spinner } from '../../ui/spinner';
import { Avatar } from '../../ui/stamps';
import type { Brief, Strip } from './board.operations';
import { dragsAs } from './drag';
import { placeOfCard } from './filters';
import { GateStrip } from './gate-strip';
import { Priority } from './priority';

interface Props {
  boardKey: string;
  card: Brief;
  strip: Strip | undefined;
  line: string | undefined;
  /** Tab stops at one card of each lane, and the arrows reach the rest. */
  isTabStop: boolean;
  canDrag: boolean;
  isDragged: boolean;
  isMoving: boolean;
  followGates: (cardId: string) => () => void;
}

export const CardTile = memo(function CardTile(props: Props) {
  const { boardKey, card, strip, line, isTabStop, canDrag, isDragged, isMoving, followGates } = props;
  const { id, lane, title, priority, labels, assignee, attention, paused, delivery } = card;
  const ref = useRef<HTMLAnchorElement>(null);
  const place = usePlace();
  const isOpen = place.card === id;

  useEffect(() => followGates(id), [followGates, id]);
  useEffect(
    () => (canDrag && ref.current ? dragsAs(ref.current, { cardId: id, from: lane }) : undefined),
    [canDrag, id, lane],
  );

  const { parent, dependsOn, subCards } = card;
  const tie = subCards[0] ? 'Goal' : parent ? `in ${parent}` : dependsOn[0] && `after ${dependsOn.join(', ')}`;
  const asks = attention?.needsPerson ?? false;
  const colours = asks ? 'border-accent/45 bg-accent-wash hover:border-accent' : 'bg-raised hover:border-edge';
  const icon = [
    isMoving && <Spinner />,
    asks && <CircleAlert role="img" aria-hidden={false} aria-label="Needs a person" />,
    paused && <Pause />,
    attention && <Clock role="img" aria-hidden={false} aria-label="Waiting" />,
    delivery?.state === 'landed' && <GitMerge />,
  ].find(Boolean);
  return (
    <PlaceLink
      ref={ref}
      id={id}
      data-tile
      to={placeOfCard(place, boardKey, id)}
      tabIndex={isTabStop ? 0 : -1}
      draggable={canDrag}
      aria-current={isOpen || undefined}
      className={`block scroll-m-5 rounded-md border px-2.5 py-2 -outline-offset-1 aria-[current]:border-muted ${colours} ${isDragged ? 'opacity-40' : ''}`}
    >
      <span className="flex h-5 items-center gap-1.5 text-xs text-muted">
        <span className="shrink-0 tabular-nums">{id}</span>
        {card.repository && <span className="truncate">{card.repository}</span>}
        <Priority priority={priority} />
        {tie && <span className="truncate text-[11px]">{tie}</span>}
        <span title={labels.join(', ')} className="min-w-0 flex-1 truncate text-right text-[11px]">
          {labels.join(', ')}
        </span>
        {assignee && <Avatar name={assignee.name} />}
      </span>
      <span className="mt-0.5 mb-1 line-clamp-2 leading-4.5 font-medium" title={title}>
        {title}
      </span>
      {strip?.gates.length !== 0 && <GateStrip gates={strip?.gates} />}
      <span title={line} className={`flex h-4.5 items-center gap-1 text-xs ${asks ? 'text-accent' : 'text-muted'}`}>
        {icon}
        <span className="truncate">{line}</span>
      </span>
    </PlaceLink>
  );
});
