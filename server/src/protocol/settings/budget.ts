import type { FromSchema } from 'json-schema-to-ts';

const LIMIT = { type: 'number', exclusiveMinimum: 0 } as const;

export const BUDGET = {
  type: 'object',
  additionalProperties: false,
  properties: { minutes: LIMIT, tokens: LIMIT, usd: LIMIT },
} as const;

export type Budget = FromSchema<typeof BUDGET>;
