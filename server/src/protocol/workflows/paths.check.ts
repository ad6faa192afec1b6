import { intersection, union } from 'es-toolkit';
import type { Problem } from '../documents/problem.js';
import { gatesBetween, needsBetween } from '../gates/gates.js';
import type { Lane, Workflow } from '../workflow.js';

/** What is true of a card in a lane, by whichever way it came. */
interface Arrival {
  /** The sections that were written on every way, this lane included. */
  written: string[];
  /** Where its code was last written, for each way. Undefined stands for a way with no such lane. */
  builtIn: (Lane | undefined)[];
}

/** A card can reach every lane and leave it again, and every gate on every way can open. */
export function checkPaths(workflow: Workflow): Problem[] {
  const arrivals = arrivalsIn(workflow);
  return workflow.lanes.flatMap((lane, index) => {
    const arrival = arrivals.get(lane);
    const isReached = lane.holding ? workflow.path.some(({ moves }) => moves.includes(lane.id)) : arrival;
    const from = lane.holding ? 'a lane' : 'an earlier lane';
    const faults = [
      ...(isReached ? [] : [`cannot be reached. Add ${lane.id} to the moves of ${from}, or remove it`]),
      ...(arrival ? [...faultsOfLane(workflow, lane, arrival), ...faultsOfWriter(workflow, lane)] : []),
    ];
    return faults.map((message) => ({ path: ['lanes', index], message }));
  });
}

/** Forward moves go only to later lanes, so one pass in order sees every way. */
function arrivalsIn(workflow: Workflow): Map<Lane, Arrival> {
  const arrivals = new Map<Lane, Arrival>();
  const arrive = (lane: Lane, { written, builtIn }: Arrival) => {
    const now = { written: union(written, lane.writes), builtIn: lane.builds ? [lane] : builtIn };
    const other = arrivals.get(lane) ?? now;
    arrivals.set(lane, {
      written: intersection(now.written, other.written),
      builtIn: union(now.builtIn, other.builtIn),
    });
  };
  arrive(workflow.first, { written: [], builtIn: [undefined] });
  for (const lane of workflow.path) {
    const arrival = arrivals.get(lane);
    if (arrival) for (const to of workflow.onward(lane)) arrive(to, arrival);
  }
  return arrivals;
}

function faultsOfLane(workflow: Workflow, lane: Lane, arrival: Arrival): string[] {
  const onward = workflow.onward(lane);
  const unmendable = arrival.builtIn.filter((built) => built && built !== lane && !lane.moves.includes(built.id));
  return [
    ...(onward.length === 0 && !workflow.isLast(lane) ? ['has no way out. Add a later lane to its moves'] : []),
    ...unmendable.map((built) => `has no way back to ${built?.id}, where code is mended. Add that to its moves`),
    ...onward.flatMap((to) => faultsOfMove(workflow, lane, to, arrival)),
  ];
}

function faultsOfMove(workflow: Workflow, from: Lane, to: Lane, { written, builtIn }: Arrival): string[] {
  const gates: string[] = gatesBetween(from, to);
  // A story and a plan can come with the card, or from a person. The other sections need a lane in which to be written.
  const unwritten = ['report', 'review', ...workflow.sections.keys()].filter(
    (section) => gates.includes(section) && !written.includes(section),
  );
  const lacksCode = (gate: string) => builtIn.includes(undefined) && gates.includes(gate);
  const noCode = 'and a card can get here through no lane where code is written. Move that gate, or the lane';
  const isShortCut = workflow.path.indexOf(to) > workflow.path.indexOf(from) + 1;
  return [
    ...unwritten.map(
      (section) =>
        `that needs a ${section}, and a card can get here through no lane that writes one. Give one a specialist that does`,
    ),
    lacksCode('approval') && `an approval is of a commit, ${noCode}`,
    lacksCode('committed') && `that needs a commit, ${noCode}`,
    // Otherwise the commit that some earlier move judged would be the one to be delivered.
    from.builds &&
      isShortCut &&
      !needsBetween(from, to).work &&
      'no gate looks at the commit. Add committed to its exit',
  ].flatMap((fault) => (fault ? `cannot be left for ${to.id}: ${fault}` : []));
}

function faultsOfWriter(workflow: Workflow, lane: Lane): string[] {
  const [section] = lane.specialist ? lane.writes : [];
  const frozenFrom = (section === 'story' || section === 'plan') && workflow.buildLaneUpTo(lane);
  if (frozenFrom) return [`writes the ${section}, which is frozen from ${frozenFrom.id} on. Put it before that lane`];

  const isCustom = section !== undefined && workflow.sections.has(section);
  const writer = isCustom && workflow.path.find((other) => other !== lane && other.writes.includes(section));
  if (!writer || !workflow.isLast(lane)) return [];
  return [`would rewrite the ${section} of ${writer.id} after its last gate. Have it write another section`];
}
