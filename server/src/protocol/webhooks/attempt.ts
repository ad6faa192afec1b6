import { FORMATS, type Complaint, type FormatName } from './formats.js';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

const BACK_OFF_MS = [5 * SECOND, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR];
export const MOST_TRIES = BACK_OFF_MS.length + 1;
const LONGEST_REST_MS = 6 * HOUR;

/** What came of posting: an answer, or why there was none. */
export type Reply = { status: number; retryAfterMs?: number; body: string } | { error: string };

/** A line of the log. It succeeded if it has no error. */
export interface Attempt {
  at: string;
  ms: number;
  status: number | null;
  error: string | null;
  /** How the answer began. */
  answer: string;
}

export interface Verdict {
  error: string | null;
  message: { state: 'pending' | 'sent' | 'failed'; triesLeft: number; dueAt: number | null };
  /** Until when the target is sent nothing at all. */
  restsUntil: number | null;
  isGone: boolean;
}

interface Circumstances {
  format: FormatName;
  /** Counting the one that was just made. */
  triesLeft: number;
  now: number;
  /** From 0 to 1. It spreads out the retries of messages that failed together. */
  luck: number;
}

export function judgeReply(reply: Reply, { format, triesLeft, now, luck }: Circumstances): Verdict {
  const complaint = complaintOf(reply, format);
  const { error = null, isGone = false, restMs = 0 } = complaint ?? {};
  const rest = Math.max(FORMATS[format].gapMs, Math.min(restMs, LONGEST_REST_MS));
  const common = { error, isGone, restsUntil: rest > 0 ? now + rest : null };

  const backOff = BACK_OFF_MS[MOST_TRIES - triesLeft];
  if (!complaint || isGone || backOff === undefined) {
    return { ...common, message: { state: complaint ? 'failed' : 'sent', triesLeft: 0, dueAt: null } };
  }
  const dueAt = now + Math.max(rest, Math.round(backOff * (1 + luck / 10)));
  return { ...common, message: { state: 'pending', triesLeft: triesLeft - 1, dueAt } };
}

function complaintOf(reply: Reply, format: FormatName): Complaint | undefined {
  if ('error' in reply) return reply;
  const { status, retryAfterMs, body } = reply;
  if (status >= 200 && status < 300) return FORMATS[format].complaintIn?.(body);
  if (status === 410) return { error: 'It answered 410 Gone.', isGone: true };
  if (status >= 300 && status < 400) return { error: `It answered ${status}, and redirects are not followed.` };
  return { error: `It answered ${status}.`, restMs: retryAfterMs ?? (status === 429 ? MINUTE : 0) };
}
