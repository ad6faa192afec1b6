import type { Card, Run } from '../card.js';
import type { CardEvent } from '../events.js';
import { changeIn } from '../facts.js';
import type { GateResult } from '../gates/gate.js';
import { describeGates, gatesInALine } from '../gates/gates.js';
import { standingRejection } from '../gates/review.gate.js';
import type { Move } from '../gates/transition.gate.js';
import { forwardRoute } from '../route.js';
import { list, tail } from '../text.js';
import { needsToAdvance } from './advance.command.js';
import type { Command, Decision, Situation } from './command.js';
import { decideMove } from './move.command.js';
import { pause } from './pause.js';
import { endRun, needs } from './staffing.js';

/** How often a run is sent back to work before a person is asked: when it has written its section, and when not. */
const MAX_REMINDERS = { working: 4, idle: 1 };

/** What the worker does next. After `wait`, it asks again when the card's request or question is settled. */
export type NextStep = { do: 'stop' } | { do: 'wait' } | { do: 'prompt'; text: string };

/** A sentence that ends in a question mark. A list of choices or a closing line often follows it. */
const ASKS = /\S\?[*_"')]*(\s|$)|？/;

const STOP = { do: 'stop' } as const;
const WAIT = { do: 'wait' } as const;

interface Turn {
  card: Card;
  run: Run;
  lastWords: string;
}

/** The agent has ended its turn. That moves nothing by itself: the server asks for the move, through the gates. */
export const endTurn = (runId: string, lastWords: string): Command<NextStep> => ({
  needs: needsToAdvance,
  decide(situation) {
    const { card, board, facts } = situation;
    const { run, refusal } = card;
    if (run?.id !== runId) return { events: [], answer: STOP };
    const turn = { card, run, lastWords: tail(lastWords.trim(), 2000) };
    if (card.request || run.parked) return { events: [], answer: WAIT };
    if (run.question?.kind === 'question' && run.question.answer !== null) {
      return { events: [{ type: 'question_closed' }], answer: { do: 'prompt', text: run.question.answer } };
    }
    if (refusal && refusal.commit === (changeIn(facts)?.commit ?? refusal.commit)) {
      return afterRefusal(turn, refusal.to, refusal.unmet, []);
    }
    if (!run.wroteSection && ASKS.test(lastWords.slice(-600))) {
      const question = { id: card.version + 1, kind: 'question', text: turn.lastWords } as const;
      return { events: [{ type: 'asked', question: { ...question, answer: null } }], answer: WAIT };
    }

    const move = moveAfterTurn(situation, run);
    if (move) {
      const { events, answer } = decideMove(situation, move);
      if (answer.outcome === 'refused') return afterRefusal(turn, move.to, answer.unmet, events);
      return { events, answer: answer.outcome === 'moved' ? STOP : WAIT };
    }
    if (run.wroteSection) return { events: endRun(card, 'finished'), answer: STOP };
    const section = list(board.workflow.lane(card.lane).writes);
    const text = `Your turn ended before you wrote \`${section}\`. Write it with update_card.`;
    return remind(turn, text, `did not write the ${section}.`, []);
  },
});

function moveAfterTurn({ card, board: { workflow }, facts }: Situation, run: Run): Move | undefined {
  const change = changeIn(facts);
  const lane = workflow.lane(card.lane);
  const rejection = lane.writes.includes('review') && change && standingRejection(facts, change);
  const buildLane = workflow.buildLaneUpTo(lane);
  if (rejection && buildLane && run.wroteSection) return { to: buildLane.id, reason: rejection.summary };

  // After a send-back, the old section may still pass its gate. It has not answered the reason.
  const route = run.wroteSection || !card.handoff ? forwardRoute(workflow, card) : undefined;
  return route && { to: route.to.id };
}

function afterRefusal(turn: Turn, to: string, unmet: GateResult[], before: CardEvent[]): Decision<NextStep> {
  const paused = pause(turn.card, unmet);
  if (paused) return { events: [...before, ...paused], answer: STOP };

  const text =
    `The move to ${to} was refused.\n\n${describeGates(unmet)}\n\n` +
    'Mend what is yours to mend, and ask for the move again. If you cannot, move the card back or block it, and say why.';
  return remind(turn, text, `could not get the card through its gates. ${gatesInALine(unmet)}`, before);
}

function remind(
  { card, run, lastWords }: Turn,
  text: string,
  failure: string,
  before: CardEvent[],
): Decision<NextStep> {
  if (run.reminders < (run.wroteSection ? MAX_REMINDERS.working : MAX_REMINDERS.idle)) {
    return { events: [...before, { type: 'reminded', name: run.holder.name }], answer: { do: 'prompt', text } };
  }
  const message = `${run.holder.name} ${failure}${lastWords && `\nIts last words: ${lastWords}`}`;
  return { events: [...before, ...endRun(card, 'gave_up', message), needs('cap', message)], answer: STOP };
}
