import { isPlainObject } from 'es-toolkit';
import type { FromSchema } from 'json-schema-to-ts';
import { Schema, SLUG, TEXT } from '../documents/schema.js';
import { BUDGET } from './budget.js';
import { CONTAINER } from './container.js';
import { DELIVERY } from './delivery.js';
import { PERMISSIONS } from './permissions.js';
import { RETENTION } from './retention.js';
import { SANDBOX } from './sandbox.js';
import { SCHEDULING } from './scheduling.js';
import { SUPERVISION } from './supervision.js';
import { WORKERS } from './workers.js';
import { WORKTREES } from './worktrees.js';

const CASTING = { model: TEXT, mode: TEXT, fallback: SLUG } as const;

const SETTINGS = {
  type: 'object',
  additionalProperties: false,
  properties: {
    ...CASTING,
    specialists: {
      type: 'object',
      additionalProperties: {
        type: 'object',
        additionalProperties: false,
        properties: { agent: SLUG, ...CASTING, budget: BUDGET },
      },
    },
    budgets: { type: 'object', additionalProperties: false, properties: { run: BUDGET, card: BUDGET, day: BUDGET } },
    plan_approval: { type: 'boolean' },
    supervision: SUPERVISION,
    scheduling: SCHEDULING,
    permissions: PERMISSIONS,
    sandbox: SANDBOX,
    container: CONTAINER,
    workers: WORKERS,
    worktrees: WORKTREES,
    retention: RETENTION,
    delivery: DELIVERY,
  },
} as const;

/** What an admin has set on a board. Each part's own file holds its defaults. */
export type Settings = FromSchema<typeof SETTINGS>;
export const settingsSchema = new Schema<Settings>(SETTINGS);

/** A JSON merge patch: mappings merge, null takes a key away, and anything else replaces. */
export function patched(target: unknown, patch: unknown): unknown {
  if (!isPlainObject(patch)) return patch;
  const merged = new Map<string, unknown>(Object.entries(isPlainObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, patched(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}
