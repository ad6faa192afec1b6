import { closeCustody, needsToCloseCustody } from '../authorship.js';
import type { Card } from '../card.js';
import { whyFinal } from '../delivery.js';
import type { CardEvent, Refitted } from '../events.js';
import { isGoal, waitsForCards } from '../graph/links.js';
import { routeTo } from '../route.js';
import type { Lane } from '../workflow.js';
import { hasNewGates, hasNewWork, placeAfter, spotOf } from '../workflows/change.js';
import type { Change, OngoingChange, Placement } from '../workflows/change.js';
import { accept, type Command, type Situation } from './command.js';
import { cancelOrder } from './order.command.js';
import { isHalted } from './rework.js';
import { cancelRequest, endRun, endWork, needs, staff, welcome } from './staffing.js';

const WHY = 'The workflow has changed.';

/** Fits a card to its board's new workflow. The door does this before anything else, and no interface offers it. */
export const refitCard = (ongoing: OngoingChange): Command<undefined> => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const { card, board } = situation;
    const change = { ...ongoing, workflow: board.workflow };
    const placement = placeAfter(change, spotOf(card));
    const { lane, place, skipped, why } = placement;
    const { by, revision } = ongoing;
    const reason = why ? `The workflow has changed, and ${why}.` : WHY;

    const isReopened = card.lane === change.was.last.id && !board.workflow.isLast(lane);
    const isParked = lane.holding && !change.was.lane(card.lane).holding;
    const handoff = isParked ? { from: place.id, by, reason } : card.handoff;
    const returnsTo = lane.holding && handoff?.from !== place.id ? place.id : undefined;
    const refitted: Refitted = {
      type: 'refitted',
      revision,
      skipped,
      handoff: handoff && { ...handoff, from: returnsTo ?? handoff.from },
      ...(returnsTo && { returnsTo }),
      ...(isReopened && { isReopened }),
      ...(hasNewWork(change, card.lane) && { hasNewWork: true }),
    };
    const fitted = { ...situation, card: { ...card, skipped, turn: refitted.hasNewWork ? undefined : card.turn } };
    const moved = { from: card.lane, to: lane.id, by, reason, rank: card.rank, gates: [], skipped };
    return accept(
      ...(isReopened ? cancelOrder(card, WHY) : []),
      ...(lane.id === card.lane ? [] : [{ type: 'moved', direction: 'relocated', ...moved } as const]),
      refitted,
      ...(!card.begun && board.workflow.buildLaneUpTo(place, skipped) ? [{ type: 'work_begun' } as const] : []),
      ...(why !== undefined || isReopened
        ? beginAnew(fitted, change, placement, refitted)
        : goOn(fitted, change, lane)),
    );
  },
});

/** A stop, a cap or a block is a person's to lift, whatever the workflow. */
const isHeld = (card: Card) => isHalted(card) && card.attention?.reason !== 'no_agent';

/** A part is not even refined until the parts before it are proven. */
const awaitsTurn = (card: Card, { was }: Change) =>
  card.isPart === true && card.lane === was.first.id && waitsForCards(card.attention);

/** The lane's work was handed in, and the card waits to move on. */
const hasHandedIn = ({ run, request, due, attention }: Card) =>
  !run && (request !== null || due || (attention !== null && attention.reason !== 'no_agent'));

/** The card's lane or place is another, so whatever was under way was for the old one. */
function beginAnew(situation: Situation, change: Change, { lane }: Placement, refitted: Refitted): CardEvent[] {
  const { card, board } = situation;
  const ended = endWork(situation, WHY);
  // What a goal waits for has nothing to do with its lane.
  if (isGoal(card) && card.attention && !card.run) return ended;
  if (awaitsTurn(card, change) && !lane.holding) return ended;
  const isUnblocked = change.was.lane(card.lane).holding && !lane.holding;
  if (isHeld(card) && !isUnblocked && !(lane.holding && !change.was.lane(card.lane).holding)) return ended;

  const freed = { ...card, attention: null, handoff: refitted.handoff };
  const next = (): CardEvent[] => {
    if (board.workflow.isLast(lane)) return card.run?.agent || card.deferred ? staff(freed, board, lane) : [];
    if (whyFinal(card)) return [];
    if (lane.holding) return staff(freed, board, lane);
    if (isUnblocked) return [needs('stopped', `${WHY} The card was blocked: ${card.handoff?.reason}`)];
    if (board.manual) return [];
    // Nobody expects agents to set to work on everything that a board has ever finished.
    if (refitted.isReopened) return [needs('stopped', `${WHY} The card is no longer finished. Retry it to go on.`)];
    if (card.handoff && !hasHandedIn(card)) return staff(freed, board, lane);
    return lane.specialist && isDoneWith(card, change, lane) ? [{ type: 'fell_due' }] : welcome(freed, board, lane);
  };
  return [...ended, { type: 'work_ended' }, ...next()];
}

/** Whether the lane's work may well be done already, so that its gates are tried before a run is paid for. */
function isDoneWith(card: Card, { was }: Change, lane: Lane): boolean {
  const placeOf = (id: string) => was.path.findIndex((one) => one.id === id);
  if (placeOf(lane.id) >= 0) return placeOf(lane.id) < placeOf(card.lane);
  return lane.exit.length > 0 && hasHandedIn(card);
}

/** The card stays where it is. What is under way goes on, unless it no longer fits. */
function goOn({ card, board, facts }: Situation, change: Change, lane: Lane): CardEvent[] {
  const { run, request, attention } = card;
  const isNewWork = hasNewWork(change, lane.id);
  const isNewGates = hasNewGates(change, lane.id);
  const keepsRequest = request !== null && routeTo(board.workflow, card, request.to)?.direction === 'forward';
  const goesOnWaiting = isHalted(card) || isGoal(card) || awaitsTurn(card, change);
  const waitedInVain = isNewGates && attention !== null && !run && !request && !goesOnWaiting;

  const events: CardEvent[] = [];
  if (!keepsRequest) events.push(...cancelRequest(card, WHY));
  if (keepsRequest && request.awaitsCi && isNewGates) events.push({ type: 'request_woken' });
  if (isNewWork) events.push(...endRun(card, 'superseded', WHY), ...closeCustody(card, facts));
  if (keepsRequest || (run && !isNewWork)) return events;

  if (waitedInVain || request) return [...events, { type: 'attention_met' }, ...tryMove(board.manual)];
  const lacksWorker = isNewWork && (run !== null || attention?.reason === 'no_agent');
  return lacksWorker ? [...events, { type: 'left_to_lane' }, ...staff(card, board, lane)] : events;
}

const tryMove = (isManual: boolean): CardEvent[] => (isManual ? [] : [{ type: 'fell_due' }]);
