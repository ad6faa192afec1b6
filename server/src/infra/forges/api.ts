import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { clockTime, jsonIn } from '../../protocol/text.js';
import { adviceFor, complaintIn, ForgeRefusal, refusedWith, whyUnreachable } from './api-errors.js';
import { endOfLog, textWithin } from './bodies.js';
import { ForgeError } from './forge.js';
import { RateLimit } from './rate-limit.js';

const MB = 1024 * 1024;
const LIMITS = { seconds: 30, logSeconds: 120, answerBytes: 16 * MB, logBytes: 64 * 1024, pages: 100, redirects: 3 };
const CACHE = { max: 2000, maxSize: 8 * MB };

export interface ApiOptions {
  /** For messages, as in `GitHub`. */
  name: string;
  /** What every path follows, as in `https://example.com/api/v1`. */
  root: string;
  /** Sent as a bearer token, and only to the root's origin. */
  token: () => string | Promise<string>;
  /** Completes "The credential needs ...", for a call that is forbidden. */
  needs: string;
  /** How to ask for the largest page. */
  page: { parameter: string; size: number };
  headers?: Record<string, string>;
  /** Called when the forge no longer takes the token. */
  onUnauthorized?: () => void;
  limits?: Partial<typeof LIMITS>;
}

type Query = Record<string, string | number | boolean>;
type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

interface Call {
  method: Method;
  url: URL;
  body?: object;
  etag?: string;
  /** A log takes longer, and may be kept on another origin. */
  isLog?: boolean;
}

interface Answer {
  text: string;
  etag: string | null;
  link: string | null;
  total: number;
}

/** A forge's REST API. Every failure is a `ForgeError`. */
export class Api {
  private readonly rateLimit = new RateLimit();
  private readonly answers = new LRUCache<string, Answer>({ ...CACHE, sizeCalculation: ({ text }) => text.length + 1 });
  private readonly limits: typeof LIMITS;

  constructor(private readonly options: ApiOptions) {
    this.limits = { ...LIMITS, ...options.limits };
  }

  async get<T>(path: string, shape: z.ZodType<T>, query: Query = {}): Promise<T> {
    const url = this.urlOf(path, query);
    return this.parse(url, await this.read(url), shape);
  }

  /** Null if there is no such thing, or no longer. */
  find<T>(path: string, shape: z.ZodType<T>, query: Query = {}): Promise<T | null> {
    return this.get(path, shape, query).catch(nullIfAbsent);
  }

  /** Every page. `within` names the field that holds the items, where a page is not a bare array. */
  async list<T>(path: string, item: z.ZodType<T>, query: Query = {}, within?: string): Promise<T[]> {
    const { parameter, size } = this.options.page;
    const items = z.array(item).nullable();
    const shape = within ? z.object({ [within]: items }).transform((page) => page[within]) : items;
    const url = this.urlOf(path, { ...query, [parameter]: size });
    const all: T[] = [];
    for (let page = 1; page <= this.limits.pages; page++) {
      const answer = await this.read(url);
      const found = this.parse(url, answer, shape) ?? [];
      all.push(...found);
      // Only the link's query is taken: behind a proxy, a forge often names an origin that is not the one to call.
      const next = /<[^>?]*(\?[^>]*)>\s*;\s*rel="?next\b/.exec(answer.link ?? '')?.[1];
      if (next) url.search = next;
      else if (found.length > 0 && all.length < answer.total) url.searchParams.set('page', String(page + 1));
      else {
        // A full page keeps its ETag when a page is added after it, and a 304 need not repeat the links.
        if (found.length >= size) this.answers.delete(url.href);
        return all;
      }
    }
    throw new ForgeError(`${this.options.name} has more than ${this.limits.pages} pages of ${url.pathname}.`, 200);
  }

  send(method: Exclude<Method, 'GET'>, path: string, body?: object): Promise<unknown>;
  send<T>(method: Exclude<Method, 'GET'>, path: string, body: object, shape: z.ZodType<T>): Promise<T>;
  async send(method: Method, path: string, body?: object, shape?: z.ZodType): Promise<unknown> {
    const url = this.urlOf(path);
    const answer = await this.call({ method, url, body }, (response) => this.answerOf(url, response));
    return shape && this.parse(url, answer, shape);
  }

  /** The end of a log of any size, or null if it is gone. */
  log(path: string): Promise<string | null> {
    const call = { method: 'GET', url: this.urlOf(path), isLog: true } as const;
    return this.call(call, (response) => endOfLog(response, this.limits.logBytes)).catch(nullIfAbsent);
  }

  private urlOf(path: string, query: Query = {}): URL {
    const url = new URL(this.options.root + path);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    return url;
  }

  private async read(url: URL): Promise<Answer> {
    const known = this.answers.get(url.href);
    const answer = await this.call({ method: 'GET', url, etag: known?.etag ?? undefined }, async (response) =>
      known && response.status === 304
        ? { ...known, link: response.headers.get('link') ?? known.link }
        : this.answerOf(url, response),
    );
    if (answer.etag) this.answers.set(url.href, answer);
    return answer;
  }

  private async answerOf(url: URL, response: Response): Promise<Answer> {
    const { headers, status } = response;
    const text = await textWithin(response, this.limits.answerBytes);
    if (text === null) {
      const most = `${this.limits.answerBytes / MB} MB`;
      throw new ForgeError(`${this.options.name}'s answer to ${url.pathname} is larger than ${most}.`, status);
    }
    return { text, etag: headers.get('etag'), link: headers.get('link'), total: Number(headers.get('x-total-count')) };
  }

  private parse<T>(url: URL, { text }: Answer, shape: z.ZodType<T>): T {
    const json = jsonIn(text);
    const parsed = shape.safeParse(json);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    const fault = json === undefined ? 'it is not JSON' : `${issue?.path.join('.') || 'its body'}: ${issue?.message}`;
    const { name } = this.options;
    throw new ForgeError(`The answer to ${url.pathname} is not ${name}'s (${fault}). Is ${url.origin} a ${name}?`, 200);
  }

  private async call<T>(call: Call, take: (response: Response) => Promise<T>): Promise<T> {
    const { limitedUntil } = this.rateLimit;
    if (limitedUntil) throw this.limited(429, limitedUntil);
    const token = await this.options.token();
    // Fetch would refuse such a header with an error that quotes it.
    if (!/^[!-~]+$/.test(token)) throw new ForgeError('The token is empty, or has a character that no token has.', 401);
    const seconds = call.isLog ? this.limits.logSeconds : this.limits.seconds;
    const signal = AbortSignal.timeout(seconds * 1000);
    try {
      const response = await this.follow(call, token, signal);
      if (response.status >= 400) throw await this.refusal(call, response, token);
      this.rateLimit.noteAnswer(response.headers);
      return await take(response);
    } catch (error) {
      if (error instanceof ForgeError) throw error;
      const why = signal.aborted ? `no answer within ${seconds} s` : whyUnreachable(error);
      throw new ForgeError(`Cannot reach ${this.options.name} at ${call.url.origin}: ${why}.`, null);
    }
  }

  private async follow({ method, url, body, etag, isLog }: Call, token: string, signal: AbortSignal) {
    const headers = {
      accept: 'application/json',
      'user-agent': 'Sluice',
      ...this.options.headers,
      authorization: `Bearer ${token}`,
      ...(body && { 'content-type': 'application/json' }),
      // Left alone, fetch adds `no-cache` to a conditional request, and some servers then answer in full.
      ...(etag && { 'if-none-match': etag, 'cache-control': 'max-age=0' }),
    };
    let target = url;
    for (let hops = 0; ; hops++) {
      const sent = target.origin === url.origin && { headers, body: body && JSON.stringify(body) };
      const response = await fetch(target, { method, signal, redirect: 'manual', ...sent });
      const { status } = response;
      if (status < 300 || status >= 400 || status === 304) return response;
      await response.body?.cancel();
      target = new URL(response.headers.get('location') ?? '', target);
      const isStorage = isLog && ['https:', url.protocol].includes(target.protocol);
      const keepsMethod = method === 'GET' || status >= 307;
      if (hops === this.limits.redirects || !keepsMethod || (target.origin !== url.origin && !isStorage)) {
        const redirect = `${this.options.name} redirects ${method} ${url.pathname} to ${target.origin}${target.pathname}`;
        throw new ForgeError(`${redirect}. Connect the board to the repository's present address.`, status);
      }
    }
  }

  private async refusal({ method, url }: Call, response: Response, token: string): Promise<ForgeError> {
    const { status, headers } = response;
    const said = complaintIn((await textWithin(response, MB)) ?? '', token);
    const limitedUntil = this.rateLimit.noteRefusal(status, headers, said);
    if (limitedUntil) return this.limited(status, limitedUntil);
    if (status === 401) this.options.onUnauthorized?.();
    const refused = `${this.options.name} answered ${status} to ${method} ${url.pathname}${said && `: ${said}`}.`;
    return new ForgeRefusal(`${refused} ${adviceFor(status, headers, this.options.needs)}`.trim(), status, said);
  }

  private limited(status: number, until: number): ForgeError {
    const time = clockTime(until);
    return new ForgeError(`${this.options.name}'s rate limit is reached. Calls resume at ${time}.`, status, until);
  }
}

function nullIfAbsent(error: unknown): null {
  if (refusedWith(error, 404, 410)) return null;
  throw error;
}
