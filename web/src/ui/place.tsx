import { useMemo, useSyncExternalStore, type ComponentProps } from 'react';

/** What is on the screen, as the address's query holds it. A screen may add parameters of its own, such as filters. */
export interface Place {
  /** The board, unless this names another screen. */
  view?: string;
  board?: string;
  card?: string;
  [parameter: string]: string | undefined;
}

const listeners = new Set<() => void>();

function listen(listener: () => void) {
  listeners.add(listener);
  addEventListener('popstate', listener);
  return () => {
    listeners.delete(listener);
    removeEventListener('popstate', listener);
  };
}

export function placeOf(search: string): Place {
  const { board, card, ...rest } = Object.fromEntries(new URLSearchParams(search));
  return { board: board?.toUpperCase(), ...rest, card: card?.toUpperCase() };
}

/** A card's id begins with its board's key. */
export const boardOf = (cardId: string) => cardId.replace(/-.*/, '');

function addressOf(place: Place): string {
  const query = new URLSearchParams(Object.entries(place).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return query.size > 0 ? `/?${query.toString()}` : '/';
}

export function usePlace(): Place {
  const search = useSyncExternalStore(
    listen,
    () => location.search,
    () => '',
  );
  return useMemo(() => placeOf(search), [search]);
}

/** Next's own router would fetch the page again for each change of the query. `replace` adds no step to go back to. */
export function goTo(place: Place, how: 'push' | 'replace' = 'push'): void {
  const address = addressOf(place);
  if (address === `/${location.search}`) return;
  history[`${how}State`](null, '', address);
  for (const listener of listeners) listener();
}

/** Changes some parameters, and keeps the rest. */
export const adjustPlace = (changes: Place, how?: 'push' | 'replace') =>
  goTo({ ...placeOf(location.search), ...changes }, how);

export function PlaceLink({ to, onClick, ...props }: { to: Place } & ComponentProps<'a'>) {
  return (
    <a
      href={addressOf(to)}
      onClick={(event) => {
        onClick?.(event);
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        goTo(to);
      }}
      {...props}
    />
  );
}
