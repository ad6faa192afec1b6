import type { KeyboardEvent } from 'react';
import type { Moves } from '../move/use-moves';
import type { LaneView } from './board-state';
import { CardTile } from './card-tile';
import type { Brief } from './board.operations';
import { Lane } from './lane';

interface Props {
  boardKey: string;
  lanes: LaneView[];
  openId?: string;
  readOnly: boolean;
  moves: Moves;
  showMore: (lane: string, cursor: string) => Promise<string | undefined>;
}

export function Lanes({ boardKey, lanes, openId, readOnly, moves, showMore }: Props) {
  const isEmpty = lanes.every(({ count }) => count === 0);
  const hint = readOnly ? 'No cards yet.' : 'No cards yet. Press C to write the first one.';
  const tile = (card: Brief) => {
    const attempt = moves.attempts.find(({ cardId }) => cardId === card.id);
    return (
      <CardTile
        key={card.id}
        boardKey={boardKey}
        card={card}
        isOpen={card.id === openId}
        canDrag={!readOnly}
        isMoving={attempt !== undefined && attempt.state !== 'refused'}
      />
    );
  };
  return (
    <div className="flex min-w-0 flex-1 gap-2 overflow-x-auto p-3" onKeyDown={stepFocus}>
      {lanes.map((lane, index) => (
        <Lane
          key={lane.id}
          lane={lane}
          hint={isEmpty && index === 0 ? hint : undefined}
          tile={tile}
          onDrop={(cardId, from) => moves.drop({ cardId, from, to: lane.id })}
          showMore={(cursor) => showMore(lane.id, cursor)}
        />
      ))}
    </div>
  );
}

const STEPS: Partial<Record<string, [across: number, down: number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Arrow keys walk from card to card, past empty lanes. */
function stepFocus(event: KeyboardEvent<HTMLElement>) {
  const step = STEPS[event.key];
  if (!step || event.altKey || event.metaKey) return;
  const grid = [...event.currentTarget.children]
    .map((lane) => [...lane.querySelectorAll('a')])
    .filter((cards) => cards.length > 0);
  const column = grid.findIndex((cards) => cards.some((card) => card === event.target));
  const row = grid[column]?.findIndex((card) => card === event.target);
  if (row === undefined) return;
  event.preventDefault();
  const cards = grid[column + step[0]];
  cards?.[Math.min(row + step[1], cards.length - 1)]?.focus();
}
