import { isEqual, isPlainObject, uniq } from 'es-toolkit';
import type { Path } from './documents/problem.js';

/** A value that two people changed, each in their own way. Undefined is a key that is not there. */
export interface Clash {
  path: Path;
  mine: unknown;
  theirs: unknown;
}

interface Versions {
  /** What both began with. */
  base: unknown;
  mine: unknown;
  theirs: unknown;
}

export const valueAt = (mapping: unknown, key: string): unknown =>
  isPlainObject(mapping) && Object.hasOwn(mapping, key) ? mapping[key] : undefined;

/** Both people's changes. Mappings merge key by key. A text or a list is one value, and at a clash `winner`'s is kept. */
export function merge(versions: Versions, winner: 'mine' | 'theirs', path: Path): { value: unknown; clashes: Clash[] } {
  const { base, mine, theirs } = versions;
  if (isEqual(mine, base) || isEqual(mine, theirs)) return { value: theirs, clashes: [] };
  if (isEqual(theirs, base)) return { value: mine, clashes: [] };
  if (!isPlainObject(mine) || !isPlainObject(theirs)) {
    return { value: versions[winner], clashes: [{ path, mine, theirs }] };
  }

  const parts = uniq([...Object.keys(theirs), ...Object.keys(mine)]).map((key) => {
    const inner = { base: valueAt(base, key), mine: valueAt(mine, key), theirs: valueAt(theirs, key) };
    return { key, ...merge(inner, winner, [...path, key]) };
  });
  return {
    value: Object.fromEntries(parts.flatMap(({ key, value }) => (value === undefined ? [] : [[key, value]]))),
    clashes: parts.flatMap(({ clashes }) => clashes),
  };
}
