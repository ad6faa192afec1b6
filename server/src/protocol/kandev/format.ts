import { isPlainObject, sortBy } from 'es-toolkit';
import type { Document, Problem } from '../documents/problem.js';
import { Schema, TEXT } from '../documents/schema.js';
import { invalid, Refusal } from '../refusal.js';
import { clip, list, oneLine } from '../text.js';

// Kandev's portable workflow file. Keys that are not named here are allowed, and reported as having no equivalent.

export interface Action {
  type: string;
  config?: Record<string, unknown> | null;
}

export interface Step extends Record<string, unknown> {
  name: string;
  position: number;
  prompt?: string | null;
  events?: Record<string, Action[] | null> | null;
  is_start_step?: boolean | null;
  wip_limit?: number | null;
}

export interface Portable extends Record<string, unknown> {
  name: string;
  description?: string | null;
  prompt?: string | null;
  steps: Step[];
}

interface PortableFile extends Record<string, unknown> {
  workflows: Portable[];
}

const TYPE = 'kandev_workflow';

/** A workflow has at most 30 lanes, and the import may add one at each end. */
const MAX_STEPS = 28;

const NAME = { ...TEXT, maxLength: 200 };
/** Two prompts together must fit a specialist's. */
const PROSE = { type: ['string', 'null'], maxLength: 24_000 };

const ACTIONS = {
  type: ['array', 'null'],
  maxItems: 50,
  items: { type: 'object', required: ['type'], properties: { type: NAME, config: { type: ['object', 'null'] } } },
};

const STEP = {
  type: 'object',
  required: ['name', 'position'],
  maxProperties: 100,
  properties: {
    name: NAME,
    position: { type: 'integer' },
    prompt: PROSE,
    events: { type: ['object', 'null'], maxProperties: 50, additionalProperties: ACTIONS },
    is_start_step: { type: ['boolean', 'null'] },
    wip_limit: { type: ['integer', 'null'], minimum: 0 },
  },
};

const fileSchema = new Schema<PortableFile>({
  type: 'object',
  required: ['version', 'type', 'workflows'],
  maxProperties: 100,
  properties: {
    version: { type: 'integer' },
    type: { enum: [TYPE] },
    workflows: {
      type: 'array',
      minItems: 1,
      maxItems: 200,
      items: {
        type: 'object',
        required: ['name', 'steps'],
        maxProperties: 100,
        properties: { name: NAME, description: PROSE, prompt: PROSE, steps: { type: 'array', items: STEP } },
      },
    },
  },
});

/** Also true of one with a mistake in its `type`, whose errors should then be of this format. */
export const isKandev = ({ value }: Document) =>
  isPlainObject(value) && (value.type === TYPE || ('workflows' in value && !('lanes' in value)));

export const namesIn = (document: Document): string[] =>
  fileSchema.accepts(document.value) ? document.value.workflows.map(({ name }) => oneLine(name)) : [];

/** The file, and the workflow that `choice` names by its name or number, with its steps in order. */
export function readPortable(document: Document, choice?: string | null) {
  const file = fileSchema.read(document, ({ version }) =>
    version === 1 ? [] : [{ path: ['version'], message: 'must be 1, the only version that Sluice reads' }],
  );
  if (file instanceof Refusal) return file;
  const index = choose(namesIn(document), choice);
  if (index instanceof Refusal) return index;
  const workflow = file.workflows[index] as Portable;
  const checked = fileSchema.read(document, () => checkSteps(workflow.steps, ['workflows', index, 'steps']));
  if (checked instanceof Refusal) return checked;
  // As in Kandev, of several start steps the one that is written last wins.
  const start = workflow.steps.findLast((step) => step.is_start_step);
  const steps = sortBy(workflow.steps, ['position']);
  return { file, workflow: { ...workflow, steps }, start: start ? steps.indexOf(start) : 0 };
}

function choose(names: string[], choice?: string | null): number | Refusal {
  const wanted = oneLine(choice ?? '').toLowerCase();
  if (!wanted && names.length === 1) return 0;
  const named = names.flatMap((name, index) => (wanted && name.toLowerCase() === wanted ? [index] : []));
  if (/^\d+$/.test(wanted) && names[Number(wanted) - 1] !== undefined) return Number(wanted) - 1;
  if (named.length === 1) return named[0] as number;

  const trouble = wanted
    ? `The file has ${named.length || 'no'} workflows named "${clip(oneLine(choice ?? ''), 60)}".`
    : `The file holds ${names.length} workflows.`;
  const choices = names.map((name, index) => `${index + 1} "${name}"`);
  return invalid(`${trouble} Pick one by its name or number: ${list(choices, 30)}.`);
}

function checkSteps(steps: Step[], path: Problem['path']): Problem[] {
  if (steps.length === 0 || steps.length > MAX_STEPS) {
    return [{ path, message: `has ${steps.length} steps, and Sluice takes 1 to ${MAX_STEPS}` }];
  }
  return steps.flatMap(({ position }, index) =>
    steps.findIndex((other) => other.position === position) < index
      ? [{ path: [...path, index, 'position'], message: 'is already the position of another step' }]
      : [],
  );
}

const actionsOn = ({ events }: Step, event: string) => events?.[event] ?? [];

export const does = (step: Step, event: string, ...types: string[]) =>
  actionsOn(step, event).some(({ type }) => types.includes(type));

export const MOVES = ['move_to_next', 'move_to_previous', 'move_to_step'];

/** The index of the step that a move leads to, or -1. */
export function targetOf({ type, config }: Action, from: number, steps: Step[]): number {
  if (type === 'move_to_step') return steps.findIndex(({ position }) => position === config?.step_position);
  const to = from + (type === 'move_to_next' ? 1 : -1);
  return to < steps.length ? to : -1;
}
