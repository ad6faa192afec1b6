import type { FromSchema } from 'json-schema-to-ts';
import { ARTIFACT_KINDS } from '../artifact.js';
import { Schema, SLUG, TEXT } from '../documents/schema.js';
import { GATE_NAMES } from '../gates/gate.js';
import { SPECIALIST, type Specialist } from '../specialist.js';

const NAME = { ...TEXT, maxLength: 100 } as const;
const PROSE = { ...TEXT, maxLength: 2000 } as const;
const GATES = { type: 'array', maxItems: 60, items: { ...NAME, examples: GATE_NAMES } } as const;

const LANE = {
  type: 'object',
  required: ['id'],
  additionalProperties: false,
  properties: {
    id: { ...SLUG, description: 'What moves, the CLI and agents call the lane.' },
    name: { ...NAME, description: 'What the board calls it.' },
    entry: { ...GATES, description: 'The gates of a forward move into it: built-in ones, or custom sections.' },
    exit: { ...GATES, description: 'The gates of a forward move out of it: built-in ones, or custom sections.' },
    moves: {
      type: 'array',
      maxItems: 30,
      items: NAME,
      description:
        'The ids of the lanes that a card may go to. By default: the next, every earlier and every holding lane.',
    },
    specialist: {
      ...SLUG,
      type: ['string', 'array'],
      items: SLUG,
      minItems: 1,
      maxItems: 5,
      uniqueItems: true,
      description: 'Who works on a card here, or several who do so in turn. Without one, a person or a claim does.',
    },
    skip_when_met: { type: 'boolean', description: 'Move on without a run if the gates are already met.' },
    person_reviews: { type: 'boolean', description: 'A person reviews the code here, and a message sends it back.' },
    wip_limit: { type: 'integer', minimum: 1, maximum: 1_000_000, description: 'The most cards that it lets in.' },
    needs_approval: { type: 'boolean', description: 'A person must approve the commit of every card that enters.' },
    artifacts: {
      type: 'array',
      items: { enum: ARTIFACT_KINDS },
      description: 'The kinds that its artifacts gate asks for.',
    },
    holding: { type: 'boolean', description: 'It lies beside the path, like Blocked, and has no gates.' },
  },
} as const;

const SECTION = {
  type: 'object',
  required: ['schema'],
  additionalProperties: false,
  properties: {
    description: { ...PROSE, description: 'What belongs in it. Its writer reads this.' },
    schema: { type: 'object', description: 'The JSON Schema (2020-12) that it must pass for its gate to be met.' },
  },
} as const;

const OUTLINE = {
  type: 'object',
  required: ['id', 'lanes'],
  additionalProperties: false,
  properties: {
    id: { ...SLUG, description: "The workflow's id." },
    name: { ...NAME, description: 'What people call it.' },
    description: { ...PROSE, description: 'What it is for.' },
    sections: {
      type: 'object',
      maxProperties: 30,
      additionalProperties: SECTION,
      description: 'Custom sections of a card, by name. Each name is also a gate.',
    },
    lanes: {
      type: 'array',
      minItems: 2,
      maxItems: 30,
      items: LANE,
      description: 'In order. A card is born in the first that is not a holding lane, and finished in the last.',
    },
  },
} as const;

const SPECIALISTS = {
  type: 'array',
  maxItems: 60,
  items: SPECIALIST,
  description: "The workflow's own specialists. One with the id of a shipped specialist replaces it.",
};

export type WorkflowFile = FromSchema<typeof OUTLINE> & { specialists?: Specialist[] };
export type LaneFile = WorkflowFile['lanes'][number];

export const workflowSchema = new Schema<WorkflowFile>({
  ...OUTLINE,
  properties: { ...OUTLINE.properties, specialists: SPECIALISTS },
});

/** People write `Review` for `review`. */
export const spelled = (name: string) => name.trim().toLowerCase();
