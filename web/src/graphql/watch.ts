import { CloseCode, createClient } from 'graphql-ws';
import { backOff } from './back-off';
import { textOf, type Operation } from './graphql';
import { noteSignedOut } from './session';

const PING_MS = 10_000;

let unanswered: ReturnType<typeof setTimeout> | undefined;

const socket = createClient({
  url: () => `${location.origin.replace(/^http/, 'ws')}/graphql`,
  // `watch` retries instead, because the library gives up on some close codes and on a subscription that ends.
  retryAttempts: 0,
  connectionAckWaitTimeout: PING_MS,
  keepAlive: PING_MS,
  on: {
    // A socket that died while the laptop slept never reports that it closed.
    ping(received) {
      if (!received) unanswered = setTimeout(() => socket.terminate(), PING_MS);
    },
    pong: () => clearTimeout(unanswered),
    closed: () => clearTimeout(unanswered),
  },
});

interface Watcher<Data> {
  onData: (data: Data) => void;
  /** Messages are being missed, until the server's next greeting. */
  onLost: () => void;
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
      const timer = setTimeout(begin, backOff(failures++));
      stop = () => clearTimeout(timer);
      onLost();
    }
  }

  begin();
  return () => stop();
}

function meansSignedOut(cause: unknown): boolean {
  if (cause instanceof CloseEvent) return cause.code === Number(CloseCode.Forbidden);
  return Array.isArray(cause) && cause.some(isUnauthenticated);
}

const isUnauthenticated = (error: { extensions?: { code?: unknown } }) => error.extensions?.code === 'unauthenticated';
