import type { Card } from '../card.js';
import { hasLanded } from '../delivery.js';
import type { TerminalKind } from '../terminals/terminal.js';
import { accept, type Command } from './command.js';
import { hasLeft } from './worker.command.js';

/** Why nothing that is done in the card's worktree on this node could still count. */
export function whyOutOfUse(card: Card, nodeId: string): string | undefined {
  if (card.archived) return 'The card was archived.';
  if (hasLanded(card)) return 'The card has landed.';
  return hasLeft(card, nodeId) ? 'The card has left this worker.' : undefined;
}

export const noteTerminalEnded = (kind: TerminalKind, opener: string, message: string): Command<undefined> => ({
  decide: () => accept({ type: 'terminal_ended', kind, opener, message }),
});
