import type { Card } from './card.js';
import { evidenceOf } from './evidence.js';
import { changeIn, type Facts } from './facts.js';
import type { Specialist } from './specialist.js';
import { waiverOf } from './waiver.js';
import type { Lane } from './workflow.js';

// A lane may have several specialists. They play in turn, and only the last writes its section and moves the card on.

/** The lane's specialist of this id, or else its last: the one whom a claim stands in for. */
export const specialistIn = (lane: Lane, id: string | null | undefined) =>
  lane.specialists.find((one) => one.id === id) ?? lane.specialist;

/** Whether the card's run is that of a specialist with another still to come. */
export const playsEarly = ({ run }: Pick<Card, 'run'>, lane: Lane) =>
  specialistIn(lane, run?.specialist) !== lane.specialist;

export const hasConditions = ({ specialists }: Lane) => specialists.slice(0, -1).some(({ when }) => when);

/** Who plays next. Without facts about the work, a specialist with a condition only goes on with a turn that it began. */
export function whoseTurn(card: Card, lane: Lane, facts: Facts, turn: string | undefined): Specialist | null {
  const reached = lane.specialists.findIndex(({ id }) => id === turn);
  const isDue = ({ id, when }: Specialist, place: number) => {
    if (!when) return place >= reached;
    if (!changeIn(facts)) return place === reached;
    return lacksScreenshot(card, facts, place === reached ? id : undefined);
  };
  return lane.specialists.slice(0, -1).find(isDue) ?? lane.specialist;
}

/** The condition `ui_changed`. The screenshots of whoever is still `playing` do not count, so that it may finish its turn. */
export function lacksScreenshot(card: Card, facts: Facts, playing?: string): boolean {
  const change = changeIn(facts);
  if (!change?.touchesUi || !change.policy.usable || change.policy.preview === null) return false;
  const isShown = evidenceOf('artifact', facts).some(
    ({ commit, artifact, by }) =>
      artifact.kind === 'screenshot' && commit === change.commit && !(by.role === 'run' && by.name === playing),
  );
  return !isShown && !waiverOf(card, 'artifacts');
}
