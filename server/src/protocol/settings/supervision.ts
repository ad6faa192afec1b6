import type { FromSchema } from 'json-schema-to-ts';

export const SUPERVISION = {
  type: 'object',
  additionalProperties: false,
  properties: {
    stall_minutes: { type: 'number', exclusiveMinimum: 0 },
    retries: { type: 'integer', minimum: 0, maximum: 10 },
    retry_seconds: { type: 'number', minimum: 0, maximum: 3600 },
    repeats: { type: 'integer', minimum: 2, maximum: 1000 },
    send_backs: { type: 'integer', minimum: 0, maximum: 100 },
  },
} as const;

export type Supervision = Required<FromSchema<typeof SUPERVISION>>;

/** An agent is silent while its command runs, and Claude lets one run for ten minutes. */
const DEFAULTS: Supervision = { stall_minutes: 15, retries: 3, retry_seconds: 2, repeats: 10, send_backs: 3 };

export const supervisionOf = ({ settings }: { settings: { supervision?: Partial<Supervision> } }): Supervision => ({
  ...DEFAULTS,
  ...settings.supervision,
});
