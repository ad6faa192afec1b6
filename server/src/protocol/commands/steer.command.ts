import { closeCustody, needsToCloseCustody } from '../authorship.js';
import { MAX_NOTE_LENGTH } from '../card-input.js';
import { liveRun, openQuestion, type Card, type Question } from '../card.js';
import { hasLanded, whyFinal } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { gatesInALine } from '../gates/gates.js';
import { isGoal, LINK_WAITS, waitsForCards } from '../graph/links.js';
import { awaitsStart } from '../issue.js';
import { conflict, invalid } from '../refusal.js';
import { tail } from '../text.js';
import { accept, type Situation } from './command.js';
import { decideMove } from './move.command.js';
import { cancelOrder } from './order.command.js';
import { laneToMend } from './send-back.command.js';
import { cancelRequest, endRun, needs, staff, welcome } from './staffing.js';
import { forTeammates } from './teammates.js';

// The steps that only a person may take.

/** Ends the card's work, and cancels its delivery. */
export const stopCard = forTeammates('stop', needsToCloseCustody, (situation) => {
  const { card, actor } = situation;
  const cancelled = cancelOrder(card, `Stopped by ${actor.name}.`);
  return denyCancelling(card) ?? orNothingToStop(card, [...cancelled, ...halt(situation)]);
});

/** The card keeps its place in the merge queue. */
export const stopWork = forTeammates('stop', needsToCloseCustody, (situation) =>
  orNothingToStop(situation.card, halt(situation)),
);

/** A run in Done goes on. */
export const cancelDelivery = forTeammates(
  'stop',
  undefined,
  ({ card, actor }) => denyCancelling(card) ?? orNothingToStop(card, cancelOrder(card, `Stopped by ${actor.name}.`)),
);

const denyCancelling = (card: Card) => card.delivery?.push && conflict(`${whyFinal(card)} It is too late to stop it.`);

const orNothingToStop = ({ id }: Card, events: CardEvent[]) =>
  events.length > 0 ? accept(...events) : conflict(`Nothing is running on ${id}.`);

function halt({ card, board, facts, actor }: Situation): CardEvent[] {
  const { run, request, due, attention } = card;
  if (card.issue?.trouble && !run) return [{ type: 'issue_left' }];
  const wouldGoOn =
    attention?.reason === 'wip' || attention?.reason === 'base' || (waitsForCards(attention) && !isGoal(card));
  if (!run && !request && !due && !wouldGoOn) return [];
  const message = `Stopped by ${actor.name}.`;
  return [
    ...cancelRequest(card, message),
    ...(card.mayPublish ? [{ type: 'publishing_allowed', commit: null } as const] : []),
    ...endRun(card, 'stopped', message),
    ...closeCustody(card, facts),
    // On a manual board, ending a claim just frees the card. A stopped run must stay stopped if the board changes.
    board.manual && !run?.agent ? { type: 'left_to_lane' } : needs('stopped', message),
  ];
}

const GATE_WAITS = ['gate', 'base', 'approval', 'plan_approval', 'wip', 'publish', ...LINK_WAITS] as const;

/** Resets the card's caps, and sets it going again. */
export const retryCard = forTeammates('retry', needsToCloseCustody, ({ card, board, facts, now }) => {
  if (card.pausedBy !== undefined) return conflict(`${card.id} is paused. Resume it first.`);
  if (card.delivery?.order && card.delivery.wait) return accept({ type: 'delivery_retried' });
  if (card.run?.hold?.overlap) return accept({ type: 'started_anyway', beside: card.run.hold.overlap.cardId });
  const lane = board.workflow.lane(card.lane);
  if (awaitsStart(card) && !card.request) return accept({ type: 'started' }, ...welcome(card, board, lane));
  if (card.issue?.trouble && !card.attention) return accept({ type: 'issue_retried' });
  if (hasLanded(card) && !board.workflow.isLast(lane)) return conflict(`${whyFinal(card)}`);
  const isResolvable = !board.manual && lane.specialist && card.attention?.reason !== 'blocked';
  if (lane.holding && !isResolvable) return conflict(`${card.id} is in ${lane.name}. Move it out, with a reason.`);
  const run = card.run?.state === 'queued' ? card.run : liveRun(card, now);
  if (run && !run.hold) return conflict(`${run.holder.name} already has ${card.id}. Stop it first.`);
  if (card.request) return conflict(`${card.id} waits for the checks of its move. Stop it first.`);
  if (!card.attention && !card.refusal && (board.manual || !lane.specialist)) {
    return conflict(
      `Sluice starts no run here: ${board.manual ? 'the board is manual' : 'the lane has no specialist'}.`,
    );
  }

  // When only a gate was in the way, the specialist's work is done and need not be paid for again.
  const onlyGate = !board.manual && GATE_WAITS.some((reason) => reason === card.attention?.reason);
  return accept(
    ...endRun(card, run ? 'superseded' : 'lapsed'),
    ...closeCustody(card, facts),
    { type: 'retried' },
    ...(onlyGate ? [{ type: 'fell_due' } as const] : staff(card, board, lane)),
  );
});

/** With `questionId`, it answers that question only, and never one that has taken its place. */
export const answerQuestion = (text: string, questionId?: number | null) =>
  forTeammates('answer', undefined, ({ card }) => {
    const question = openQuestion(card);
    if (!question) return conflict(`${card.id} has no open question.`);
    if (question.id !== (questionId ?? question.id)) return conflict('That question is closed, and another is open.');
    if (question.kind === 'question') return denyLength(text) ?? reply(question, text);

    const answer = text.trim().toLowerCase();
    if (answer !== 'allow' && answer !== 'deny') return invalid('A permission request takes "allow" or "deny".');
    return accept({ type: 'answered', kind: 'permission', answer });
  });

const MAX_UNREAD = 20;

/** Cuts the run's turn short, and is its next prompt. It is kept as a comment, so that a later run reads it too. */
export const messageRun = (text: string) =>
  forTeammates('message', needsToCloseCustody, (situation) => {
    const { card, board, actor } = situation;
    const { run } = card;
    if (!run && board.workflow.lane(card.lane).personReviews) return denyLength(text) ?? returnToWork(situation, text);
    if (!run?.agent) return conflict(`No agent is running on ${card.id}. The next one will read a comment.`);
    if (run.inbox.length >= MAX_UNREAD) return conflict(`${run.holder.name} has yet to read ${MAX_UNREAD} messages.`);
    const question = openQuestion(card);
    if (question?.kind === 'question') return denyLength(text) ?? reply(question, text);
    const told = run.state === 'running' ? [{ type: 'messaged', text: `${actor.name} says: ${text}` } as const] : [];
    return denyLength(text) ?? accept(...told, { type: 'commented', text });
  });

/** In a lane where a person reviews, a message is for whoever wrote the change. */
function returnToWork(situation: Situation, text: string) {
  const to = laneToMend(situation.board.workflow, situation.card)?.id ?? '';
  const { events, answer } = decideMove(situation, { to, reason: text });
  return answer.outcome === 'moved'
    ? accept({ type: 'commented', text }, ...events)
    : conflict(gatesInALine(answer.unmet));
}

const denyLength = (text: string) =>
  text.trim() && text.length <= MAX_NOTE_LENGTH
    ? undefined
    : invalid(`The text must hold 1 to ${MAX_NOTE_LENGTH} characters.`);

const reply = (question: Question, text: string) =>
  accept(
    { type: 'answered', kind: 'question', answer: text },
    { type: 'commented', text: `To "${tail(question.text, 500)}": ${text}` },
  );
