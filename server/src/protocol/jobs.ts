import type { BoardRules } from './board.js';
import { holdsSlot, isIdle, isShelved, wantsSlot, type Card, type Progress } from './card.js';
import { countsAsLanded } from './graph/linked.js';
import { isGoal, waitsForCards } from './graph/links.js';
import { isPublishing, publishingDue } from './publishing.js';
import type { InRepository } from './repository.js';

/** A job only wakes a worker, which reads what to do from the database. So one that runs twice is harmless. */
export type Job =
  | { kind: 'advance'; id: string; cardId: string; worker?: string }
  | { kind: 'check'; id: string; cardId: string; requestId: number; worker?: string }
  | { kind: 'dispatch'; id: string; boardKey: string }
  | { kind: 'webhook'; id: string; targetIds: string[] }
  | { kind: 'links'; id: string; boardKey: string }
  | ({ kind: 'follow'; id: string } & InRepository)
  | { kind: 'publish'; id: string; cardId: string }
  | ({ kind: 'land'; id: string } & InRepository);

export type WaitsFor = 'job' | 'ci' | 'base' | 'slot' | 'room' | 'cards' | 'agent' | 'anyone';

/** The jobs that the card's state calls for. The reconciler sends these again if they were lost. */
export function jobsOwedTo({
  id: cardId,
  boardKey,
  repository,
  lane,
  due,
  request,
  run,
  delivery,
  worker,
}: Progress & Pick<Card, 'id' | 'boardKey' | 'lane'>): Job[] {
  const jobs: Job[] = [];
  if (due) jobs.push({ kind: 'advance', id: `advance-${cardId}-${lane}`, cardId, worker });
  if (request && !request.awaitsCi) {
    const id = `check-${cardId}-${request.id}-${request.round}`;
    jobs.push({ kind: 'check', id, cardId, requestId: request.id, worker });
  }
  if (run && wantsSlot(run))
    jobs.push({ kind: 'dispatch', id: `dispatch-${run.id}-${run.question?.id ?? 0}`, boardKey });
  if (delivery?.order?.goal === 'land' && !delivery.wait) {
    jobs.push({ kind: 'land', id: `land-${cardId}-${delivery.order.id}`, boardKey, repository });
  }
  return jobs;
}

export function waitsFor(card: Card): WaitsFor | null {
  if (card.due || (card.request && !card.request.awaitsCi)) return 'job';
  if (wantsSlot(card.run)) return 'slot';
  if (card.request) return 'ci';
  if (isShelved(card)) return null;
  if (waitsForCards(card.attention)) return 'cards';
  if (card.attention?.reason === 'base') return 'base';
  if (card.attention?.reason === 'no_agent') return 'agent';
  if (card.attention?.reason === 'wip') return 'room';
  if (isGoal(card) && card.attention) return 'cards';
  return isIdle(card) ? 'anyone' : null;
}

/** The jobs that follow from one change to a card. */
export function jobsAfter(board: BoardRules, before: Card, after: Card, now: number): Job[] {
  // What was sent to a worker that has lost the card must go to another.
  const isReleased = before.worker !== undefined && after.worker === undefined;
  const sent = isReleased ? [] : jobsOwedTo(before).map(({ id }) => id);
  const jobs = jobsOwedTo(after).filter(({ id }) => !sent.includes(id));

  const freedSlot = holdsSlot(before.run) && !holdsSlot(after.run);
  const left = before.version > 0 && (before.lane !== after.lane || (after.archived && !before.archived));
  const freedRoom = left && !board.manual && board.workflow.lane(before.lane).wipLimit !== null;
  // A claim holds no slot, but a run may wait for its paths.
  const freedPaths = before.run?.agent === null && after.run?.id !== before.run.id && !board.manual;
  const isLetGo = before.run?.hold?.reason === 'overlap' && after.run?.hold === null;
  if ((freedSlot || freedRoom || freedPaths || isLetGo) && !jobs.some(({ kind }) => kind === 'dispatch')) {
    jobs.push({ kind: 'dispatch', id: `dispatch-${after.id}-${after.version}`, boardKey: board.key });
  }
  if (stirsLinks(board, before, after))
    jobs.push({ kind: 'links', id: `links-${after.id}-${after.version}`, boardKey: board.key });
  return [...jobs, ...jobsOfPublishing(board, before, after, now)];
}

/** Whether cards that wait should look again at once. They hear of all else from the reconciler. */
function stirsLinks({ workflow }: BoardRules, before: Card, after: Card): boolean {
  if (waitsForCards(after.attention))
    return before.attention !== after.attention || before.dependsOn !== after.dependsOn;
  return countsAsLanded(after, workflow) && !countsAsLanded(before, workflow);
}

/** The publisher sees to all that a card owes the forge, and then hands an order to land on to the merge queue. */
function jobsOfPublishing(board: BoardRules, before: Card, after: Card, now: number): Job[] {
  const { id: cardId, boardKey, repository, version, delivery } = after;
  if ((publishingDue(after, board, now) ?? Infinity) <= now) {
    return [{ kind: 'publish', id: `publish-${cardId}-${version}`, cardId }];
  }
  const isHandedOn = delivery?.order && isPublishing(before, board) && !isPublishing(after, board);
  return isHandedOn ? [{ kind: 'land', id: `land-${cardId}-v${version}`, boardKey, repository }] : [];
}
