import { isEqual, mapValues, omit, omitBy, pick } from 'es-toolkit';
import type { CardEdit } from './card-input.js';
import { HEADING, type Card } from './card.js';
import { merge, valueAt, type Clash } from './merge.js';
import { customSectionsOf, SECTION_NAMES } from './sections.js';

/** A review is one person's verdict, so it is never merged with another's. Custom sections are merged like the rest. */
const MERGED_FIELDS = [...HEADING, ...SECTION_NAMES.filter((name) => name !== 'review')];

type Fields = Record<string, unknown>;

export const fieldsOf = (card: Card): Fields => ({
  ...pick({ ...card, ...card.sections }, MERGED_FIELDS),
  ...customSectionsOf(card.sections),
});

export const fieldsIn = (edit: CardEdit): Fields => ({ ...pick(edit, MERGED_FIELDS), ...edit.custom });

export const mergeField = (name: string, card: Card, edit: CardEdit, base: unknown, winner: 'mine' | 'theirs') =>
  merge({ base: valueAt(base, name), mine: fieldsIn(edit)[name], theirs: fieldsOf(card)[name] }, winner, [name]);

/** What an edit that began from `base` still has to change in the card as it is now, and where the two clash. */
export function rebase(card: Card, edit: CardEdit, base: unknown): { edit: CardEdit; clashes: Clash[] } {
  const merged = mapValues(fieldsIn(edit), (_, name) => mergeField(name, card, edit, base, 'mine'));
  const now = fieldsOf(card);
  const values = mapValues(merged, ({ value }) => value);
  const changes = omitBy(values, (value, name) => isEqual(value, now[name]));
  // The story in a description that is not being written would undo whatever has happened to the story since.
  const rest = omit(edit, 'description' in changes ? MERGED_FIELDS : [...MERGED_FIELDS, 'describedStory']);
  return {
    edit: { ...rest, ...(pick(changes, MERGED_FIELDS) as CardEdit), custom: omit(changes, MERGED_FIELDS) },
    clashes: Object.values(merged).flatMap(({ clashes }) => clashes),
  };
}
