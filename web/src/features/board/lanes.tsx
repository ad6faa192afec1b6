import { useEffect, useRef } from 'react';
import type { Move, Moves } from '../move/use-moves';
import type { BoardCards } from './board-cards';
import { CardTile } from './card-tile';
import { useDrag } from './drag';
import { Lane } from './lane';
import type { LiveBoard } from './live-board';
import { statusLine } from './status-line';
import { useBoardKeys } from './use-board-keys';
import type { FocusedCard } from './use-focused-card';
import { welcomeOf } from './welcome';

interface Props {
  live: LiveBoard;
  cards: BoardCards;
  openId: string | undefined;
  focus: FocusedCard;
  moves: Moves;
  /** Absent for someone who may not move cards. */
  move: ((move: Move) => void) | undefined;
}

export function Lanes({ live, cards, openId, focus, moves, move }: Props) {
  const { strips, queue } = live;
  const onKeyDown = useBoardKeys({ cards, strips, focus, openId, move });
  const drag = useDrag({
    onLift(cardId) {
      focus.set(cardId);
      strips.outdate(cardId);
    },
    onDrop: (dropped) => move?.(dropped),
  });
  const open = cards.get(openId);
  const focused = cards.get(focus.id);
  const ref = useKeptInView(open?.id, open?.lane);
  const draggedStrip = strips.get(drag?.cardId);
  const moving = moves.attempts.filter(({ state }) => state !== 'refused').map(({ cardId }) => cardId);

  return (
    <div
      ref={ref}
      data-scrolls
      className={`flex min-w-0 flex-1 gap-2 overflow-x-auto p-3 ${drag ? '' : 'max-sm:snap-x max-sm:snap-mandatory'}`}
      onKeyDown={onKeyDown}
    >
      {cards.lanes.map((lane) => {
        const welcome = draggedStrip && drag?.from !== lane.id ? welcomeOf(draggedStrip, lane.id) : undefined;
        return (
          <Lane
            key={lane.id}
            lane={lane}
            isNarrow={live.isNarrow}
            welcome={welcome}
            dropsAfter={drag?.to === lane.id && welcome?.kind !== 'closed' ? drag.after : undefined}
            held={[open, focused].flatMap((card) => (card?.lane === lane.id ? [card] : []))}
            loadMore={(cursor) => live.loadMore(lane.id, cursor)}
            tile={(card, index) => (
              <CardTile
                boardKey={live.key}
                card={card}
                strip={strips.get(card.id)}
                line={statusLine(card, strips.get(card.id), live.paused ? undefined : queue.get(card.id), moves.nameOf)}
                isTabStop={focused?.lane === lane.id ? card === focused : index === 0}
                canDrag={move !== undefined && !card.archived}
                isDragged={card.id === drag?.cardId}
                isMoving={moving.includes(card.id)}
                followGates={strips.follow}
              />
            )}
          />
        );
      })}
    </div>
  );
}

/** The panel narrows the lanes some time after a card is opened, when its code has come. */
function useKeptInView(cardId: string | undefined, lane: string | undefined) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!cardId || !ref.current) return undefined;
    const observer = new ResizeObserver(() =>
      document.getElementById(cardId)?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [cardId, lane]);
  return ref;
}
