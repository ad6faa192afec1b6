import { useEffect, useState, type FocusEvent } from 'react';

export type FocusedCard = ReturnType<typeof useFocusedCard>;

function focusTile(cardId: string) {
  const tile = document.getElementById(cardId);
  tile?.focus({ preventScroll: true });
  if (tile?.matches(':focus-visible')) tile.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/**
 * The card that keys act on. It is held by its id, because its tile may not be in the page yet, and is made anew when
 * the card changes lane.
 */
export function useFocusedCard() {
  const [focus, setFocus] = useState<{ id: string; isAsked?: boolean }>();

  useEffect(() => {
    if (focus?.isAsked) focusTile(focus.id);
  }, [focus]);

  // After any render, the tile that had the focus may be gone.
  useEffect(() => {
    if (focus && document.activeElement === document.body) focusTile(focus.id);
  });

  return {
    id: focus?.id,
    set: (id: string | undefined) => setFocus(id ? { id, isAsked: true } : undefined),
    /** For the element that holds the tiles. */
    listeners: {
      onFocus: ({ target }: FocusEvent) => {
        if (target.matches('[data-tile]')) setFocus((last) => (last?.id === target.id ? last : { id: target.id }));
      },
      // The palette and the pickers act on this card, so it stays the one while they are open.
      onBlur: ({ target, relatedTarget }: FocusEvent) => {
        const isAway = !relatedTarget?.closest('[role=dialog], [data-tile]');
        if (isAway && target.isConnected && document.hasFocus()) setFocus(undefined);
      },
    },
  };
}
