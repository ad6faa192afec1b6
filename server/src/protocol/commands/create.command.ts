import { pick } from 'es-toolkit';
import { isReadOnly, type Actor } from '../actor.js';
import { READ_ONLY } from '../authority.js';
import type { NewCard } from '../card-input.js';
import { forbidden, Refusal } from '../refusal.js';
import { repositoryNamed } from '../repository.js';
import { accept, type Command } from './command.js';
import { dependenciesOfStory } from './depend.command.js';
import { denySize } from './edit.command.js';
import { welcome } from './staffing.js';

/** Asked before the card is given a number, so that a refusal leaves no gap. */
export const denyCreation = (actor: Actor, input: NewCard): Refusal | undefined =>
  isReadOnly(actor) ? forbidden(READ_ONLY(actor).message) : denySize(input);

export const createCard = (input: NewCard): Command => ({
  decide(situation) {
    const { card, board } = situation;
    const repository = repositoryNamed(board, input.repository);
    if (repository instanceof Refusal) return { events: [], answer: repository };
    const { title, description = '', priority = card.priority, labels = [] } = input;
    const heading = { title: title.trim(), description, priority, labels };
    const lane = board.workflow.first;
    const dependencies = dependenciesOfStory(situation, input.story);
    if (dependencies instanceof Refusal) return { events: [], answer: dependencies };
    return accept(
      { type: 'created', lane: lane.id, heading, sections: pick(input, ['story', 'plan']), repository },
      ...dependencies,
      ...welcome(card, board, lane),
    );
  },
});
