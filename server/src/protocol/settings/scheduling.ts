import type { FromSchema } from 'json-schema-to-ts';
import { TEXT } from '../documents/schema.js';

export const SCHEDULING = {
  type: 'object',
  additionalProperties: false,
  properties: {
    avoid_overlaps: { type: 'boolean' },
    shared_paths: { type: 'array', maxItems: 100, items: { ...TEXT, maxLength: 300 } },
  },
} as const;

type Scheduling = Required<FromSchema<typeof SCHEDULING>>;

const DEFAULTS: Scheduling = {
  avoid_overlaps: true,
  shared_paths: ['**/{CHANGELOG,README}*', '**/{package.json,package-lock.json,pnpm-lock.yaml,go.sum,*.lock}'],
};

export const schedulingOf = ({ settings }: { settings: { scheduling?: Partial<Scheduling> } }): Scheduling => ({
  ...DEFAULTS,
  ...settings.scheduling,
});
