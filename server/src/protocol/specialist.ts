import type { FromSchema } from 'json-schema-to-ts';
import { Schema, SLUG, TEXT } from './documents/schema.js';
import { SECTION_NAMES } from './sections.js';
import { BUDGET } from './settings/budget.js';

/** The tools that a run can be given. The rest are for people and outside agents. */
export const RUN_TOOLS = ['get_card', 'update_card', 'attach_artifact', 'check_gates', 'move_card'] as const;

const SPECIALIST = {
  type: 'object',
  required: ['id', 'name', 'description', 'tools', 'prompt'],
  additionalProperties: false,
  properties: {
    id: SLUG,
    name: TEXT,
    description: TEXT,
    writes: { enum: SECTION_NAMES },
    tools: { type: 'array', minItems: 1, items: { enum: RUN_TOOLS } },
    budget: BUDGET,
    prompt: TEXT,
  },
} as const;

export type Specialist = FromSchema<typeof SPECIALIST>;
export const specialistSchema = new Schema<Specialist>(SPECIALIST);
