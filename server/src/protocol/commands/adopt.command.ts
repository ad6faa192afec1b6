import type { NewCard } from '../card-input.js';
import type { CardEvent } from '../events.js';
import { denyAdoptingOn, type Adoption } from '../sessions/adoption.js';
import { accept, type Command } from './command.js';
import { createCard } from './create.command.js';

/** The card is born as any other is. Its commits must be in the vault already. */
export const adoptSession = (input: NewCard, adoption: Omit<Adoption, 'by'>): Command => ({
  decide(situation) {
    const { board, actor } = situation;
    const { events, answer } = createCard(input).decide(situation);
    const refusal = answer ?? denyAdoptingOn(board);
    if (refusal) return { events: [], answer: refusal };
    const authorship: CardEvent[] = adoption.work ? [{ type: 'author_noted', id: actor.id }] : [];
    return accept(...events, { type: 'adopted', adoption: { ...adoption, by: actor.name } }, ...authorship);
  },
});
