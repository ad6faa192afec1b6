import { isEqual } from 'es-toolkit';
import type { Person } from '../actor.js';
import { notFound } from '../refusal.js';
import { clip } from '../text.js';
import { accept } from './command.js';
import { forTeammates } from './teammates.js';

/** `people` are those on the card's board. Null is nobody. */
export const assignCard = (personId: string | null, people: Person[]) =>
  forTeammates('assignment', undefined, ({ card }) => {
    const person = people.find(({ id }) => id === personId);
    if (personId !== null && !person) return notFound(`Nobody on ${card.boardKey} has the id "${clip(personId, 60)}".`);
    const assignee = person && { id: person.id, name: person.name };
    return isEqual(assignee, card.assignee) ? accept() : accept({ type: 'assigned', assignee: assignee ?? null });
  });
