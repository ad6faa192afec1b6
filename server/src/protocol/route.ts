import { uniq } from 'es-toolkit';
import type { Card } from './card.js';
import { whyFinal } from './delivery.js';
import type { LaneGateName } from './gates/gate.js';
import { isGoal, isPastWaiting } from './graph/links.js';
import type { Lane, Workflow } from './workflow.js';

/** A forward move goes through the lanes' gates. The others need only a reason. */
export type Direction = 'forward' | 'back' | 'hold' | 'resume';

export interface Route {
  from: Lane;
  to: Lane;
  direction: Direction;
  /** Set where the card's ties to others make them differ from the lanes' own. */
  gates?: LaneGateName[];
}

type Place = Pick<Card, 'lane' | 'handoff' | 'skipped'>;
type Movable = Place & Pick<Card, 'id' | 'delivery' | 'dependsOn' | 'subCards'>;

/** The lane of the path that the card is in, or was in before it was blocked. */
export function placeOnPath(workflow: Workflow, card: Place): Lane {
  const lane = workflow.lane(card.lane);
  return lane.holding && card.handoff ? workflow.lane(card.handoff.from) : lane;
}

/** Every move that the workflow allows from where the card is. */
export function routesOf(workflow: Workflow, card: Movable): Route[] {
  if (whyFinal(card)) return [];
  const from = workflow.lane(card.lane);
  if (isGoal(card)) return routesOfGoal(workflow, from);
  const place = placeOnPath(workflow, card);
  const reached = workflow.path.indexOf(place);

  const directionTo = (to: Lane): Direction | undefined => {
    // The last lane is entered only through its gates, even by a card that was there before.
    if (to === place) return from.holding && !workflow.isLast(to) ? 'resume' : undefined;
    if (!place.moves.includes(to.id)) return undefined;
    if (to.holding) return from.holding ? undefined : 'hold';
    if (workflow.path.indexOf(to) > reached) return from.holding ? undefined : 'forward';
    // Going back into a lane that it went past would be a way round that lane's entry gates.
    if (card.skipped?.includes(to.id)) return undefined;
    return from.holding ? 'resume' : 'back';
  };
  const routes = workflow.lanes.flatMap((to) => {
    const direction = directionTo(to);
    if (direction === 'forward' && card.dependsOn && !isPastWaiting(workflow, from) && isPastWaiting(workflow, to)) {
      return [{ from, to, direction, gates: uniq([...from.exit, ...to.entry, 'dependencies'] as const) }];
    }
    return direction ? [{ from, to, direction }] : [];
  });
  const isStranded = routes.length === 0 && !workflow.isLast(from);
  return isStranded ? [{ from, to: workflow.first, direction: from.holding ? 'resume' : 'back' }] : routes;
}

/** A goal has no work of its own for a lane to judge. Its dependants count on it, so the last lane is final. */
const routesOfGoal = ({ last: to }: Workflow, from: Lane): Route[] =>
  to === from ? [] : [{ from, to, direction: 'forward', gates: ['sub_cards'] }];

export function routeTo(workflow: Workflow, card: Movable, laneName: string): Route | undefined {
  const to = workflow.find(laneName);
  return routesOf(workflow, card).find((route) => route.to === to);
}

/** The nearest, if there are several. */
export const forwardRoute = (workflow: Workflow, card: Movable) =>
  routesOf(workflow, card).find(({ direction }) => direction === 'forward');

/** The lanes behind the card that it has gone past, once it has made this move. */
export function skippedAfter({ path }: Workflow, { skipped }: Place, { from, to, direction }: Route) {
  if (direction === 'hold') return skipped;
  const behind = path.slice(0, path.indexOf(to)).map(({ id }) => id);
  const passed = direction === 'forward' ? behind.slice(path.indexOf(from) + 1) : [];
  const ids = behind.filter((id) => passed.includes(id) || skipped?.includes(id));
  return ids.length > 0 ? ids : undefined;
}
