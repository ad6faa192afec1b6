/** The key belongs to an input method. Safari ends the composition first, and then only the code 229 tells. */
// eslint-disable-next-line @typescript-eslint/no-deprecated
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

const KEY_USERS = 'input, textarea, select, [contenteditable], [role=dialog], [role=menu], [role=listbox]';

/** A plain key that no field, menu or dialog has a use for. */
export function isFree(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey || isComposing(event)) return false;
  return !(event.target instanceof Element && event.target.closest(KEY_USERS));
}
