import { RequestError } from '@agentclientprotocol/sdk';
import { APICallError } from '@ai-sdk/provider';
import { clip, messageOf } from '../../protocol/text.js';

const NO_ANSWER = 503;

/** An error in the middle of a stream has no status of its own. */
const STATUS_BY_WORDS: [RegExp, number][] = [
  [/rate.?limit|quota/i, 429],
  [/context.length|invalid.request/i, 400],
];

/** A request that the provider refused or did not finish. */
export class ModelFailure extends Error {
  readonly status: number;
  /** In seconds, if the provider says. */
  readonly retryAfter: number | undefined;

  constructor(cause: unknown, endpoint: string, key?: string) {
    const { statusCode = 0, responseHeaders, responseBody } = APICallError.isInstance(cause) ? cause : {};
    const said = cause instanceof Error ? messageOf(cause) || (responseBody ?? '') : JSON.stringify(cause);
    // Some providers repeat the key that they refuse.
    const words = clip(key ? said.replaceAll(key, '[key]') : said, 1000);
    const wasRefused = statusCode >= 300;
    super(wasRefused ? `${endpoint} answered with status ${statusCode}: ${words}` : `${endpoint} failed: ${words}`);
    this.status = wasRefused ? statusCode : (STATUS_BY_WORDS.find(([pattern]) => pattern.test(said))?.[1] ?? NO_ANSWER);
    this.retryAfter = Number(responseHeaders?.['retry-after']) || undefined;
  }

  get mayPass(): boolean {
    return this.status >= 500 || this.status === 408 || (this.status === 429 && !/quota/i.test(this.message));
  }

  get isTooLong(): boolean {
    const says = /too long|context.(length|size|window)|maximum.*tokens|too many tokens/i.test(this.message);
    return this.status === 413 || (this.status === 400 && says);
  }

  get refusesImages(): boolean {
    return this.status < 500 && this.status !== 429 && /image|vision|multimodal/i.test(this.message);
  }

  /** ACP has a code for a refused sign-in. Any other failure has its HTTP status as its code. */
  toRequestError(): RequestError {
    const message = this.retryAfter ? `${this.message} Retry after ${this.retryAfter} seconds.` : this.message;
    return this.status === 401 ? RequestError.authRequired(undefined, message) : new RequestError(this.status, message);
  }
}
