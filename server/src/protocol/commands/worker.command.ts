import type { Card } from '../card.js';
import type { StandIn } from '../checkpoint.js';
import type { CardEvent } from '../events.js';
import { accept, type Command } from './command.js';
import { interruption } from './failure.command.js';
import { endRun, restaff } from './staffing.js';

// A card stays with the worker that holds its worktree, from the first time that it needs one.

/** Whether a worktree on this node is no longer the card's own. A card that never had a worker has only the one. */
export const hasLeft = ({ worker, standIn }: Pick<Card, 'worker' | 'standIn'>, nodeId: string) =>
  worker === undefined ? standIn?.why === 'handover' : worker !== nodeId;

const takes = ({ type }: CardEvent) => type === 'run_started' || type === 'claimed';

/** If the command starts a run or a claim, the card is this worker's from then on. Another's card gets `otherwise`. */
export const onWorker = <Answer>(worker: string, command: Command<Answer>, otherwise: Answer): Command<Answer> => ({
  ...command,
  decide(situation) {
    const { card } = situation;
    if (card.worker !== undefined && card.worker !== worker) return { events: [], answer: otherwise };
    const { events, answer } = command.decide(situation);
    return { events: [...(events.some(takes) ? assignment(card, worker) : []), ...events], answer };
  },
});

/** For work on a worktree that is neither of those. It changes nothing for a card that has a worker. */
export const assignWorker = (worker: string): Command<undefined> => ({
  evenIfArchived: true,
  decide: ({ card }) => accept(...assignment(card, worker)),
});

const assignment = (card: Card, worker: string): CardEvent[] =>
  card.worker === undefined ? [{ type: 'worker_assigned', worker }] : [];

/** It says nothing of a card that has changed since `version`, which may no longer wait. */
export const noteWorkerWait = (version: number, why: string | undefined): Command<undefined> => ({
  decide: ({ card }) => (card.version === version ? accept({ type: 'worker_awaited', why }) : accept()),
});

export interface Release {
  /** As it was when its newest work was looked for. */
  card: Pick<Card, 'worker' | 'repository' | 'runCount'>;
  name: string;
  /** A worker that drains has just saved the worktree. One that is gone may have held more than was saved. */
  how: 'drained' | 'gone';
  /** None if nothing of the card was ever saved. */
  saved: Omit<StandIn, 'why'> | undefined;
}

/** Lets any worker take the card. Until one has, the checkpoint stands for its work. Answers whether it did. */
export const releaseCard = ({ card: seen, name, how, saved }: Release): Command<boolean> => ({
  evenIfArchived: true,
  decide(situation) {
    const { card, board } = situation;
    const isAsSeen = card.worker === seen.worker && card.repository === seen.repository;
    const isLive = card.run?.state === 'running';
    // A worker that drains waits for its runs, and saves again after any that came between.
    const isOvertaken = how === 'drained' && (isLive || card.runCount !== seen.runCount);
    if (!isAsSeen || card.worker === undefined || isOvertaken) return { events: [], answer: false };

    const kept = card.standIn ?? saved;
    const standIn = kept && ({ ...kept, why: 'handover' } as const);
    const ending = card.run?.agent
      ? interruption(situation, 'gone')
      : [...endRun(card, 'lapsed', `${name} is gone.`), ...restaff(card, board)];
    return { events: [...(isLive ? ending : []), { type: 'worker_released', name, how, standIn }], answer: true };
  },
});
