import { dropTargetForElements } from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import type { LaneView } from './board-state';
import type { Brief } from './board.operations';

interface Props {
  lane: LaneView;
  hint?: string;
  tile: (card: Brief) => ReactNode;
  onDrop: (cardId: string, from: string) => void;
  showMore: (cursor: string) => Promise<string | undefined>;
}

export function Lane({
  lane: { id, name, count, wipLimit, cards, later, cursor },
  hint,
  tile,
  onDrop,
  showMore,
}: Props) {
  const ref = useRef<HTMLElement>(null);
  const [isOver, setOver] = useState(false);
  const paging = useAction();
  const dropped = useEffectEvent(onDrop);

  useEffect(() => {
    if (!ref.current) return undefined;
    return dropTargetForElements({
      element: ref.current,
      canDrop: ({ source }) => source.data.from !== id,
      onDragEnter: () => setOver(true),
      onDragLeave: () => setOver(false),
      onDrop({ source }) {
        setOver(false);
        dropped(String(source.data.cardId), String(source.data.from));
      },
    });
  }, [id]);

  return (
    <section
      ref={ref}
      aria-label={name}
      className={`flex min-w-46 flex-1 basis-0 flex-col rounded-lg ${isOver ? 'bg-line ring-1 ring-edge' : 'bg-sunken'}`}
    >
      <h2 className="flex items-baseline gap-2 px-3 pt-2.5 pb-1.5 font-medium">
        {name}{' '}
        <span
          title={wipLimit === null ? undefined : `WIP limit: ${String(wipLimit)}`}
          className="text-xs font-normal text-muted tabular-nums"
        >
          {wipLimit === null ? count : [count, wipLimit].join(' / ')}
        </span>
      </h2>
      {hint && <p className="px-3 py-1 text-xs text-muted">{hint}</p>}
      <ul className="relative flex min-h-0 flex-1 flex-col gap-1.5 overflow-y-auto p-1.5 pt-1">
        {cards.map(tile)}
        {cursor && (
          <li>
            <Button
              look="quiet"
              className="w-full"
              disabled={paging.busy}
              onClick={() => paging.run(() => showMore(cursor))}
            >
              Show more
            </Button>
            <Alert message={paging.refusal} />
          </li>
        )}
        {later.map(tile)}
      </ul>
    </section>
  );
}
