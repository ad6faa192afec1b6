import { omit } from 'es-toolkit';
import type { FromSchema } from 'json-schema-to-ts';
import { Schema, TEXT, TEXTS } from './documents/schema.js';

const INVEST_CHECK = {
  type: 'object',
  required: ['status', 'reason'],
  properties: { status: { enum: ['pass', 'fail', 'warning'] }, reason: TEXT },
} as const;

/** Routa's canonical story. Unknown keys are allowed and kept. */
const STORY = {
  type: 'object',
  required: [
    'version',
    'language',
    'title',
    'problem_statement',
    'user_value',
    'acceptance_criteria',
    'constraints_and_affected_areas',
    'dependencies_and_sequencing',
    'out_of_scope',
    'invest',
  ],
  properties: {
    version: { type: 'integer', minimum: 1 },
    language: TEXT,
    title: TEXT,
    problem_statement: TEXT,
    user_value: TEXT,
    acceptance_criteria: {
      type: 'array',
      minItems: 2,
      items: {
        type: 'object',
        required: ['id', 'text', 'testable'],
        properties: { id: TEXT, text: TEXT, testable: { type: 'boolean' } },
      },
    },
    constraints_and_affected_areas: TEXTS,
    dependencies_and_sequencing: {
      type: 'object',
      required: ['independent_story_check', 'unblock_condition'],
      properties: {
        independent_story_check: { enum: ['pass', 'fail'] },
        depends_on: { type: ['array', 'null'], items: TEXT },
        unblock_condition: TEXT,
      },
    },
    out_of_scope: TEXTS,
    invest: {
      type: 'object',
      required: ['independent', 'negotiable', 'valuable', 'estimable', 'small', 'testable'],
      properties: {
        independent: INVEST_CHECK,
        negotiable: INVEST_CHECK,
        valuable: INVEST_CHECK,
        estimable: INVEST_CHECK,
        small: INVEST_CHECK,
        testable: INVEST_CHECK,
      },
    },
  },
} as const;

const PLAN = {
  type: 'object',
  required: ['steps', 'paths', 'risks'],
  additionalProperties: false,
  properties: {
    approach: TEXT,
    steps: TEXTS,
    paths: { ...TEXTS, maxItems: 1000, items: { ...TEXT, maxLength: 1000 } },
    dependency_plan: TEXT,
    risks: TEXTS,
    verify: {
      type: 'array',
      maxItems: 100,
      items: {
        type: 'object',
        required: ['criterion', 'command'],
        additionalProperties: false,
        properties: { criterion: TEXT, command: TEXT, already_holds: { type: 'boolean' } },
      },
    },
  },
} as const;

const REPORT = {
  type: 'object',
  required: ['summary', 'criteria'],
  additionalProperties: false,
  properties: {
    summary: TEXT,
    criteria: {
      type: 'array',
      items: {
        type: 'object',
        required: ['id', 'how'],
        additionalProperties: false,
        properties: { id: TEXT, how: TEXT },
      },
    },
    caveats: { type: 'array', items: TEXT },
    extra_paths: {
      type: 'array',
      items: {
        type: 'object',
        required: ['path', 'reason'],
        additionalProperties: false,
        properties: { path: TEXT, reason: TEXT },
      },
    },
  },
} as const;

const REVIEW = {
  type: 'object',
  required: ['verdict'],
  additionalProperties: false,
  properties: {
    verdict: { enum: ['APPROVED', 'REJECTED'] },
    criteria: {
      type: 'array',
      items: {
        type: 'object',
        required: ['id', 'met'],
        additionalProperties: false,
        properties: { id: TEXT, met: { type: 'boolean' }, note: { type: 'string' } },
      },
    },
    findings: {
      type: 'array',
      items: {
        type: 'object',
        required: ['kind', 'text'],
        additionalProperties: false,
        properties: {
          kind: { enum: ['bug', 'improvement', 'nitpick', 'performance'] },
          file: TEXT,
          line: { type: 'integer', minimum: 1 },
          text: TEXT,
        },
      },
    },
  },
} as const;

export const SECTION_SCHEMAS = { story: STORY, plan: PLAN, report: REPORT, review: REVIEW, summary: TEXT };
export const SECTION_NAMES = ['story', 'plan', 'report', 'review', 'summary'] as const;

export type Story = FromSchema<typeof STORY>;
export type Plan = FromSchema<typeof PLAN>;
export type Report = FromSchema<typeof REPORT>;
export type Review = FromSchema<typeof REVIEW>;

export const storySchema = new Schema<Story>(STORY);
export const planSchema = new Schema<Plan>(PLAN);
export const reportSchema = new Schema<Report>(REPORT);

/** A story, plan or report may be saved unfinished. Its gate says what it still lacks. */
export type Draft = Record<string, unknown>;

export interface Sections {
  story?: Draft;
  plan?: Draft;
  report?: Draft;
  review?: Review;
  summary?: string;
}

/** Those that a workflow defines, or did when they were written. They are kept beside the built-in ones. */
export const customSectionsOf = (sections: Sections): Record<string, unknown> => omit(sections, SECTION_NAMES);

/** Empty unless the story is whole. */
export const criterionIds = ({ story }: Sections): string[] =>
  storySchema.accepts(story) ? story.acceptance_criteria.map(({ id }) => id) : [];

export type Verify = NonNullable<Plan['verify']>[number];

/** Undefined unless the plan is whole. */
export const verifyOf = ({ plan }: Sections): Verify[] | undefined =>
  planSchema.accepts(plan) ? (plan.verify ?? []) : undefined;
