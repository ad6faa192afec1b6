import { isUnmet } from '../move/unmet';
import type { Strip } from './board.operations';

/** What a lane would say to a card, by the moves and gates that the server last sent. Only the move itself decides. */
export interface Welcome {
  kind: 'open' | 'checks' | 'reason' | 'unmet' | 'closed';
  text: string;
}

export function welcomeOf({ gates, moves }: Strip, laneId: string): Welcome {
  const move = moves.find(({ to }) => to === laneId);
  if (!move) return { kind: 'closed', text: 'No move leads here' };
  if (move.needsReason) return { kind: 'reason', text: 'Needs a reason' };

  const unmet = gates.filter(isUnmet);
  if (unmet.length === 0) return { kind: 'open', text: 'Open' };
  const inTheWay = unmet.filter(({ waitsFor }) => waitsFor !== 'check' && waitsFor !== 'ci');
  if (inTheWay.length === 0) return { kind: 'checks', text: 'Checks will run' };
  return { kind: 'unmet', text: `Unmet: ${inTheWay.map(({ gate }) => gate).join(', ')}` };
}
