import type { FromSchema } from 'json-schema-to-ts';

export const DELIVERY = {
  type: 'object',
  additionalProperties: false,
  properties: {
    by: { enum: ['push', 'pull_request'] },
    method: { enum: ['merge', 'squash'] },
    start: { enum: ['person', 'publish', 'land'] },
    ci: { type: 'boolean' },
  },
} as const;

export type DeliverySettings = Required<FromSchema<typeof DELIVERY>>;

/** Nothing is pushed or merged until a person says so. */
const DEFAULTS: DeliverySettings = { by: 'push', method: 'merge', start: 'person', ci: false };

/** Who writes the summary. On a board that delivers by pull request, the second takes the place of the first. */
export const SUMMARISERS = { push: 'done-reporter', pull_request: 'pr-publisher' } as const;

export const deliveryOf = ({ settings }: { settings: { delivery?: Partial<DeliverySettings> } }): DeliverySettings => ({
  ...DEFAULTS,
  ...settings.delivery,
});
