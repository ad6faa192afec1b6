import { useEffect, useEffectEvent } from 'react';

/** The key belongs to an input method. Safari ends the composition first, and then only the code 229 tells. */
// eslint-disable-next-line @typescript-eslint/no-deprecated
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Hears plain keys that no field, menu or dialog has a use for. */
export function useShortcuts(shortcuts: Record<string, (() => void) | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const act = shortcuts[event.key];
    if (!act || event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey || isComposing(event)) return;
    const owners = 'input, textarea, [role=dialog], [role=menu]';
    if (event.target instanceof Element && event.target.closest(owners)) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
