import type { FromSchema } from 'json-schema-to-ts';
import type { Problem } from '../documents/problem.js';
import { Rule } from '../permissions/rule.js';

const RULES = { type: 'array', maxItems: 200, items: { type: 'string', maxLength: 300 } } as const;

export const PERMISSIONS = {
  type: 'object',
  additionalProperties: false,
  properties: { allow: RULES, ask: RULES, deny: RULES, otherwise: { enum: ['ask', 'deny'] } },
} as const;

export type Permissions = FromSchema<typeof PERMISSIONS>;

export const flawedRules = ({ permissions = {} }: { permissions?: Permissions }): Problem[] =>
  (['allow', 'ask', 'deny'] as const).flatMap((effect) =>
    (permissions[effect] ?? []).flatMap((text, at) => {
      const { flaw } = new Rule(text);
      return flaw ? [{ path: ['permissions', effect, at], message: flaw }] : [];
    }),
  );
