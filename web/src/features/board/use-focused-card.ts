import { useEffect, useState } from 'react';

export type FocusedCard = ReturnType<typeof useFocusedCard>;

function focusTile(cardId: string) {
  const tile = document.getElementById(cardId);
  tile?.focus({ preventScroll: true });
  function reveal() {
    if (tile?.matches(':focus-visible')) tile.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
  reveal();
  // The scroll brings rows whose heights were only guessed, and measuring them moves the tile.
  requestAnimationFrame(() => requestAnimationFrame(reveal));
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

  useEffect(() => {
    // The palette and the pickers act on this card, so it stays the one while a dialog is open.
    function onFocus({ target }: FocusEvent) {
      if (!(target instanceof Element) || target.closest('[role=dialog], [data-radix-focus-guard]')) return;
      const id = target.matches('[data-tile]') ? target.id : undefined;
      setFocus((last) => (last?.id === id ? last : id === undefined ? undefined : { id }));
    }
    // A press on nothing takes the focus away, and gives it to no element.
    function onPress({ target }: PointerEvent) {
      const isOnNothing = target instanceof Element && !target.closest('[role=dialog], [data-tile]');
      if (isOnNothing) setFocus(undefined);
    }
    addEventListener('focusin', onFocus);
    addEventListener('pointerdown', onPress);
    return () => {
      removeEventListener('focusin', onFocus);
      removeEventListener('pointerdown', onPress);
    };
  }, []);

  return { id: focus?.id, set: (id: string | undefined) => setFocus(id ? { id, isAsked: true } : undefined) };
}
