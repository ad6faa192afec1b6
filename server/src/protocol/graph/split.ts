import { isPlainObject, omitBy, isNil } from 'es-toolkit';
import { asId } from '../actor.js';
import { BIRTH_FIELDS, type CardSource, type NewCard } from '../card-input.js';
import { MAX_DOCUMENT_BYTES, TOO_LARGE } from '../documents/limits.js';
import type { Problem } from '../documents/problem.js';
import { Schema, TEXT } from '../documents/schema.js';
import { normalizeText, parseYaml } from '../documents/yaml.js';
import { invalid, Refusal } from '../refusal.js';

export const MAX_SUB_CARDS = 30;
export const MAX_DEPENDENCIES = 50;

/** A card that is yet to be made. */
export interface Part extends NewCard {
  /** What the other parts call it. */
  key: string;
  /** Keys of other parts, and ids of cards. */
  depends_on: string[];
  /** Sub-cards of the goal whose place it takes. */
  replaces: string[];
}

/** Sub-cards for a goal. In a new plan, those that it neither replaces nor drops go on. */
export interface Split {
  cards: Part[];
  drop: string[];
  /** They are one change that spans repositories. */
  together?: true;
}

interface SplitFile {
  cards?: (NewCard & Partial<Part>)[];
  drop?: string[];
  together?: boolean;
}

const NAME = { ...TEXT, maxLength: 40 };
const NAMES = { type: 'array', maxItems: MAX_DEPENDENCIES, items: NAME };

const splitSchema = new Schema<SplitFile>({
  type: 'object',
  additionalProperties: false,
  properties: {
    cards: {
      type: 'array',
      maxItems: MAX_SUB_CARDS,
      items: {
        type: 'object',
        required: ['title'],
        additionalProperties: false,
        properties: { key: NAME, ...BIRTH_FIELDS, depends_on: NAMES, replaces: NAMES },
      },
    },
    drop: NAMES,
    together: { type: 'boolean' },
  },
});

const LOOKS_LIKE_ID = /^[a-z][a-z0-9]*-\d+$/i;

const asKey = (typed: string) => typed.trim().toLowerCase();

export const retiredBy = ({ cards, drop }: Split) => [
  ...new Set([...cards.flatMap(({ replaces }) => replaces), ...drop]),
];

/** The cards that the parts depend on, and that exist already. */
export function outsideOf({ cards }: Split): string[] {
  const keys = cards.map(({ key }) => key);
  return [...new Set(cards.flatMap(({ depends_on }) => depends_on))].filter((name) => !keys.includes(name));
}

/** Keys come out in small letters and ids in capitals, so that neither can be taken for the other. */
export function readSplit({ yaml, fileName, fields }: CardSource): Split | Refusal {
  const document = typeof yaml === 'string' ? parseYaml(yaml, fileName ?? 'split.yaml') : { value: fields };
  if (document instanceof Refusal) return document;
  const file = splitSchema.read({ ...document, value: withoutBlanks(document.value) }, checkKeys);
  if (file instanceof Refusal) return file;
  if (Buffer.byteLength(JSON.stringify(file)) > MAX_DOCUMENT_BYTES) return invalid(`The split ${TOO_LARGE}.`);

  const keys = keysOf(file);
  const asName = (typed: string) => (keys.includes(asKey(typed)) ? asKey(typed) : asId(typed));
  const cards = (file.cards ?? []).map(
    ({ key, title, description, depends_on = [], replaces = [], ...rest }, place) => ({
      key: keyOf(key, place),
      title: title.trim(),
      ...(description !== undefined && { description: normalizeText(description) }),
      ...rest,
      depends_on: [...new Set(depends_on.map(asName))],
      replaces: [...new Set(replaces.map(asId))],
    }),
  );
  return { cards, drop: (file.drop ?? []).map(asId), ...(file.together && { together: true }) };
}

/** A key with nothing after it is the same as no key. */
function withoutBlanks(value: unknown): unknown {
  const filled = (one: unknown) => (isPlainObject(one) ? omitBy(one, isNil) : one);
  if (!isPlainObject(value) || !Array.isArray(value.cards)) return filled(value);
  return filled({ ...value, cards: value.cards.map(filled) });
}

const keyOf = (key: string | undefined, place: number) => asKey(key ?? `card${place + 1}`);
const keysOf = ({ cards = [] }: SplitFile) => cards.map(({ key }, place) => keyOf(key, place));

function checkKeys(file: SplitFile): Problem[] {
  const keys = keysOf(file);
  const known = `is neither a card's id nor one of the keys: ${keys.join(', ')}`;
  return keys.flatMap((key, place) => [
    ...(keys.indexOf(key) < place ? [{ path: ['cards', place, 'key'], message: 'is the key of another card' }] : []),
    ...(file.cards?.[place]?.depends_on ?? []).flatMap((name, index) =>
      keys.includes(asKey(name)) || LOOKS_LIKE_ID.test(name.trim())
        ? []
        : [{ path: ['cards', place, 'depends_on', index], message: known }],
    ),
  ]);
}
