import type { ComponentProps } from 'react';

export interface Place {
  board: string;
  card?: string;
}

const addressOf = ({ board, card }: Place) => `/?${new URLSearchParams({ board, ...(card && { card }) }).toString()}`;

/** Next hears the History API, and its own router would fetch the page again for each change of the query. */
export function goTo(place: Place): void {
  const address = addressOf(place);
  if (address !== `/${location.search}`) history.pushState(null, '', address);
}

export function PlaceLink({ to, ...props }: { to: Place } & ComponentProps<'a'>) {
  return (
    <a
      href={addressOf(to)}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        goTo(to);
      }}
      {...props}
    />
  );
}
