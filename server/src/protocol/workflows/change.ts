import { compact, difference, maxBy, sumBy } from 'es-toolkit';
import type { Signature } from '../actor.js';
import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import { whyFinal } from '../delivery.js';
import { gatesBetween } from '../gates/gates.js';
import { isPastWaiting } from '../graph/links.js';
import { invalid, Refusal } from '../refusal.js';
import { SUMMARISERS } from '../settings/delivery.js';
import { clip, list } from '../text.js';
import type { Lane, Workflow } from '../workflow.js';

// Where a card stands once its board has another workflow. The preview and the change itself both ask here.

export interface Change {
  was: Workflow;
  workflow: Workflow;
  /** The lanes that an admin has named for the cards of earlier ones, by id. */
  named: { from: string; to: string }[];
}

/** A change that some cards have yet to be fitted to. */
export interface OngoingChange extends Omit<Change, 'workflow'> {
  revision: number;
  by: Signature;
}

/** All that decides where a card goes. */
export interface Spot {
  lane: string;
  /** The lane that it was last sent from. It is the card's place while it is in a holding lane. */
  from?: string;
  skipped?: string[];
  /** It has landed, or may have, or is a goal that has been reached. */
  isFinal: boolean;
  hasDependencies?: boolean;
}

export interface Placement {
  lane: Lane;
  /** Its lane of the path: the same, unless that is a holding lane. */
  place: Lane;
  skipped?: string[];
  /** Why its lane or its place is not the same as before, if so. */
  why?: string;
}

export const spotOf = (card: Card): Spot => ({
  lane: card.lane,
  from: card.handoff?.from,
  skipped: card.skipped,
  isFinal: whyFinal(card) !== undefined || card.reachedAt !== undefined,
  hasDependencies: card.dependsOn !== undefined,
});

/** Until a card is fitted, its lane means what it did. One that has become the last does not make it finished. */
export const workflowFor = (card: Pick<Card, 'workflowRevision'>, { workflow, change }: BoardRules) =>
  change && card.workflowRevision !== change.revision ? change.was : workflow;

export function placeAfter(change: Change, spot: Spot): Placement {
  const { was, workflow } = change;
  const here = was.lane(spot.lane);
  const place = here.holding ? was.lane(spot.from ?? was.first.id) : here;
  const named = change.named.find(({ from }) => from === here.id);
  const holding = [named?.to, ...(here.holding && !named ? [here.id, ...workflow.lanes.map(({ id }) => id)] : [])]
    .map((id) => workflow.lanes.find((lane) => lane.id === id && lane.holding))
    .find(Boolean);

  // From a holding lane, the last lane can be where a card was, but never where it goes.
  const mayBeLast = place === was.last && (!here.holding || holding !== undefined);
  const onPath = placeOnNewPath(change, place, { ...spot, mayBeLast }, holding ? undefined : named?.to);
  const lane = (!spot.isFinal || here.holding ? holding : undefined) ?? onPath.place;
  const isSame = lane.id === here.id && lane.holding === here.holding;
  return { ...onPath, lane, why: onPath.why ?? (isSame ? undefined : whyGone(workflow, here)) };
}

function placeOnNewPath(
  change: Change,
  place: Lane,
  spot: Spot & { mayBeLast: boolean },
  named?: string,
): Omit<Placement, 'lane'> {
  const { was, workflow } = change;
  const { path, last } = workflow;
  const passed = gatesOn(trailTo(was, place, spot.skipped));
  const ways = waysOpenTo(workflow, passed, spot.skipped ?? []);
  const wanted = named ?? change.named.find(({ from }) => from === place.id)?.to;
  const aim = path.find(({ id }) => id === wanted) ?? counterpartOf(change, place, spot.skipped);

  // What was finished under the old rules stays finished, and what has landed can be nowhere else.
  const isFinished = spot.lane === was.last.id && (spot.isFinal || (aim === last && last.id === place.id));
  const mustWaitFor = (lane: Lane) =>
    spot.hasDependencies && !isPastWaiting(was, place) && isPastWaiting(workflow, lane);
  const isOpen = (lane: Lane) =>
    ((ways.has(lane) && !mustWaitFor(lane)) || spot.isFinal) && (lane !== last || spot.mayBeLast);
  const to = isFinished ? last : (path.slice(0, path.indexOf(aim) + 1).findLast(isOpen) ?? workflow.first);

  const behind = path.slice(0, path.indexOf(to));
  const skipped = difference(behind, ways.get(to) ?? behind).map(({ id }) => id);
  const lacking = [
    ...difference(gatesOn(trailTo(workflow, aim)), passed),
    ...(mustWaitFor(aim) ? ['dependencies'] : []),
  ];
  const whyShort =
    aim === last && !spot.mayBeLast
      ? `${aim.name} is entered only through its gates`
      : `it has not passed ${list(lacking)}`;
  return {
    place: to,
    skipped: skipped.length > 0 ? skipped : undefined,
    why: to !== aim && !isFinished ? whyShort : to.id === place.id ? undefined : whyGone(workflow, place),
  };
}

function whyGone(workflow: Workflow, lane: Lane): string {
  const now = workflow.lanes.find(({ id }) => id === lane.id);
  return now ? `the cards of ${lane.name} go elsewhere` : `there is no ${lane.name} any more`;
}

/** The same lane, or a new one in its place, or else the nearest that the card came through and that is still there. */
function counterpartOf({ was, workflow }: Change, place: Lane, skipped?: string[]): Lane {
  const kept = (lane: Lane) => workflow.path.find(({ id }) => id === lane.id);
  const inItsPlace = workflow.path.length === was.path.length ? workflow.path[was.path.indexOf(place)] : undefined;
  const isNew = inItsPlace && !was.lanes.some(({ id }) => id === inItsPlace.id);
  const heir = place === was.last ? workflow.last : isNew ? inItsPlace : undefined;
  return kept(place) ?? heir ?? compact(trailTo(was, place, skipped).map(kept)).at(-1) ?? workflow.first;
}

const trailTo = ({ path }: Workflow, lane: Lane, skipped: string[] = []) =>
  path.slice(0, path.indexOf(lane) + 1).filter(({ id }) => !skipped.includes(id));

/** Room in a lane proves nothing about a card, and a lane that asks for a person asks for more than its gate's name says. */
const proofBetween = (from: Lane, to: Lane): string[] => [
  ...gatesBetween(from, to).filter((gate) => gate !== 'wip' && gate !== 'dependencies'),
  ...(to.needsApproval ? ['needs_approval'] : []),
];

const gatesOn = (trail: Lane[]) => [
  ...new Set(trail.slice(1).flatMap((to, step) => proofBetween(trail[step] ?? to, to))),
];

/** For each lane that these gates are enough for, the way there that is most like the one that the card took. */
function waysOpenTo(workflow: Workflow, passed: string[], skipped: string[]): Map<Lane, Lane[]> {
  const likeness = (way: Lane[]) => sumBy(way, ({ id }) => (skipped.includes(id) ? -1 : 1));
  const ways = new Map([[workflow.first, [workflow.first]]]);
  for (const from of workflow.path) {
    const way = ways.get(from);
    if (!way) continue;
    for (const to of workflow.onward(from)) {
      if (difference(proofBetween(from, to), passed).length > 0) continue;
      ways.set(to, maxBy(compact([ways.get(to), [...way, to]]), likeness) ?? way);
    }
  }
  return ways;
}

/** The lanes that an admin typed, by id, unless one would take cards past a gate. */
export function nameLanes(was: Workflow, workflow: Workflow, typed: Change['named']): Change | Refusal {
  const named: Change['named'] = [];
  for (const pair of typed) {
    const [from, to] = [was.find(pair.from), workflow.find(pair.to)];
    if (!from) return noLane(pair.from, 'The present', was);
    if (!to) return noLane(pair.to, 'The new', workflow);
    if (named.some((one) => one.from === from.id)) return invalid(`Name one lane for the cards of ${from.name}.`);
    named.push({ from: from.id, to: to.id });
  }
  const change = { was, workflow, named };
  for (const { from, to } of named) {
    const { lane, why } = placeAfter(change, { lane: from, isFinal: false });
    if (lane.id === to) continue;
    const refused = `A card of ${was.lane(from).name} cannot go to ${workflow.lane(to).name}: ${why}.`;
    return invalid(`${refused} Name ${lane.id}, an earlier lane or a holding lane.`, 'transition');
  }
  return change;
}

const noLane = (typed: string, which: string, { lanes }: Workflow) =>
  invalid(
    `${which} workflow has no lane "${clip(typed, 60)}". Use one of: ${list(
      lanes.map(({ id }) => id),
      30,
    )}.`,
  );

/** Whether whoever holds a card in this lane was given other work than the lane now has. */
export function hasNewWork({ was, workflow }: Change, laneId: string): boolean {
  const workIn = (one: Workflow) => {
    const lane = one.lane(laneId);
    // Which of the two writes the summary is a matter of settings.
    const playing = lane.specialists.map(({ id }) => (id === SUMMARISERS.pull_request ? SUMMARISERS.push : id));
    return JSON.stringify([playing, lane.writes, lane.builds, one.isLast(lane)]);
  };
  return workIn(was) !== workIn(workflow);
}

/** Whether a move out of this lane could now be judged otherwise. */
export function hasNewGates({ was, workflow }: Change, laneId: string): boolean {
  const gatesIn = (one: Workflow) => {
    const from = one.lane(laneId);
    const asked = (to: Lane) => [to.id, proofBetween(from, to), to.wipLimit, from.artifacts, to.artifacts];
    return JSON.stringify(one.onward(from).map(asked));
  };
  return gatesIn(was) !== gatesIn(workflow);
}
