import type { Happening, Report } from './report.js';
import { fitLine, SESSION_ROOM, type SessionState } from './session.js';

/** After this long with no event, a session that was working or waiting is idle. */
export const SILENCE_MS = 3 * 60 * 60_000;
export const BUSY_STATES: readonly SessionState[] = ['working', 'needs_approval'];

/** Events overtake each other only by moments. Past this, a clock that was set back must not freeze a session. */
const OVERTAKING_MS = 60_000;

/** What hooks have told of a session. */
export interface Live {
  state: SessionState;
  /** When its last event arrived, of those that were not overtaken. */
  heardAt: number | null;
  /** Of the event that set the state, by the sender's clock. */
  stamp: number | null;
  lastPrompt: string;
  /** What it waits to have approved, and which call that is. */
  asks: string;
  call: string | null;
}

export const UNHEARD: Live = { state: 'past', heardAt: null, stamp: null, lastPrompt: '', asks: '', call: null };

export const stateAt = ({ state, heardAt }: Pick<Live, 'state' | 'heardAt'>, now: number): SessionState =>
  BUSY_STATES.includes(state) && now - (heardAt ?? 0) > SILENCE_MS ? 'idle' : state;

const OUTCOMES: Partial<Record<Happening, SessionState>> = {
  prompt: 'working',
  ask: 'needs_approval',
  stop: 'done',
  interrupt: 'idle',
  exit: 'closed',
};

export function hear(before: Live, report: Report, now: number): Live {
  const { what, stamp } = report;
  const isRecent = now - (before.heardAt ?? 0) < OVERTAKING_MS;
  const isOvertaken = isRecent && stamp !== null && before.stamp !== null && stamp < before.stamp;
  const isNewest = what === 'prompt' && (!isOvertaken || before.lastPrompt === '');
  const lastPrompt = (isNewest && fitLine(report.prompt || report.title, SESSION_ROOM.detail)) || before.lastPrompt;
  if (isOvertaken) return { ...before, lastPrompt };

  const was = stateAt(before, now);
  // An interruption that no hook tells of is noticed late, maybe after the tool has gone.
  if (what === 'interrupt' && was === 'closed') return before;
  const state = OUTCOMES[what] ?? stateAfterHint(was, before, report);
  const told = { heardAt: now, lastPrompt, state, stamp: what === 'sign' && state === was ? before.stamp : stamp };
  if (state !== 'needs_approval') return { ...told, asks: '', call: null };
  // A request is often followed by a notification of it, which says less.
  const { asks, call } = what === 'ask' && (was !== state || report.call !== null) ? report : before;
  return { ...told, asks, call };
}

function stateAfterHint(was: SessionState, before: Live, { what, stamp, call }: Report): SessionState {
  // A tool also announces a start when it compacts its context, in the middle of a turn.
  if (what === 'start') return was === 'working' ? was : 'idle';
  if (what === 'sign') return was === 'closed' || was === 'past' ? 'idle' : was;
  // A call is announced before its request, so this one is late.
  if (what === 'toolStart' && was === 'needs_approval' && call !== null && call === before.call) return was;
  return was === 'done' && stamp === null ? was : 'working';
}

/** What to tell the session's owner, if anything. */
export function newsOf(before: Live, after: Live, now: number): string | null {
  const was = stateAt(before, now);
  if (after.state === 'done') return was === 'done' ? null : 'Done.';
  if (after.state !== 'needs_approval' || (was === after.state && (!before.call || before.call === after.call)))
    return null;
  return after.asks ? `Needs approval: ${after.asks}` : 'Needs approval.';
}
