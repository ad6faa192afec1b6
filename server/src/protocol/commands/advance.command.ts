import type { BoardRules } from '../board.js';
import { isIdle, isShelved, type Card } from '../card.js';
import type { Needs } from '../facts.js';
import type { GateResult } from '../gates/gate.js';
import { forwardRoute } from '../route.js';
import { accept, type Command } from './command.js';
import { decideMove, needsToMove } from './move.command.js';
import { leaveToLane, pause } from './pause.js';
import { staff, welcome } from './staffing.js';

export function needsToAdvance(card: Card, board: BoardRules): Needs {
  const route = forwardRoute(board.workflow, card);
  return route ? needsToMove(card, board, { to: route.to.id }) : {};
}

const isStillCrowded = (unmet: GateResult[]) =>
  unmet.some(({ waitsFor }) => waitsFor === 'room') && unmet.every(({ waitsFor }) => waitsFor);

/** The server's own next step for a card that waits on it: the next move if the card is due for it, or else a run. */
export const advanceCard: Command<undefined> = {
  needs: needsToAdvance,
  decide(situation) {
    const { card, board } = situation;
    if (board.paused || isShelved(card)) return accept();
    const waitsForRoom = card.attention?.reason === 'wip';
    const lane = board.workflow.lane(card.lane);
    if (isIdle(card) && !board.workflow.isLast(lane))
      return accept(...(card.handoff ? staff : welcome)(card, board, lane));
    if (!card.due && !waitsForRoom && card.attention?.reason !== 'no_agent') return accept();

    const tries = !board.manual && (card.due || waitsForRoom);
    const route = tries && forwardRoute(board.workflow, card);
    if (route) {
      const { events, answer } = decideMove(situation, { to: route.to.id });
      if (answer.outcome !== 'refused') return accept(...events);
      if (waitsForRoom && isStillCrowded(answer.unmet)) return accept();
      const paused = pause(card, answer.unmet);
      if (paused) return accept(...events.filter(({ type }) => type === 'move_refused'), ...paused);
      return accept({ type: 'left_to_lane' }, ...leaveToLane(card, board, answer.unmet));
    }
    return accept({ type: 'left_to_lane' }, ...staff(card, board, lane));
  },
};
