import type { Actor } from '../actor.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import type { Facts, Needs } from '../facts.js';
import { conflict, type Refusal } from '../refusal.js';

export interface Situation {
  card: Card;
  board: BoardRules;
  facts: Facts;
  actor: Actor;
  now: number;
  /** The lane that the card was in when this was asked. It differs once a rival's change has forced a second look. */
  askedIn: string;
}

export interface Decision<Answer> {
  events: CardEvent[];
  answer: Answer;
}

/** Something that can be asked of a card. Both halves are pure: the door gathers the facts between them. */
export interface Command<Answer = Refusal | undefined> {
  needs?: (card: Card, board: BoardRules) => Needs;
  /** It blames nobody, so it may be tried on a full disk. */
  despiteFullDisk?: true;
  decide: (situation: Situation) => Decision<Answer>;
  evenIfArchived?: true;
}

/** One of several changes that stand or fall together: a card as it was read, and what is asked of it. */
export type Step = [Card, Command];

/** The server's own commands pass: they find no run or request to act on, and can begin nothing for a shelved card. */
export const denyArchived = (card: Card, actor: Actor, command?: Command<unknown>) =>
  card.archived && !command?.evenIfArchived && actor.role !== 'system'
    ? conflict(`${card.id} is archived, and takes no change until it is restored.`)
    : undefined;

export const accept = (...events: CardEvent[]): Decision<undefined> => ({ events, answer: undefined });

/** Refuses, on the record. */
export const refuse = (action: string, refusal: Refusal): Decision<Refusal> => ({
  events: [{ type: 'action_refused', action, gate: refusal.gate, message: refusal.message }],
  answer: refusal,
});
