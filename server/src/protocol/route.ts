import type { Card } from './card.js';
import { whyFinal } from './delivery.js';
import type { Lane, Workflow } from './workflow.js';

/** A forward move goes through the lanes' gates. The others need only a reason. */
export type Direction = 'forward' | 'back' | 'hold' | 'resume';

export interface Route {
  from: Lane;
  to: Lane;
  direction: Direction;
}

type Place = Pick<Card, 'lane' | 'handoff'>;
type Movable = Place & Pick<Card, 'id' | 'delivery'>;

/** The lane of the path that the card is in, or was in before it was blocked. */
export function placeOnPath(workflow: Workflow, card: Place): Lane {
  const lane = workflow.lane(card.lane);
  return lane.holding && card.handoff ? workflow.lane(card.handoff.from) : lane;
}

/** Every move that the workflow allows from where the card is. */
export function routesOf(workflow: Workflow, card: Movable): Route[] {
  if (whyFinal(card)) return [];
  const from = workflow.lane(card.lane);
  const reached = workflow.path.indexOf(placeOnPath(workflow, card));

  const directionTo = (to: Lane): Direction | undefined => {
    if (to.holding) return from.holding ? undefined : 'hold';
    if (to === workflow.after(from)) return 'forward';
    // The last lane is entered only through its gates, even by a card that was there before.
    if (to === from || workflow.isLast(to) || workflow.path.indexOf(to) > reached) return undefined;
    return from.holding ? 'resume' : 'back';
  };
  return workflow.lanes.flatMap((to) => {
    const direction = directionTo(to);
    return direction ? [{ from, to, direction }] : [];
  });
}

export function routeTo(workflow: Workflow, card: Movable, laneName: string): Route | undefined {
  const to = workflow.find(laneName);
  return routesOf(workflow, card).find((route) => route.to === to);
}

export const forwardRoute = (workflow: Workflow, card: Movable) =>
  routesOf(workflow, card).find(({ direction }) => direction === 'forward');
