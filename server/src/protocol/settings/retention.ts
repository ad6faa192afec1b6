import { DAYS } from './worktrees.js';

/** What may be removed of a card that has landed. Each is kept for ever unless its board says otherwise. */
export const REMOVABLE = ['transcripts', 'artifacts', 'checkpoints'] as const;
export type Removable = (typeof REMOVABLE)[number];

export const RETENTION = {
  type: 'object',
  additionalProperties: false,
  properties: { transcripts_days: DAYS, artifacts_days: DAYS, checkpoints_days: DAYS },
} as const;

const WHAT: Record<Removable, string> = {
  transcripts: "The transcripts of this card's runs",
  artifacts: "This card's screenshots and logs",
  checkpoints: "This card's earlier checkpoints",
};

export const wordsOfRemoval = (kind: Removable, at: Date) =>
  `${WHAT[kind]} were removed on ${at.toISOString().slice(0, 10)}, by the board's retention settings.`;
