import type { FromSchema } from 'json-schema-to-ts';

/** A hundred years is as good as for ever, and keeps every date valid. */
export const DAYS = { type: 'number', minimum: 0, maximum: 36_500 } as const;

export const WORKTREES = {
  type: 'object',
  additionalProperties: false,
  properties: { finished_days: DAYS, idle_days: DAYS },
} as const;

export const DAY_MS = 24 * 60 * 60_000;

/** How long a worktree is kept after the last thing happened to its card. */
export function retentionMs(settings: FromSchema<typeof WORKTREES> | undefined, isFinished: boolean): number {
  const { finished_days = 7, idle_days = 30 } = settings ?? {};
  return (isFinished ? finished_days : idle_days) * DAY_MS;
}
