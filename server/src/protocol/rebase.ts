import { isEqual, omit, pick } from 'es-toolkit';
import type { CardEdit } from './card-input.js';
import { HEADING, type Card } from './card.js';
import { merge, valueAt, type Clash } from './merge.js';
import { SECTION_NAMES } from './sections.js';

/** A review is one person's verdict, so it is never merged with another's. */
export const MERGED_FIELDS = [...HEADING, ...SECTION_NAMES.filter((name) => name !== 'review')];
type Field = (typeof MERGED_FIELDS)[number];

export const fieldsOf = (card: Card): Partial<Record<Field, unknown>> =>
  pick({ ...card, ...card.sections }, MERGED_FIELDS);

export const mergeField = (name: Field, card: Card, edit: CardEdit, base: unknown, winner: 'mine' | 'theirs') =>
  merge({ base: valueAt(base, name), mine: edit[name], theirs: fieldsOf(card)[name] }, winner, [name]);

/** What an edit that began from `base` still has to change in the card as it is now, and where the two clash. */
export function rebase(card: Card, edit: CardEdit, base: unknown): { edit: CardEdit; clashes: Clash[] } {
  const merged = MERGED_FIELDS.filter((name) => name in edit).map((name) => ({
    name,
    ...mergeField(name, card, edit, base, 'mine'),
  }));
  const now = fieldsOf(card);
  const changes = merged.filter(({ name, value }) => !isEqual(value, now[name]));
  // The story in a description that is not being written would undo whatever has happened to the story since.
  const isDescribed = changes.some(({ name }) => name === 'description');
  const rest = omit(edit, isDescribed ? MERGED_FIELDS : [...MERGED_FIELDS, 'describedStory']);
  return {
    edit: { ...rest, ...Object.fromEntries(changes.map(({ name, value }) => [name, value])) },
    clashes: merged.flatMap(({ clashes }) => clashes),
  };
}
