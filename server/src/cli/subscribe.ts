// The package's main module would load all of `graphql` too.
import { CloseCode, createClient } from 'graphql-ws/client';
import WebSocket from 'ws';
import { connection, noAnswer, resultOf, type Reply } from './client.js';
import { Failure } from './output.js';

const PING_MS = 10_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;

type Variables = Record<string, unknown>;

/** A socket that a proxy dropped, or that died while the laptop slept, never reports that it closed. */
class WatchedSocket extends WebSocket {
  constructor(url: string, protocol: string) {
    super(url, protocol, { handshakeTimeout: PING_MS });
    let answered = true;
    const timer = setInterval(() => {
      if (!answered) this.terminate();
      else if (this.readyState === WebSocket.OPEN) this.ping();
      answered = false;
    }, PING_MS).unref();
    this.on('pong', () => (answered = true)).once('close', () => clearInterval(timer));
  }
}

/**
 * The results of a subscription whose one field is aliased as `result`, until the server ends it or `signal` does. A
 * refusal or a lost connection is thrown as a `Failure`.
 */
async function* subscribe<Result>(operation: string, variables: Variables = {}, signal?: AbortSignal) {
  const { url, token } = connection();
  const client = createClient({
    url: new URL('/graphql', url).href.replace(/^http/, 'ws'),
    webSocketImpl: WatchedSocket,
    connectionParams: { authorization: `Bearer ${token.trim()}` },
    retryAttempts: 0,
  });
  const replies = client.iterate({ query: operation, variables });
  const end = () => void replies.return?.();
  signal?.addEventListener('abort', end);
  try {
    for await (const reply of replies) yield resultOf(reply as Reply) as Result;
  } catch (cause) {
    throw failureOf(cause, url);
  } finally {
    signal?.removeEventListener('abort', end);
  }
}

/** The library throws the server's errors as a list, and the socket's events as they are. */
function failureOf(cause: unknown, url: string): Failure {
  if (cause instanceof Failure) return cause;
  if (Array.isArray(cause)) return new Failure('invalid', cause.map(({ message }: Error) => message).join(' '));
  const { code, message } = cause as { code?: unknown; message?: string };
  if (code === CloseCode.Forbidden) return new Failure('unauthenticated', `Sluice at ${url} does not know this token.`);
  return noAnswer(url, message || 'the connection was lost');
}

interface Watcher<Result> {
  onResult: (result: Result) => void;
  /** Results are being missed, until the next one. */
  onLost: (failure: Failure) => void;
}

/** Subscribes, and again whenever that ends, until `signal` does. Each try finds the server and its token afresh. */
export async function watch<Result>(
  operation: string,
  variables: Variables,
  { onResult, onLost }: Watcher<Result>,
  signal: AbortSignal,
): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    let failure = new Failure('unavailable', 'Sluice has ended the connection.');
    try {
      for await (const result of subscribe<Result>(operation, variables, signal)) {
        failures = 0;
        onResult(result);
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failure = error;
    }
    if (signal.aborted as boolean) return;
    onLost(failure);
    await new Promise((resume) => setTimeout(resume, Math.min(FIRST_RETRY_MS * 2 ** failures, LAST_RETRY_MS)));
  }
}
