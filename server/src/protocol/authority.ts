import { isPerson, isReadOnly, isTeammate, type Actor } from './actor.js';
import { holds, liveRun, type Card } from './card.js';
import type { Specialist } from './specialist.js';
import type { Workflow } from './workflow.js';

export interface Objection {
  message: string;
  remedy: string;
}

export const READ_ONLY = (actor: Actor): Objection =>
  isPerson(actor)
    ? { message: 'A viewer cannot change cards.', remedy: 'Ask an admin of the board to make you a member.' }
    : { message: `A ${actor.role} token cannot change cards.`, remedy: 'This token may only read.' };

/** Why the actor may not use this tool on the card now, if there is a reason. Agents act only on a card they hold. */
export function objectionTo(
  tool: Specialist['tools'][number],
  { card, workflow, actor, now }: { card: Card; workflow: Workflow; actor: Actor; now: number },
): Objection | undefined {
  if (isReadOnly(actor)) return READ_ONLY(actor);
  if (isTeammate(actor) || actor.role === 'system') return undefined;

  if (!holds(card, actor, now)) {
    if (actor.role === 'run') return { message: 'This run has ended.', remedy: 'Stop work on the card.' };
    const holder = liveRun(card, now)?.holder;
    return holder
      ? { message: `${holder.name} holds the card.`, remedy: 'Wait until the card moves on, or take another.' }
      : { message: 'This token does not hold the card.', remedy: 'Call claim_card first.' };
  }
  if (actor.role === 'run' && !workflow.lane(card.lane).specialist?.tools.includes(tool)) {
    return { message: `${actor.name} may not use ${tool}.`, remedy: "Do only this lane's work." };
  }
  return undefined;
}
