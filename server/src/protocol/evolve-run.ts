import { union } from 'es-toolkit';
import type { Attention, Card, Run, RunEnding } from './card.js';
import type { CardEvent } from './events.js';

const TYPES = [
  'run_queued',
  'claimed',
  'turn_given',
  'run_recast',
  'run_started',
  'run_held',
  'hold_ended',
  'passed_over',
  'started_anyway',
  'session_opened',
  'attempt_failed',
  'restarted',
  'messaged',
  'inbox_read',
  'denial_explained',
  'run_resumed',
  'claim_renewed',
  'run_ended',
  'reminded',
  'asked',
  'answered',
  'question_kept',
  'question_closed',
] as const;

type RunEvent = Extract<CardEvent, { type: (typeof TYPES)[number] }>;

export const isRunEvent = (event: CardEvent): event is RunEvent => TYPES.some((type) => type === event.type);

/** Only a move lifts a block. */
export const blockOf = ({ attention }: Card) => (attention?.reason === 'blocked' ? attention : null);

export const attentionUnless = ({ attention }: Card, ...over: Attention['reason'][]) =>
  attention && over.includes(attention.reason) ? null : attention;

export const inRun = ({ run }: Card, change: Partial<Run>) => ({ run: run && { ...run, ...change } });

export function afterRunEvent(card: Card, event: RunEvent, now: number): Partial<Card> {
  const { run } = card;
  switch (event.type) {
    case 'run_queued':
    case 'claimed':
      return { run: event.run, runCount: card.runCount + 1, attention: blockOf(card), due: false };
    case 'turn_given': {
      const { specialist, after } = event;
      const notes = { ...card.turn?.notes, ...(after?.note && { [after.name]: after.note }) };
      return { turn: { specialist, notes }, restarts: 0, failures: [], session: null };
    }
    case 'run_recast':
      return { run: event.run };
    case 'run_started':
      return {
        attention: attentionUnless(card, 'day_budget', 'usage_limit'),
        workerWait: undefined,
        ...inRun(card, { state: 'running', agent: event.agent, hold: null }),
      };
    case 'run_held':
      return inRun(card, { hold: event.hold });
    case 'hold_ended':
      return { attention: attentionUnless(card, 'day_budget', 'usage_limit'), ...inRun(card, { hold: null }) };
    case 'passed_over':
      return inRun(card, { passedBy: union(run?.passedBy ?? [], [event.runId]) });
    case 'started_anyway':
      return inRun(card, { startsAnyway: true, hold: null });
    case 'session_opened':
      if (event.resumed) return inRun(card, { wroteSection: card.session?.wroteSection ?? false });
      return { session: { agent: event.agent, id: event.id, since: now, wroteSection: false } };
    case 'attempt_failed':
      return { failures: [...card.failures, event.failure], session: event.keepsSession ? card.session : null };
    case 'restarted':
      return { restarts: card.restarts + 1 };
    case 'messaged':
      return inRun(card, { inbox: [...(run?.inbox ?? []), event.text] });
    case 'inbox_read':
      return inRun(card, { inbox: [] });
    case 'denial_explained':
      return inRun(card, { denials: (run?.denials ?? 0) + 1 });
    case 'run_resumed':
      return inRun(card, { parked: false });
    case 'claim_renewed':
      return inRun(card, { expiresAt: event.expiresAt });
    case 'run_ended':
      return {
        run: null,
        attention: attentionUnless(card, 'permission', 'question', 'day_budget', 'usage_limit'),
        session: sessionAfter(card, event.run, event.ending),
      };
    case 'reminded':
      return { refusal: null, ...inRun(card, { reminders: (run?.reminders ?? 0) + 1 }) };
    case 'asked': {
      const { question } = event;
      return {
        attention: { reason: question.kind, message: question.text },
        ...inRun(card, { question, parked: true }),
      };
    }
    case 'answered':
      return {
        attention: null,
        ...inRun(card, { question: run?.question ? { ...run.question, answer: event.answer } : null, hold: null }),
      };
    case 'question_kept': {
      const { question } = event;
      const asks = question.answer === null && { attention: { reason: question.kind, message: question.text } };
      return { ...asks, ...inRun(card, { question }) };
    }
    case 'question_closed':
      return { attention: null, ...inRun(card, { question: null, parked: false }) };
  }
}

/** A session that has said all that it can would only say it again. */
function sessionAfter({ session }: Card, run: Run, ending: RunEnding): Card['session'] {
  if (!session || ending === 'gave_up' || ending === 'no_tools') return null;
  return { ...session, wroteSection: session.wroteSection || run.wroteSection };
}
