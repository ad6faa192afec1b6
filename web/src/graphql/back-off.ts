const FIRST_MS = 250;
const LONGEST_MS = 8000;

/** How long to wait after this many failures in a row. The jitter keeps a team's browsers from returning at once. */
export const backOff = (failures: number) => Math.min(FIRST_MS * 2 ** failures, LONGEST_MS) * (1 + Math.random() / 2);

/** Calls back when the network returns, or the person does, until the returned function is called. */
export function onReturn(call: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const ifShown = () => (document.hidden ? undefined : call());
  addEventListener('online', call, { signal });
  document.addEventListener('visibilitychange', ifShown, { signal });
  return () => listening.abort();
}

/** Tries again after the back-off, or sooner on a return. The returned function calls it off. */
export function afterBackOff(failures: number, retry: () => void): () => void {
  const timer = setTimeout(now, backOff(failures));
  const stopListening = onReturn(now);
  function callOff() {
    clearTimeout(timer);
    stopListening();
  }
  function now() {
    callOff();
    retry();
  }
  return callOff;
}
