import { pick } from 'es-toolkit';
import type { Card } from './card.js';
import type { Refitted } from './events.js';

/** Nobody sent the card anywhere, so what a move would settle is left to the events that follow it. */
export const keptByRelocation = (card: Card) => pick(card, ['attention', 'bounces', 'delivery', 'proposal']);

export const afterRefit = ({ revision, skipped, handoff, isReopened, hasNewWork }: Refitted): Partial<Card> => ({
  workflowRevision: revision,
  skipped,
  handoff,
  ...(isReopened && { delivery: null }),
  ...(hasNewWork && { session: null, failures: [], turn: undefined }),
});
