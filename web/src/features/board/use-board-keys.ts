import type { KeyboardEvent } from 'react';
import { useCommands } from '../../ui/commands';
import type { Move } from '../move/use-moves';
import type { BoardCards } from './board-cards';
import type { GateStrips } from './gate-strips';
import type { FocusedCard } from './use-focused-card';

const DIRECTIONS = [
  { letter: 'j', arrow: 'ArrowDown', name: 'down', across: 0, down: 1 },
  { letter: 'k', arrow: 'ArrowUp', name: 'up', across: 0, down: -1 },
  { letter: 'h', arrow: 'ArrowLeft', name: 'left', across: -1, down: 0 },
  { letter: 'l', arrow: 'ArrowRight', name: 'right', across: 1, down: 0 },
];
type Direction = (typeof DIRECTIONS)[number];

interface Board {
  cards: BoardCards;
  strips: GateStrips;
  focus: FocusedCard;
  openId: string | undefined;
  /** Absent for someone who may not move cards. */
  move: ((move: Move) => void) | undefined;
}

/** Arrows and hjkl walk from card to card, and with Shift carry the card. Returns the lanes' own key listener. */
export function useBoardKeys({ cards, strips, focus, openId, move }: Board) {
  const card = cards.get(focus.id) ?? cards.get(openId);
  const lane = cards.lane(card?.lane);
  const row = card && lane ? lane.indexOf(card) : 0;

  /** Nearest first. */
  function lanesTowards(across: number) {
    const at = cards.lanes.findIndex((one) => one === lane);
    return across > 0 ? cards.lanes.slice(at + 1) : cards.lanes.slice(0, at).reverse();
  }

  function walk({ across, down }: Direction) {
    const ahead = lane ? lanesTowards(across) : cards.lanes;
    const column = (lane && down ? lane : ahead.find((one) => one.cards.length > 0))?.cards;
    const next = column?.[lane ? Math.min(row + down, column.length - 1) : 0] ?? card;
    focus.set(next?.id);
  }

  function carry({ across, down }: Direction) {
    if (!card || !lane || !move) return;
    const from = { cardId: card.id, from: lane.id };
    focus.set(card.id);
    if (across) {
      const ahead = lanesTowards(across);
      const allowed = strips.get(card.id)?.moves.map(({ to }) => to);
      const to = ahead.find(({ id }) => allowed?.includes(id)) ?? ahead[0];
      if (to) move({ ...from, to: to.id });
    } else if (lane.cards[row + down]) {
      move({ ...from, to: lane.id, after: lane.cards[down > 0 ? row + 1 : row - 2]?.id ?? '' });
    }
  }

  // While the panel has the focus, the arrows scroll it.
  const hasArrows = !openId || focus.id !== undefined;
  useCommands(
    'Board',
    DIRECTIONS.flatMap((direction) => {
      const { letter, arrow, name } = direction;
      const step = { label: `Focus the next card ${name}`, keyOnly: true, run: () => walk(direction) };
      return [
        { ...step, key: letter },
        hasArrows && { ...step, key: arrow },
        move && {
          label: `Move the card ${name}`,
          key: letter.toUpperCase(),
          keyOnly: true,
          run: () => carry(direction),
        },
      ];
    }),
  );

  // A command's key cannot tell Shift with an arrow from the arrow alone.
  return (event: KeyboardEvent) => {
    const direction = event.shiftKey && DIRECTIONS.find(({ arrow }) => arrow === event.key);
    if (!direction || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    carry(direction);
  };
}
