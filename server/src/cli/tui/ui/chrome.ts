import type { Area } from './area.js';
import { fit, span, spread, widthOfLine, type Line } from './line.js';
import type { Binding, Screen } from './view.js';

const KEYS_WIDTH = 13;
const COLUMN_WIDTH = 35;
const SHORT_NAMES: Partial<Record<string, string>> = {
  escape: 'esc',
  pagedown: 'pgdn',
  pageup: 'pgup',
  down: '↓',
  up: '↑',
  left: '←',
  right: '→',
};

const nameOf = (key: string) => SHORT_NAMES[key] ?? key;

export function drawHeader(area: Area, screens: Screen[], current: Screen | undefined, standing: Line): void {
  const tabs = screens.flatMap((screen, index) => [
    span(screen === current ? 'chosen' : 'plain', ` ${index + 1} ${screen.name} `),
    span('accent', screen.waiting ? `(${screen.waiting}) ` : ''),
    ' ',
  ]);
  area.write([spread(tabs, [...standing, ' '], area.width)]);
}

/** As many as fit. The last is the way out or the way to the rest, so it always does. */
export function hintsOf(bindings: Binding[], width: number): Line {
  const hints = bindings
    .filter(({ isQuiet }) => !isQuiet)
    .map(({ keys: [key = ''], label }) => [span('focus', nameOf(key)), span('muted', ` ${label}  `)]);
  while (hints.length > 1 && widthOfLine(hints.flat()) > width + 2) hints.splice(-2, 1);
  return hints.flat().map((part, index, all) => (index < all.length - 1 ? part : span('muted', part.text.trimEnd())));
}

/** In two columns, where there is room. */
export function keyList(bindings: Binding[], width: number): Line[] {
  const columns = width >= COLUMN_WIDTH * 2 ? 2 : 1;
  const cells = bindings.map(({ keys, label }) =>
    fit([...fit([span('focus', keys.map(nameOf).join(' '))], KEYS_WIDTH), label], Math.floor(width / columns)),
  );
  const rows = Math.ceil(cells.length / columns);
  return cells.slice(0, rows).map((cell, row) => [...cell, ...(cells[row + rows] ?? [])]);
}
