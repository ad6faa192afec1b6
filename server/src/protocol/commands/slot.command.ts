import { minBy } from 'es-toolkit';
import { needsTipToHold, takeCustody } from '../authorship.js';
import { openQuestion, wantsSlot, type Card, type Hold, type Run } from '../card.js';
import { castingsFor, castingsLeft, type Casting } from '../casting.js';
import type { CardEvent } from '../events.js';
import { delayBehind, mindsOverlaps } from '../overlap.js';
import { budgetsFor, overspend, type Spent } from '../spending.js';
import { clockTime } from '../text.js';
import { specialistIn, whoseTurn } from '../turns.js';
import { accept, type Command, type Decision, type Situation } from './command.js';
import { failed, outOfBudget } from './failure.command.js';
import { endRun, giveTurn, needs } from './staffing.js';

/** An agent's provider has said that its usage limit is reached. */
export interface AgentPause {
  agent: string;
  since: number;
  until: number;
  message: string;
}

/** What spans cards, and may keep a run from starting. */
export interface Limits {
  pauses: AgentPause[];
  spent: Spent;
  /** When the board's day begins again. */
  tomorrow: number;
  /** Those that a team's worker can start now. A node that is alone tries any. */
  agents?: string[];
}

/** A casting means that its agent is now to be launched. */
type Outcome = Casting | 'full' | 'declined' | 'done';

const done = (...events: CardEvent[]): Decision<Outcome> => ({ events, answer: 'done' });

const THE_YEAR_9999 = 253_370_764_800_000;
const UNTIL_ANSWERED: CardEvent = { type: 'run_held', hold: { reason: 'answer', until: THE_YEAR_9999 } };

/** Gives a free slot to a run that wants one, or holds the run back and says until when. */
export const giveSlot = (runId: string, tokenHash: string, limits: Limits): Command<Outcome> => ({
  needs: (card, board) => ({
    tip: card.run?.state === 'queued' && needsTipToHold(card, board, 'run'),
    work: card.run?.isProvisional,
    slots: true,
    builders: mindsOverlaps(card, board),
  }),
  decide(situation) {
    const { card, board, facts, now } = situation;
    const { run } = card;
    if (run?.id === runId && run.state === 'queued' && openQuestion(card)) return done(UNTIL_ANSWERED);
    if (run?.id !== runId || !wantsSlot(run)) return done();
    if (!run.parked && board.manual) return done(...endRun(card, 'stopped', 'The board was made manual.'));
    if (!run.parked && board.paused) return { events: [], answer: 'full' };
    if ((facts.slotsTaken ?? Infinity) >= board.maxRuns) return { events: [], answer: 'full' };
    if (run.parked) return done({ type: 'run_resumed' });
    if (run.hold?.reason === 'retry' && now < run.hold.until) return done({ type: 'run_held', hold: run.hold });

    if (run.isProvisional) return done(...recast(situation, run));

    const specialist = specialistIn(board.workflow.lane(card.lane), run.specialist);
    const over = overspend(budgetsFor(board.settings, specialist), limits.spent);
    if (over?.scope === 'day') {
      const message = `${over.message} The card goes on at midnight, or when budgets.day.${over.measure} is raised.`;
      return done(...hold(card, { reason: 'day_budget', until: limits.tomorrow }, message));
    }
    return over ? done(...outOfBudget(situation, over)) : start(situation, run, tokenHash, limits);
  },
});

/**
 * For a run that is ready and has got no slot: drops a hold that is over, and says so if waiting will not help, because
 * all the server's agents wait for people.
 */
export const explainWait = (runId: string, isJammed: boolean): Command<undefined> => ({
  decide({ card: { run }, now }) {
    if (run?.id !== runId || run.state !== 'queued') return accept();
    if (run.hold?.reason === 'retry' && now < run.hold.until) return accept();
    const jam: CardEvent = { type: 'run_held', hold: { reason: 'max_agents', until: now } };
    return accept({ type: 'hold_ended' }, ...(isJammed ? [jam] : []));
  },
});

/** The run keeps its place in line, and is offered the slot again. */
function recast({ card, board, facts }: Situation, run: Run): CardEvent[] {
  const lane = board.workflow.lane(card.lane);
  const specialist = whoseTurn(card, lane, facts, card.turn?.specialist);
  const settled = { ...run, isProvisional: undefined };
  if (!specialist) return [{ type: 'run_recast', run: settled }];
  const { id } = specialist;
  const agent = castingsFor(board, specialist)[0]?.agent ?? run.agent;
  return [
    ...giveTurn(lane, card.turn?.specialist, specialist),
    { type: 'run_recast', run: { ...settled, specialist: id, agent, holder: { ...run.holder, name: id } } },
  ];
}

function start(situation: Situation, run: Run, tokenHash: string, limits: Limits): Decision<Outcome> {
  const { card, board, facts, now } = situation;
  const left = castingsLeft(card, board);
  const castings = left.filter(({ agent }) => limits.agents?.includes(agent) ?? true);
  if (left.length > 0 && castings.length === 0) return { events: [], answer: 'declined' };
  // A person who retries the card may know that the limit has been lifted.
  const pauses = limits.pauses.filter(
    ({ agent, since, until }) => since > card.retriedAt && until > now && castings.some((one) => one.agent === agent),
  );
  const casting = castings.find(({ agent }) => !pauses.some((pause) => pause.agent === agent));
  if (!casting) {
    const pause = minBy(pauses, ({ until }) => until);
    if (!pause) return done(...endRun(card, 'stopped'), needs('run_failed', 'No agent of the board has a retry left.'));
    const message = `${pause.agent} has reached its usage limit, and tries again at ${clockTime(pause.until)}. ${pause.message}`;
    return done(...hold(card, { reason: 'usage_limit', until: pause.until }, message));
  }

  const delay = delayBehind(facts.builders ?? [], run, card, board, now);
  if (delay.length > 0) return done(...delay);

  const beside = facts.builders?.map(({ runId }) => runId);
  const custody = takeCustody(situation, 'run', run.id);
  if (!custody)
    return done(...failed(situation, run, { kind: 'machine_fault', cause: "git cannot read the card's branch." }));
  return {
    events: [
      { type: 'run_started', runId: run.id, holder: run.holder, tokenHash, beside, ...casting },
      ...custody,
      ...tellAnswer(run),
    ],
    answer: casting,
  };
}

/** An answer that came while no agent was there to hear it goes with the brief. */
const tellAnswer = ({ question }: Run): CardEvent[] =>
  question
    ? [{ type: 'question_closed' }, { type: 'messaged', text: `A person answers your question: ${question.answer}` }]
    : [];

function hold(
  { attention }: Card,
  held: Hold & { reason: 'day_budget' | 'usage_limit' },
  message: string,
): CardEvent[] {
  return [{ type: 'run_held', hold: held }, ...(attention?.message === message ? [] : [needs(held.reason, message)])];
}
