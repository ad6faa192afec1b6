import { retryAfterIn } from '../retry-after.js';

const MINUTE = 60_000;
/** No forge's window is longer, so a wrong header cannot silence a board for longer than this. */
const LONGEST_WAIT = 60 * MINUTE;

/** When a forge will next take calls, as its answers tell. */
export class RateLimit {
  private until = 0;
  private unexplained = 0;

  /** Null while calls may be sent. */
  get limitedUntil(): number | null {
    return this.until > Date.now() ? this.until : null;
  }

  /** The answer that uses up the allowance is a success, and already says when the next call may go. */
  noteAnswer(headers: Headers): void {
    this.unexplained = 0;
    const wait = untilReset(headers);
    if (wait !== null) this.waitFor(wait);
  }

  /** Returns the end of the wait, or null if the refusal was for some other reason. */
  noteRefusal(status: number, headers: Headers, message: string): number | null {
    if (status !== 403 && status !== 429) return null;
    const told = retryAfterIn(headers.get('retry-after'), forgeTime(headers)) ?? untilReset(headers);
    if (told !== null) return this.waitFor(told);
    if (status === 403 && !/rate limit|abuse detection/i.test(message)) return null;
    // GitHub asks for a minute when it names no time, and for longer each time that this is not enough.
    return this.limitedUntil ?? this.waitFor(MINUTE * 2 ** this.unexplained++);
  }

  private waitFor(milliseconds: number): number {
    this.until = Math.max(this.until, Date.now() + Math.min(Math.max(milliseconds, 1000), LONGEST_WAIT));
    return this.until;
  }
}

/** Times are measured on the forge's clock, which a laptop's may be far from. */
const forgeTime = (headers: Headers) => Date.parse(headers.get('date') ?? '') || Date.now();

function untilReset(headers: Headers): number | null {
  const read = (name: string) => headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`);
  const reset = Number(read('reset'));
  return read('remaining') === '0' && reset > 0 ? reset * 1000 - forgeTime(headers) : null;
}
