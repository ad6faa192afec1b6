import { needsToCloseCustody } from '../authorship.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import { whyFinal } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { wip } from '../gates/wip.gate.js';
import { conflict, Refusal } from '../refusal.js';
import { waiverOf } from '../waiver.js';
import { accept, type Command, type Situation } from './command.js';
import { cancelOrder } from './order.command.js';
import { denyRemovedRepository } from './repository.command.js';
import { endWork, staff } from './staffing.js';
import { forTeammates } from './teammates.js';

// Pausing and archiving both put a card's work off. Neither changes its lane, its caps or what it waits for, so there
// and back opens nothing. Asking for the state that the card is in does nothing.

export const pauseCard = forTeammates('pause', needsToCloseCustody, (situation) =>
  situation.card.pausedBy === undefined ? accept(...shelve(situation, 'paused')) : accept(),
);

export const resumeCard = forTeammates('resume', undefined, (situation) =>
  situation.card.pausedBy === undefined ? accept() : accept({ type: 'resumed' }, ...goOn(situation)),
);

export const archiveCard: Command = {
  evenIfArchived: true,
  ...forTeammates('archive', needsToCloseCustody, (situation) => {
    const { card, actor } = situation;
    if (card.archived) return accept();
    if (card.delivery?.push) return conflict(`${whyFinal(card)} Archive it once that is known.`);
    return accept(...cancelOrder(card, `${actor.name} archived the card.`), ...shelve(situation, 'archived'));
  }),
};

/** Others may have taken the card's place meanwhile, so it needs room wherever a forward move would. */
export const restoreCard: Command = {
  evenIfArchived: true,
  ...forTeammates(
    'restore',
    (card, board) => ({ occupancyOf: needsRoom(card, board) ? card.lane : undefined }),
    (situation) => {
      const { card, board, facts } = situation;
      if (!card.archived) return accept();
      const refusal = denyRemovedRepository(situation);
      if (refusal) return refusal;
      const lane = board.workflow.lane(card.lane);
      const isCounted = needsRoom(card, board);
      const room = isCounted && wip.judge({ card, from: lane, to: lane, facts });
      if (room && room.state !== 'met') return new Refusal('conflict', `${room.message} ${room.remedy}`, 'wip');
      return accept({ type: 'restored', lane: lane.id, isCounted }, ...goOn(situation));
    },
  ),
};

function needsRoom(card: Card, { workflow }: BoardRules): boolean {
  const lane = workflow.lane(card.lane);
  return lane.wipLimit !== null && !lane.holding && lane !== workflow.first && !waiverOf(card, 'wip');
}

function shelve(situation: Situation, type: 'paused' | 'archived'): CardEvent[] {
  const { card, board, actor } = situation;
  const { run, request, due } = card;

  const wasMoving = due || (request !== null && !board.manual);
  return [
    { type, deferred: wasMoving ? 'move' : run ? 'run' : card.deferred },
    ...endWork(situation, `${actor.name} ${type} the card.`, type === 'paused' ? 'paused' : 'stopped'),
  ];
}

function goOn({ card, board }: Situation): CardEvent[] {
  if (card.attention) return [];
  if (card.deferred === 'move') return [{ type: 'fell_due' }];
  return card.deferred === 'run' ? staff(card, board, board.workflow.lane(card.lane)) : [];
}
