import type { Card, Run } from '../card.js';
import type { CardEvent } from '../events.js';
import { changeIn } from '../facts.js';
import type { GateResult } from '../gates/gate.js';
import { describeGates, gatesInALine } from '../gates/gates.js';
import { standingRejection } from '../gates/review.gate.js';
import type { Move } from '../gates/transition.gate.js';
import { describeMail } from '../mail.js';
import { forwardRoute } from '../route.js';
import { list, tail } from '../text.js';
import { lacksScreenshot, playsEarly, whoseTurn } from '../turns.js';
import { needsToAdvance } from './advance.command.js';
import type { Command, Decision, Situation } from './command.js';
import { decideMove } from './move.command.js';
import { pause } from './pause.js';
import { endRun, needs, staff, stayBlocked } from './staffing.js';

/** How often a run is sent back to work before a person is asked: when it has written its section, and when not. */
const MAX_REMINDERS = { working: 4, idle: 1 };

const MAX_DENIALS = 10;

const NO_TOOLS =
  "It never asked for Sluice's tools, so it may not support MCP over HTTP, or a proxy may be in the way.";

/** What the worker does next. After `wait`, it asks again when the card's request or question is settled. */
export type NextStep = { do: 'stop' } | { do: 'wait' } | { do: 'prompt'; text: string };

/** A sentence that ends in a question mark. A list of choices or a closing line often follows it. */
const ASKS = /\S\?[*_"')]*(\s|$)|？/;

const STOP = { do: 'stop' } as const;
const WAIT = { do: 'wait' } as const;

export interface TurnEnd {
  lastWords: string;
  /** Why the request that it made last was denied, if it was. Some agents end their turn at a denial. */
  denial: string | null;
  /** An agent that cannot reach Sluice's tools does not say so. */
  listedTools: boolean;
}

interface Turn extends TurnEnd {
  card: Card;
  run: Run;
}

/** The agent has ended its turn. That moves nothing by itself: the server asks for the move, through the gates. */
export const endTurn = (runId: string, end: TurnEnd): Command<NextStep> => ({
  needs: (card, board) =>
    playsEarly(card, board.workflow.lane(card.lane)) ? { work: true } : needsToAdvance(card, board),
  decide(situation) {
    const { card, board, facts } = situation;
    const { run, refusal } = card;
    if (run?.id !== runId) return { events: [], answer: STOP };
    const turn = { ...end, card, run, lastWords: tail(end.lastWords.trim(), 2000) };
    if (mustWait(card)) return { events: [], answer: WAIT };
    const untold = tellNews(turn);
    if (untold) return untold;
    const lane = board.workflow.lane(card.lane);
    if (playsEarly(card, lane)) return endEarlyTurn(situation, turn);
    if (refusal && refusal.commit === (changeIn(facts)?.commit ?? refusal.commit)) {
      return afterRefusal(turn, refusal.to, refusal.unmet, []);
    }
    const asked = askIfAsking(turn);
    if (asked) return asked;

    if (lane.holding) {
      const diagnosis = turn.lastWords && `${run.holder.name}: ${turn.lastWords}`;
      return { events: [...endRun(card, 'finished'), stayBlocked(card, diagnosis)], answer: STOP };
    }
    const move = moveAfterTurn(situation, run);
    if (move) {
      const { events, answer } = decideMove(situation, move);
      if (answer.outcome === 'refused') return afterRefusal(turn, move.to, answer.unmet, events);
      return { events, answer: answer.outcome === 'moved' ? STOP : WAIT };
    }
    if (run.wroteSection || lane.writes.length === 0) return { events: endRun(card, 'finished'), answer: STOP };
    const section = list(lane.writes);
    const text = `Your turn ended before you wrote \`${section}\`. Write it with update_card.`;
    return remind(turn, text, `did not write the ${section}.`, []);
  },
});

/** Between turns, a run waits for its checks unless a person has something to say, and always for its slot. */
export const mustWait = ({ run, request }: Card) =>
  run !== null && (run.parked || (request !== null && run.inbox.length === 0));

/** What the agent must hear before the end of its turn can mean that it has finished. */
function tellNews({ run, denial, lastWords }: Turn): Decision<NextStep> | undefined {
  const tell = (event: CardEvent, text: string) => ({ events: [event], answer: { do: 'prompt', text } as const });
  if (run.question?.kind === 'question' && run.question.answer !== null) {
    return tell({ type: 'question_closed' }, run.question.answer);
  }
  if (run.inbox.length > 0) {
    return tell(
      { type: 'inbox_read' },
      `${run.inbox.join('\n\n')}\n\nTake that into account, and go on with the card.`,
    );
  }
  if (run.unread) return tell({ type: 'mail_read' }, `${describeMail(run.unread)}\n\nGo on with your own card.`);
  if (denial === null || lastWords !== '' || run.denials >= MAX_DENIALS) return undefined;
  return tell(
    { type: 'denial_explained' },
    `That request was denied. ${denial}\nGo on without it, or block the card and say why.`,
  );
}

function askIfAsking({ card, run, lastWords }: Turn): Decision<NextStep> | undefined {
  if (run.wroteSection || !ASKS.test(lastWords.slice(-600))) return undefined;
  const question = { id: card.version + 1, kind: 'question', text: lastWords, answer: null } as const;
  return { events: [{ type: 'asked', question }], answer: WAIT };
}

/** A specialist that is not its lane's last hands the card to the next, once it has done what it was called for. */
function endEarlyTurn({ card, board, facts }: Situation, turn: Turn): Decision<NextStep> {
  const { run, lastWords } = turn;
  const lane = board.workflow.lane(card.lane);
  const place = lane.specialists.findIndex(({ id }) => id === run.specialist);
  const isForUi = lane.specialists[place]?.when === 'ui_changed';
  if (isForUi && lacksScreenshot(card, facts)) {
    const text = 'This commit has no screenshot yet. Take one, or send the card back and say what is in the way.';
    return askIfAsking(turn) ?? remind(turn, text, 'took no screenshot.', []);
  }
  const asked = isForUi ? undefined : askIfAsking(turn);
  if (asked) return asked;

  const rest = { ...lane, specialists: lane.specialists.slice(place + 1) };
  const specialist = whoseTurn(card, rest, facts, undefined)?.id ?? '';
  return {
    events: [
      ...endRun(card, 'finished'),
      { type: 'turn_given', specialist, after: { name: run.holder.name, note: lastWords } },
      ...staff({ ...card, turn: { specialist, notes: {} } }, board, rest, facts),
    ],
    answer: STOP,
  };
}

function moveAfterTurn({ card, board: { workflow }, facts }: Situation, run: Run): Move | undefined {
  const change = changeIn(facts);
  const lane = workflow.lane(card.lane);
  const rejection = lane.writes.includes('review') && change && standingRejection(facts, change);
  const buildLane = workflow.buildLaneUpTo(lane, card.skipped);
  if (rejection && buildLane && run.wroteSection) return { to: buildLane.id, reason: rejection.summary };

  // After a send-back, the old section may still pass its gate. It has not answered the reason.
  const hasAnswered = run.wroteSection || !card.handoff || lane.writes.length === 0;
  const route = hasAnswered ? forwardRoute(workflow, card) : undefined;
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
  { card, run, lastWords, listedTools }: Turn,
  text: string,
  failure: string,
  before: CardEvent[],
): Decision<NextStep> {
  if (run.reminders < (run.wroteSection ? MAX_REMINDERS.working : MAX_REMINDERS.idle)) {
    return { events: [...before, { type: 'reminded', name: run.holder.name }], answer: { do: 'prompt', text } };
  }
  const ending = listedTools || run.wroteSection ? 'gave_up' : 'no_tools';
  const lines = [
    `${run.holder.name} ${failure}`,
    ending === 'no_tools' && NO_TOOLS,
    lastWords && `Its last words: ${lastWords}`,
  ];
  const message = lines.filter(Boolean).join('\n');
  return { events: [...before, ...endRun(card, ending, message), needs('cap', message)], answer: STOP };
}
