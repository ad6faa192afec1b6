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

/** What a full or forbidden shelf would not take. It lasts as long as the page. */
const spilled = { localStorage: new Map<string, string>(), sessionStorage: new Map<string, string>() };

/** Empty text takes it away. */
export function store(shelf: Shelf, key: string, text: string): void {
  try {
    if (text) window[shelf].setItem(key, text);
    else window[shelf].removeItem(key);
    spilled[shelf].delete(key);
  } catch {
    spilled[shelf].set(key, text);
  }
  for (const listener of listeners) listener();
}

export function readStored(shelf: Shelf, key: string): string {
  try {
    return spilled[shelf].get(key) ?? window[shelf].getItem(key) ?? '';
  } catch {
    return '';
  }
}

export function clearStored(shelf: Shelf): void {
  try {
    window[shelf].clear();
  } catch {
    // A forbidden shelf holds nothing.
  }
  spilled[shelf].clear();
}

export const useStored = (shelf: Shelf, key: string) =>
  useSyncExternalStore(
    listen,
    () => readStored(shelf, key),
    () => '',
  );
