import { RequestError } from '@agentclientprotocol/sdk';
import { APICallError } from '@ai-sdk/provider';
import { isPlainObject } from 'es-toolkit';
import { clip, messageOf } from '../../protocol/text.js';

const NO_ANSWER = 503;

const STATUS_BY_WORDS: [RegExp, number][] = [
  [/rate.?limit|quota/i, 429],
  [/context.length|invalid.request/i, 400],
];
const TOO_LONG = /too long|context.(length|limit|size|window)|maximum.*tokens|too many tokens/i;

/** A request that the provider refused or did not finish. */
export class ModelFailure extends Error {
  readonly status: number;
  /** In seconds, if the provider says. */
  readonly retryAfter: number | undefined;
  readonly isTooLong: boolean;
  readonly refusesImages: boolean;
  readonly mayPass: boolean;

  constructor(cause: unknown, endpoint: string, key?: string) {
    const { statusCode = 0, responseHeaders, responseBody, data } = APICallError.isInstance(cause) ? cause : {};
    // Of an error in a form that it does not know, the library tells only the status's name.
    const unread = data === undefined && responseBody ? ` ${responseBody}` : '';
    const said = cause instanceof Error ? (messageOf(cause) + unread).trim() : JSON.stringify(cause);
    // Some providers repeat the key that they refuse.
    const words = clip(key ? said.replaceAll(key, '[key]') : said, 1000);
    const wasRefused = statusCode >= 300;
    super(wasRefused ? `${endpoint} answered with status ${statusCode}: ${words}` : `${endpoint} failed: ${words}`);
    const status = (this.status = wasRefused ? statusCode : statusInStream(cause, said));
    this.retryAfter = Number(responseHeaders?.['retry-after']) || undefined;
    this.isTooLong = status === 413 || (status === 400 && TOO_LONG.test(said));
    // Local servers say this with a 500.
    this.refusesImages = status === 413 || (status <= 500 && status !== 429 && /image|\bvision|multimodal/i.test(said));
    this.mayPass = (status >= 500 && !this.refusesImages) || status === 408 || (status === 429 && !/quota/i.test(said));
  }

  /** ACP has a code for a refused sign-in. Any other failure has its HTTP status as its code. */
  toRequestError(): RequestError {
    const message = this.retryAfter ? `${this.message} Retry after ${this.retryAfter} seconds.` : this.message;
    return this.status === 401 ? RequestError.authRequired(undefined, message) : new RequestError(this.status, message);
  }
}

/** An error in the middle of a stream has no status of its own, unless it gives one as its code. */
function statusInStream(error: unknown, said: string): number {
  const code = isPlainObject(error) ? Number(error.code) : NaN;
  if (code >= 400 && code < 600) return code;
  return STATUS_BY_WORDS.find(([pattern]) => pattern.test(said))?.[1] ?? NO_ANSWER;
}
