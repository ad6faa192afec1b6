import { LABEL_PATTERN, MOST_LABELS } from '../offer.js';

/** What a board asks of a team's workers. */
export const WORKERS = {
  type: 'object',
  additionalProperties: false,
  properties: { labels: { type: 'array', maxItems: MOST_LABELS, items: { type: 'string', pattern: LABEL_PATTERN } } },
} as const;
