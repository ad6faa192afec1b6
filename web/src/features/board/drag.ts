import {
  draggable,
  dropTargetForElements,
  monitorForElements,
} from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Move } from '../move/use-moves';

/** A card in the hand. `to` and `after` say where it would land, while it is over a lane. */
export type Drag = Pick<Move, 'cardId' | 'from'> & Partial<Pick<Move, 'to' | 'after'>>;

export const dragsAs = (element: HTMLElement, card: Drag) =>
  draggable({ element, getInitialData: () => ({ ...card }) });

/** A lane is one target, and finds the place by its tiles' positions: those under the pointer come and go as it scrolls. */
export const takesDrops = (element: HTMLElement, to: string) =>
  dropTargetForElements({
    element,
    getData({ input, source }) {
      const above = [...element.querySelectorAll('[data-tile]')].findLast((tile) => {
        const { top, height } = tile.getBoundingClientRect();
        return tile.id !== source.data.cardId && top + height / 2 < input.clientY;
      });
      return { to, after: above?.id ?? '' };
    },
  });

interface Handlers {
  onLift: (cardId: string) => void;
  onDrop: (move: Move) => void;
}

type Report = Parameters<NonNullable<Parameters<typeof monitorForElements>[0]['onDrag']>>[0];

const dragIn = ({ source, location }: Report) => ({ ...source.data, ...location.current.dropTargets[0]?.data }) as Drag;

export function useDrag({ onLift, onDrop }: Handlers): Drag | undefined {
  const [drag, setDrag] = useState<Drag>();
  const lifted = useEffectEvent(onLift);
  const dropped = useEffectEvent(onDrop);

  useEffect(() => {
    function track(report: Report) {
      const now = dragIn(report);
      setDrag((last) => (last && last.to === now.to && last.after === now.after ? last : now));
    }
    return monitorForElements({
      onDragStart(report) {
        lifted(dragIn(report).cardId);
        track(report);
      },
      onDrag: track,
      onDropTargetChange: track,
      onDrop(report) {
        setDrag(undefined);
        const { to, ...rest } = dragIn(report);
        if (to) dropped({ ...rest, to });
      },
    });
  }, []);

  const isDragging = drag !== undefined;
  useEffect(() => (isDragging ? scrollAtEdges() : undefined), [isDragging]);
  return drag;
}

/** The library joins a drag that has begun, so its code need not come with the page. Without it the wheel still scrolls. */
function scrollAtEdges() {
  const stops = import('@atlaskit/pragmatic-drag-and-drop-auto-scroll/element').then(
    ({ autoScrollForElements }) =>
      [...document.querySelectorAll('[data-scrolls]')].map((element) => autoScrollForElements({ element })),
    () => [],
  );
  return () => void stops.then((all) => all.forEach((stop) => stop()));
}
