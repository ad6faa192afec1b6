import { ReasonDialog } from '../../ui/reason-dialog';
import type { Move, Moves } from './use-moves';

export function MoveDialog({ move, moves, onClose }: { move: Move; moves: Moves; onClose: () => void }) {
  return (
    <ReasonDialog
      title={`Move ${move.cardId} to ${moves.nameOf(move.to)}`}
      hint="Why? Whoever works on the card next reads this."
      action="Move card"
      send={(reason) => moves.sendWithReason(move, reason)}
      onClose={onClose}
    />
  );
}
