import type { FromSchema } from 'json-schema-to-ts';
import { TEXT } from '../documents/schema.js';

const PATHS = { type: 'array', items: { ...TEXT, maxLength: 1000 }, maxItems: 50 } as const;

export const SANDBOX = {
  type: 'object',
  additionalProperties: false,
  properties: { readable: PATHS, writable: PATHS, hidden: PATHS },
} as const;

/** Paths on the server's machine that a board's agents and checks get, or do not get, beyond the usual. */
export type SandboxSettings = FromSchema<typeof SANDBOX>;

export const EXECUTOR_NAMES = ['sandbox', 'container', 'host'] as const;

export type ExecutorName = (typeof EXECUTOR_NAMES)[number];
