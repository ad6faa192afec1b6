import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();

/** The `storage` event tells only of other tabs' changes. */
function listen(listener: () => void) {
  listeners.add(listener);
  addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    removeEventListener('storage', listener);
  };
}

type Shelf = 'localStorage' | 'sessionStorage';

/** Empty text takes it away. */
export function store(shelf: Shelf, key: string, text: string): void {
  if (text) window[shelf].setItem(key, text);
  else window[shelf].removeItem(key);
  for (const listener of listeners) listener();
}

export const useStored = (shelf: Shelf, key: string) =>
  useSyncExternalStore(
    listen,
    () => window[shelf].getItem(key) ?? '',
    () => '',
  );
