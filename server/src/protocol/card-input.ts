import { isPlainObject, memoize, omit, omitBy, pick } from 'es-toolkit';
import { PRIORITIES, type Heading } from './card.js';
import type { Document } from './documents/problem.js';
import { draftOf, Schema, TEXT } from './documents/schema.js';
import { normalizeText, parseYaml } from './documents/yaml.js';
import { Refusal } from './refusal.js';
import { SECTION_SCHEMAS, type Draft, type Sections } from './sections.js';
import type { Workflow } from './workflow.js';

export const MAX_NOTE_LENGTH = 20_000;

export const HEADING_SCHEMAS = {
  title: { ...TEXT, maxLength: 500 },
  description: { type: 'string' },
  priority: { enum: PRIORITIES },
  labels: { type: 'array', maxItems: 50, items: { ...TEXT, maxLength: 100 } },
  repository: { ...TEXT, maxLength: 100 },
};

export const BIRTH_FIELDS = {
  ...HEADING_SCHEMAS,
  story: draftOf(SECTION_SCHEMAS.story),
  plan: draftOf(SECTION_SCHEMAS.plan),
};

type Request = Partial<Heading> & { repository?: string };

export type NewCard = Pick<Heading, 'title'> & Request & Pick<Sections, 'story' | 'plan'> & { repositories?: string[] };
export type CardEdit = Request &
  Sections & { comment?: string; describedStory?: Draft; custom?: Record<string, unknown> };

export const REPOSITORIES = { type: 'array', minItems: 1, maxItems: 30, items: HEADING_SCHEMAS.repository };

const newCardSchema = new Schema<NewCard>({
  type: 'object',
  required: ['title'],
  additionalProperties: false,
  properties: { ...BIRTH_FIELDS, repositories: REPOSITORIES },
});

export const EDITED_FIELDS = {
  ...BIRTH_FIELDS,
  report: draftOf(SECTION_SCHEMAS.report),
  review: SECTION_SCHEMAS.review,
  summary: SECTION_SCHEMAS.summary,
  comment: { ...TEXT, maxLength: MAX_NOTE_LENGTH },
};

/** A custom section may be saved unfinished too, so any value will do for it here. */
const editSchemaWith = memoize(
  (custom: string[]) =>
    new Schema<CardEdit & Record<string, unknown>>({
      type: 'object',
      additionalProperties: false,
      properties: { ...EDITED_FIELDS, ...Object.fromEntries(custom.map((name) => [name, {}])) },
    }),
  { getCacheKey: (custom) => custom.join() },
);

const storyBlockSchema = new Schema<{ story: Draft }>({
  type: 'object',
  required: ['story'],
  properties: { story: BIRTH_FIELDS.story },
});

/** What a caller sends: YAML, fields, or YAML with fields laid over it. */
export interface CardSource {
  yaml?: string | null;
  /** What to call the YAML in an error. */
  fileName?: string | null;
  fields?: unknown;
}

export function readNewCard(source: CardSource): NewCard | Refusal {
  const input = read(newCardSchema, source);
  if (input instanceof Refusal) return input;
  const { describedStory, ...card } = input;
  return { ...(describedStory && { story: describedStory }), ...card };
}

export function readCardEdit(source: CardSource, workflow?: Workflow): CardEdit | Refusal {
  const names = [...(workflow?.sections.keys() ?? [])];
  const edit = read(editSchemaWith(names), source);
  if (edit instanceof Refusal || !names.some((name) => name in edit)) return edit;
  return { ...omit(edit, names), custom: pick(edit, names) };
}

function read<T extends CardEdit>(
  schema: Schema<T>,
  source: CardSource,
): (T & Pick<CardEdit, 'describedStory'>) | Refusal {
  const document = toDocument(source);
  if (document instanceof Refusal) return document;

  const input = schema.read(document);
  if (input instanceof Refusal) return namesLane(document.value) ? refuseLane(input) : input;
  if (input.description === undefined) return input;

  const description = normalizeText(input.description);
  const describedStory = input.story ? undefined : storyIn(description);
  return describedStory instanceof Refusal ? describedStory : { ...input, description, describedStory };
}

function toDocument({ yaml, fileName, fields }: CardSource): Document | Refusal {
  const document = typeof yaml === 'string' ? parseYaml(yaml, fileName ?? 'card.yaml') : { value: null };
  if (document instanceof Refusal) return document;
  const [written, given] = [document.value ?? {}, fields ?? {}];
  if (!isPlainObject(written)) return document;
  if (!isPlainObject(given)) return { value: given };
  // A key with nothing after it is the same as no key.
  return { ...document, value: omitBy({ ...written, ...given }, (value) => value === null || value === undefined) };
}

const namesLane = (value: unknown) =>
  isPlainObject(value) && ['lane', 'columnId', 'targetColumnId', 'status'].some((key) => key in value);

const refuseLane = ({ code, message }: Refusal) =>
  new Refusal(code, `A card is born in the first lane, and changes lane only by a move.\n${message}`, 'transition');

/** Routa keeps the story in the description's first fenced `yaml` block. Any other YAML there is just text. */
export function storyIn(description: string): Draft | Refusal | undefined {
  const lines = description.split('\n');
  const open = lines.findIndex((line) => /^ {0,3}```+ ?ya?ml$/i.test(line.trimEnd()));
  if (open < 0) return undefined;
  const close = lines.findIndex((line, index) => index > open && /^ {0,3}```+$/.test(line.trimEnd()));
  const block = lines.slice(open + 1, close < 0 ? undefined : close);
  if (!block.some((line) => /^story: *(#.*)?$/.test(line.trimEnd()))) return undefined;

  const parsed = storyBlockSchema.read(parseYaml(block.join('\n'), 'description', { linesBefore: open + 1 }));
  return parsed instanceof Refusal ? parsed : parsed.story;
}
