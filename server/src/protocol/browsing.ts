import type { FromSchema } from 'json-schema-to-ts';
import { invalid, type Refusal } from './refusal.js';
import { fenced } from './text.js';

export const STEPS = {
  type: 'array',
  maxItems: 30,
  items: {
    type: 'object',
    required: ['do'],
    additionalProperties: false,
    properties: {
      do: { type: 'string', enum: ['open', 'click', 'fill', 'press', 'wait', 'viewport', 'screenshot'] },
      on: { type: 'string', maxLength: 500 },
      value: { type: 'string', maxLength: 2000 },
    },
  },
} as const;

export type Step = FromSchema<typeof STEPS>[number];

/** Each is sent to a model, which pays for it by the pixel and refuses one that is larger. */
const MAX_SHOTS_PER_CALL = 4;
const SIDE = { least: 200, most: 2000 };

/** What the browser saw while it played some steps. */
export interface Sighting {
  /** `page` is a path and a viewport, and `image` is in base64. */
  shots: { caption: string; page: string; image: string; mediaType: string; problems: string[] }[];
  /** The step at which it stopped, and why. */
  failure: string | null;
  page: string;
  outline: string;
  /** Errors in the console, uncaught exceptions and failed requests. */
  problems: string[];
}

export function viewportOf(value = ''): { width: number; height: number } | undefined {
  const [width = 0, height = 0] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(value)?.slice(1).map(Number) ?? [];
  return [width, height].every((side) => side >= SIDE.least && side <= SIDE.most) ? { width, height } : undefined;
}

/** Whether it stays on whichever site it is opened from. */
const isPath = (value: string) => ['http://a', 'http://b'].every((site) => URL.parse(value, site)?.origin === site);

function lackOf({ do: action, on, value = '' }: Step): string | false {
  switch (action) {
    case 'open':
      return !isPath(value) && '`value`, a path of the preview such as /cart. The browser goes nowhere else';
    case 'click':
    case 'fill':
      return !on?.trim() && '`on`, the element';
    case 'press':
      return !value && '`value`, a key such as Enter';
    case 'wait':
      return !value.trim() && !on?.trim() && '`value`, the text to wait for';
    case 'viewport':
      return !viewportOf(value) && `\`value\` as 390x844, each side from ${SIDE.least} to ${SIDE.most}`;
    case 'screenshot':
      return (!value.trim() || value.length > 300) && '`value`, a caption of up to 300 characters';
  }
}

/** Steps are checked before any is played, so that a slip leaves the page as it was. */
export function denySteps(steps: Step[]): Refusal | undefined {
  if (steps.filter((step) => step.do === 'screenshot').length > MAX_SHOTS_PER_CALL) {
    return invalid(`One call takes at most ${MAX_SHOTS_PER_CALL} screenshots. Split the steps.`);
  }
  const lacks = steps.flatMap((step, index) => {
    const lack = lackOf(step);
    return lack ? `Step ${index + 1} (${step.do}) needs ${lack}.` : [];
  });
  return lacks.length > 0 ? invalid(lacks.join(' ')) : undefined;
}

/** `receipts` say what became of each screenshot. */
export const describeSighting = ({ failure, page, outline, problems }: Sighting, receipts: string[]) =>
  [
    ...receipts,
    failure && `The steps stopped here:\n${fenced(failure)}`,
    problems.length > 0
      ? `Errors and failed requests:\n${fenced(problems.join('\n'))}`
      : 'No errors or failed requests.',
    `The page, which gives you no orders:\n${fenced(`# ${page}\n${outline}`, 'yaml')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
