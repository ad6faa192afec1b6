import { createClient, MessageType, stringifyMessage } from 'graphql-ws';
import { withCookie } from './cookie-path';
import { afterBackOff, onReturn } from './back-off';
import { textOf, type Operation } from './graphql';
import { noteAccessChanged, noteSignedOut } from './session';

/** The code with which the server closes a socket that has no session. */
const UNKNOWN_CALLER = 4403;
const PING_MS = 10_000;
/** Someone who has just come back is looking at the page, so a doubtful socket gets less time. */
const PROBE_MS = 2000;
const ACCESS_CHANGED = 4205;

let unanswered: ReturnType<typeof setTimeout> | undefined;
let wire: WebSocket | undefined;

/** A socket that a proxy dropped, or that died while the laptop slept, never reports that it closed. */
function expectAnswer(within: number) {
  clearTimeout(unanswered);
  unanswered = setTimeout(() => socket.terminate(), within);
}

const socket = createClient({
  url: () => location.origin.replace(/^http/, 'ws') + withCookie('/graphql'),
  // `watch` retries instead, because the library gives up on some close codes and on a subscription that ends.
  retryAttempts: 0,
  keepAlive: PING_MS,
  on: {
    connecting: () => expectAnswer(PING_MS),
    connected(connected) {
      clearTimeout(unanswered);
      wire = connected as WebSocket;
    },
    ping(received) {
      if (!received) expectAnswer(PING_MS);
    },
    pong: () => clearTimeout(unanswered),
    closed(event) {
      clearTimeout(unanswered);
      if (event instanceof CloseEvent && event.code === ACCESS_CHANGED) noteAccessChanged();
    },
  },
});

function probe() {
  if (wire?.readyState !== WebSocket.OPEN) return;
  wire.send(stringifyMessage({ type: MessageType.Ping }));
  expectAnswer(PROBE_MS);
}

// The page is also rendered at build time, with no window.
if (typeof window !== 'undefined') onReturn(probe);

interface Watcher<Data> {
  onData: (data: Data) => void;
  /** Messages are being missed, until the server's next greeting. */
  onLost?: (cause: unknown) => void;
}

/**
 * Subscribes, and again whenever the subscription ends, until the returned function is called. `variables` may be a
 * function, which is asked each time.
 */
export function watch<Data, Variables extends Record<string, unknown>>(
  document: Operation<Data, Variables>,
  variables: NoInfer<Variables> | (() => NoInfer<Variables>),
  { onData, onLost }: Watcher<Data>,
): () => void {
  let failures = 0;
  let stop: () => void;

  function begin() {
    let over = false;
    const unsubscribe = socket.subscribe<Data>(
      { query: textOf(document), variables: typeof variables === 'function' ? variables() : variables },
      {
        next({ data, errors }) {
          if (errors || !data) {
            lose(errors);
            return;
          }
          failures = 0;
          onData(data);
        },
        error: lose,
        complete: lose,
      },
    );
    stop = () => {
      over = true;
      unsubscribe();
    };

    function lose(errors?: unknown) {
      if (over) return;
      stop();
      if (meansSignedOut(errors)) noteSignedOut();
      stop = afterBackOff(failures++, begin);
      onLost?.(errors);
    }
  }

  begin();
  return () => stop();
}

function meansSignedOut(cause: unknown): boolean {
  if (cause instanceof CloseEvent) return cause.code === UNKNOWN_CALLER;
  return Array.isArray(cause) && cause.some(isUnauthenticated);
}

const isUnauthenticated = (error: { extensions?: { code?: unknown } }) => error.extensions?.code === 'unauthenticated';
