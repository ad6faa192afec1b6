import { useSyncExternalStore } from 'react';

let signedOut = false;
const listeners = new Set<() => void>();

/** There is no way back: signing in follows a link, which loads the page anew. */
export function noteSignedOut(): void {
  signedOut = true;
  for (const listener of listeners) listener();
}

function listen(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const read = () => signedOut;

export const useSignedOut = () => useSyncExternalStore(listen, read, read);
