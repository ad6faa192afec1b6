import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();

function listen(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Text that a person has not sent yet. It outlives its field, a reload and a new sign-in, for as long as the tab does. */
export function useDraft(name: string): [string, (text: string) => void] {
  const key = `draft:${name}`;
  function keep(text: string) {
    if (text) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
    for (const listener of listeners) listener();
  }
  return [useSyncExternalStore(listen, () => sessionStorage.getItem(key) ?? ''), keep];
}
