import { uniq } from 'es-toolkit';
import type { LaneGateName } from '../gates/gate.js';
import { sectionGate } from '../gates/section.gate.js';
import { SECTION_NAMES } from '../sections.js';
import type { Specialist } from '../specialist.js';
import { Workflow, type Lane } from '../workflow.js';
import { CustomSection } from './custom-section.js';
import { spelled, type LaneFile, type WorkflowFile } from './file.js';

export type Specialists = ReadonlyMap<string, Specialist>;

const JUDGE_CODE = ['committed', 'scope', 'fitness', 'criteria', 'ci'];

export const withSpelling = (one: Specialist): Specialist =>
  one.writes ? { ...one, writes: spelled(one.writes) } : one;

export const specialistsOf = ({ specialists = [] }: WorkflowFile, shipped: Specialists): Specialists =>
  new Map([...shipped, ...specialists.map((one) => [one.id, withSpelling(one)] as const)]);

export const specialistIdsOf = ({ specialist = [] }: LaneFile) => [specialist].flat();

/** What a file means. It checks nothing. */
export function toWorkflow(file: WorkflowFile, shipped: Specialists): Workflow {
  const specialists = specialistsOf(file, shipped);
  const sections = new Map(
    Object.entries(file.sections ?? {}).map(([name, { description = null, schema }]) => [
      name,
      new CustomSection(name, description, schema),
    ]),
  );
  const lanes: Lane[] = [];
  for (const lane of file.lanes) lanes.push(toLane(lane, { file, sections, specialists, earlier: lanes }));
  const { id, name = id, description = null } = file;
  return new Workflow(id, lanes, { name, description, sections, specialists });
}

interface Surroundings {
  file: WorkflowFile;
  sections: Workflow['sections'];
  specialists: Specialists;
  earlier: Lane[];
}

function toLane(lane: LaneFile, { file, sections, specialists, earlier }: Surroundings): Lane {
  const later = file.lanes.slice(file.lanes.indexOf(lane) + 1).filter(({ holding }) => !holding);
  const moves = lane.holding ? [] : (lane.moves?.map(spelled) ?? usualMoves(lane, file.lanes, later[0]));
  const next = later.find(({ id }) => moves.includes(id));
  const gatesOut = [...(lane.exit ?? []), ...(next?.entry ?? [])].map(spelled);

  const playing = specialistIdsOf(lane).flatMap((id) => specialists.get(id) ?? []);
  const specialist = playing.at(-1) ?? null;
  // Asking for a custom section again does not open it again.
  const written = writtenBefore(lane, earlier);
  const unwritten = [...sections.keys()].filter((name) => !written.includes(name));
  const writes = specialist
    ? [specialist.writes ?? []].flat()
    : [...SECTION_NAMES, ...unwritten].filter((section) => gatesOut.includes(section));

  // A setting that no gate enforced would be a lie, and so would a schema.
  const named = (gates: string[] = []) => gates.map(spelled);
  const implied = (gate: string, setting: unknown) => (setting && !named(lane.entry).includes(gate) ? [gate] : []);
  const entry = [...named(lane.entry), ...implied('wip', lane.wip_limit), ...implied('approval', lane.needs_approval)];
  const ownSections = next ? writes.filter((name) => sections.has(name)) : [];
  const exit = [...named(lane.exit), ...implied('artifacts', lane.artifacts), ...ownSections];
  const personReviews = lane.person_reviews ?? false;
  // Once the code is reported on, a lane that has a job of its own only has that code checked again.
  const hasOwnJob = written.includes('report') && (specialist !== null || ownSections.length > 0);
  const takesCode =
    JUDGE_CODE.some((gate) => gatesOut.includes(gate)) && !writes.includes('review') && !hasOwnJob && !personReviews;
  const asked = [...sections.values()].filter(({ name }) => entry.includes(name) || exit.includes(name));
  return {
    id: lane.id,
    name: lane.name ?? lane.id,
    entry: uniq(entry) as LaneGateName[],
    exit: uniq(exit) as LaneGateName[],
    customGates: new Map(asked.map((section) => [section.name, sectionGate(section)])),
    moves: uniq(moves),
    specialists: playing,
    specialist,
    writes,
    builds: !onlyReviews(file) && (writes.includes('report') || takesCode),
    personReviews,
    skipWhenMet: lane.skip_when_met ?? false,
    wipLimit: lane.wip_limit ?? null,
    needsApproval: lane.needs_approval ?? false,
    artifacts: lane.artifacts ?? null,
    holding: lane.holding ?? false,
  };
}

const onlyReviews = ({ lanes }: WorkflowFile) =>
  lanes.some(({ entry = [], exit = [] }) => [...entry, ...exit].map(spelled).includes('named_change'));

const usualMoves = (lane: LaneFile, lanes: LaneFile[], next: LaneFile | undefined) =>
  lanes.filter((to, index) => to === next || to.holding === true || index < lanes.indexOf(lane)).map(({ id }) => id);

/** What the lanes that lead to this one write. */
function writtenBefore({ id }: LaneFile, earlier: Lane[]): string[] {
  const leading = [{ id, writes: [] as string[] }];
  for (const lane of earlier.toReversed()) if (leading.some((to) => lane.moves.includes(to.id))) leading.push(lane);
  return leading.flatMap(({ writes }) => writes);
}
