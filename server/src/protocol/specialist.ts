import type { FromSchema } from 'json-schema-to-ts';
import { Schema, SLUG, TEXT } from './documents/schema.js';
import { SECTION_NAMES } from './sections.js';
import { BUDGET } from './settings/budget.js';

/** The tools that a run can be given. The rest are for people and outside agents. */
export const RUN_TOOLS = [
  'get_card',
  'update_card',
  'attach_artifact',
  'propose_lesson',
  'check_gates',
  'ask_person',
  'message_card',
  'browse',
  'split_card',
  'set_dependencies',
  'move_card',
] as const;

/** In a prompt, it stands for the card's request. */
export const TASK_PROMPT = '{{task_prompt}}';

export const SPECIALIST = {
  type: 'object',
  required: ['id', 'name', 'description', 'tools', 'prompt'],
  additionalProperties: false,
  properties: {
    id: { ...SLUG, description: 'What lanes and board settings call it.' },
    name: { ...TEXT, maxLength: 100, description: 'What its brief calls it.' },
    description: { ...TEXT, maxLength: 2000, description: 'What it does, for people.' },
    writes: { ...TEXT, examples: SECTION_NAMES, description: 'Its section: a built-in or a custom one.' },
    when: {
      enum: ['ui_changed'],
      description: 'When it plays, if another comes after it in the lane. By default, always.',
    },
    tools: { type: 'array', minItems: 1, items: { enum: RUN_TOOLS }, description: "Which of Sluice's tools it gets." },
    budget: { ...BUDGET, description: 'The most that one run may use.' },
    prompt: { ...TEXT, maxLength: 50_000, description: 'The start of its brief. Sluice adds the gates and the card.' },
  },
} as const;

export type Specialist = FromSchema<typeof SPECIALIST>;
export const specialistSchema = new Schema<Specialist>(SPECIALIST);
