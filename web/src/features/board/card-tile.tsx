import { CircleAlert, Clock } from 'lucide-react';
import { draggable } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { memo, useEffect, useRef, useState } from 'react';
import { Spinner } from '../../ui/spinner';
import { PlaceLink } from '../../ui/place';
import { needsPerson } from '../card/waits';
import type { Brief } from './board.operations';

interface Props {
  boardKey: string;
  card: Brief;
  isOpen: boolean;
  canDrag: boolean;
  isMoving: boolean;
}

export const CardTile = memo(function CardTile({ boardKey, card, isOpen, canDrag, isMoving }: Props) {
  const { id, lane, title, activity, attention } = card;
  const ref = useRef<HTMLLIElement>(null);
  const [isDragged, setDragged] = useState(false);

  useEffect(() => {
    if (!ref.current || !canDrag) return undefined;
    return draggable({
      element: ref.current,
      getInitialData: () => ({ cardId: id, from: lane }),
      onDragStart: () => setDragged(true),
      onDrop: () => setDragged(false),
    });
  }, [id, lane, canDrag]);

  useEffect(() => {
    if (isOpen) ref.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [isOpen]);

  const asks = needsPerson(attention);
  const colours = asks ? 'border-accent/45 bg-accent-wash hover:border-accent' : 'bg-raised hover:border-edge';
  return (
    <li ref={ref} className={`scroll-mx-5 ${isDragged ? 'opacity-40' : ''}`}>
      <PlaceLink
        id={id}
        to={{ board: boardKey, card: id }}
        draggable={false}
        aria-current={isOpen || undefined}
        className={`block rounded-md border px-2.5 py-2 aria-[current]:ring-1 aria-[current]:ring-muted ${colours}`}
      >
        <span className="flex items-center justify-between text-xs text-muted tabular-nums">
          {id}
          {isMoving && <Spinner />}
          {attention && !isMoving && (
            <span role="img" aria-label={asks ? 'Needs a person' : 'Waiting'}>
              {asks ? <CircleAlert className="text-accent" /> : <Clock />}
            </span>
          )}
        </span>
        <span className="mt-0.5 line-clamp-3 leading-4.5 font-medium">{title}</span>
        {activity && (
          <span title={activity} className={`mt-1.5 block truncate text-xs ${asks ? 'text-accent' : 'text-muted'}`}>
            {activity}
          </span>
        )}
      </PlaceLink>
    </li>
  );
});
