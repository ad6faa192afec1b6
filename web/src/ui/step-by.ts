/** Walks the focus through a list whose rows each have one link marked `data-row`. */
export function stepBy(rows: number) {
  const links = [...document.querySelectorAll<HTMLElement>('[data-row]')];
  const focused = links.findIndex((link) => link.closest('li')?.contains(document.activeElement));
  // A row that is open has given the focus to its panel.
  const at = focused >= 0 ? focused : links.findIndex((link) => link.ariaCurrent);
  links[Math.max(at + rows, 0)]?.focus();
}
