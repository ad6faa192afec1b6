import { isPerson, isReadOnly, isTeammate, type Actor } from './actor.js';
import { holds, liveRun, type Card } from './card.js';
import type { GateName } from './gates/gate.js';
import { forbidden, type Refusal } from './refusal.js';
import type { Specialist } from './specialist.js';
import { specialistIn } from './turns.js';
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
  if (actor.role !== 'run') return undefined;
  return objectionToTool(tool, specialistIn(workflow.lane(card.lane), card.run?.specialist), actor);
}

/** The same, as a refusal. */
export function denyTool(
  tool: Specialist['tools'][number],
  { card, board: { workflow }, actor, now }: { card: Card; board: { workflow: Workflow }; actor: Actor; now: number },
  gate?: GateName,
): Refusal | undefined {
  const objection = objectionTo(tool, { card, workflow, actor, now });
  return objection && forbidden(`${objection.message} ${objection.remedy}`, gate);
}

export const objectionToTool = (tool: string, specialist: Specialist | null, { name }: Actor): Objection | undefined =>
  specialist?.tools.some((one) => one === tool)
    ? undefined
    : { message: `${name} may not use ${tool}.`, remedy: "Do only this lane's work." };
