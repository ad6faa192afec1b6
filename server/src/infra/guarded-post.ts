import { lookup } from 'node:dns';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { messageOf } from '../protocol/text.js';
import { addressIn, objectionToAddress } from '../protocol/webhooks/address.js';
import type { Reply } from '../protocol/webhooks/attempt.js';
import { retryAfterIn } from './retry-after.js';

const ANSWER_BYTES = 4096;

interface Post {
  headers: Record<string, string>;
  body: string;
  allowPrivate: boolean;
  /** For all of it, from looking up the name to the answer. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** The socket connects to the very addresses that were judged, so a name cannot lead elsewhere a moment later. */
const lookUpPublic: LookupFunction = (hostname, options, done) =>
  lookup(hostname, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === 'string' ? [found] : found.map(({ address }) => address);
    const objection = addresses.map(objectionToAddress).find(Boolean);
    done(objection ? new Error(objection) : error, found, family);
  });

/** Posts to a URL that a user chose: on a new connection, through no proxy, and following no redirect. */
export async function guardedPost(url: URL, { headers, body, allowPrivate, timeoutMs, signal }: Post): Promise<Reply> {
  // An address is never looked up.
  const address = allowPrivate ? undefined : addressIn(url);
  const objection = address && objectionToAddress(address);
  if (objection) return { error: objection };

  let request: http.ClientRequest | undefined;
  const timer = setTimeout(() => request?.destroy(new Error(`No answer in ${timeoutMs / 1000} seconds.`)), timeoutMs);
  try {
    const options = { method: 'POST', headers, agent: false, signal, lookup: allowPrivate ? undefined : lookUpPublic };
    request = (url.protocol === 'https:' ? https : http).request(url, options);
    const response = await responseTo(request.end(body));
    const { statusCode: status = 0, headers: answered } = response;
    return { status, retryAfterMs: retryAfterIn(answered['retry-after'], Date.now()), body: await startOf(response) };
  } catch (error) {
    // A name with several addresses fails with one error for each, and no message of its own.
    return { error: messageOf(error instanceof AggregateError ? error.errors[0] : error) };
  } finally {
    clearTimeout(timer);
    request?.destroy();
  }
}

const responseTo = (request: http.ClientRequest) =>
  new Promise<IncomingMessage>((resolve, reject) => {
    // An offer to switch protocols closes the request with neither a response nor an error.
    request.on('close', () => reject(new Error('The connection closed with no answer.')));
    request.on('response', resolve).on('error', reject);
  });

/** The status has been given by now, and stands even if the rest breaks off or never ends. */
async function startOf(response: IncomingMessage): Promise<string> {
  let start = Buffer.alloc(0);
  response.on('data', (chunk: Buffer) => {
    start = Buffer.concat([start, chunk]).subarray(0, ANSWER_BYTES);
    if (start.length === ANSWER_BYTES) response.destroy();
  });
  await Promise.allSettled([once(response, 'close')]);
  return start.toString();
}
