import { uniq } from 'es-toolkit';
import type { FromSchema } from 'json-schema-to-ts';
import { ARTIFACT_KINDS, type ArtifactKind } from './artifact.js';
import type { Problem } from './documents/problem.js';
import { Schema, SLUG, TEXT } from './documents/schema.js';
import { parseYaml } from './documents/yaml.js';
import { GATE_NAMES, type LaneGateName } from './gates/gate.js';
import { Refusal } from './refusal.js';
import { SECTION_NAMES, type SectionName } from './sections.js';
import type { Specialist } from './specialist.js';

const GATES = { type: 'array', items: { enum: GATE_NAMES } } as const;

const WORKFLOW = {
  type: 'object',
  required: ['id', 'lanes'],
  additionalProperties: false,
  properties: {
    id: SLUG,
    name: TEXT,
    lanes: {
      type: 'array',
      minItems: 2,
      maxItems: 30,
      items: {
        type: 'object',
        required: ['id'],
        additionalProperties: false,
        properties: {
          id: SLUG,
          name: TEXT,
          entry: GATES,
          exit: GATES,
          specialist: SLUG,
          skip_when_met: { type: 'boolean' },
          wip_limit: { type: 'integer', minimum: 1 },
          needs_approval: { type: 'boolean' },
          artifacts: { type: 'array', items: { enum: ARTIFACT_KINDS } },
          holding: { type: 'boolean' },
        },
      },
    },
  },
} as const;

type WorkflowFile = FromSchema<typeof WORKFLOW>;
type LaneFile = WorkflowFile['lanes'][number];
type Specialists = ReadonlyMap<string, Specialist>;
const workflowSchema = new Schema<WorkflowFile>(WORKFLOW);

export interface Lane {
  id: string;
  name: string;
  entry: LaneGateName[];
  exit: LaneGateName[];
  specialist: Specialist | null;
  /** The sections that are written while a card is here. */
  writes: SectionName[];
  /** Whether code is written here. */
  builds: boolean;
  skipWhenMet: boolean;
  wipLimit: number | null;
  /** Whether a person must approve every card that enters. */
  needsApproval: boolean;
  /** The kinds that its `artifacts` gate asks for, if not the default. */
  artifacts: ArtifactKind[] | null;
  /** A lane beside the path, such as Blocked. */
  holding: boolean;
}

export class Workflow {
  /** The lanes that a card goes through, in order. */
  readonly path: Lane[];

  constructor(
    readonly id: string,
    readonly lanes: Lane[],
  ) {
    this.path = lanes.filter((lane) => !lane.holding);
  }

  get first(): Lane {
    return this.lane(this.path[0]?.id ?? '');
  }

  /** For a name that a caller typed. */
  find(name: string): Lane | undefined {
    const wanted = name.trim().toLowerCase();
    return this.lanes.find(({ id }) => id === wanted) ?? this.lanes.find((lane) => lane.name.toLowerCase() === wanted);
  }

  /** For an id that Sluice stored. */
  lane(id: string): Lane {
    const lane = this.lanes.find((candidate) => candidate.id === id);
    if (!lane) throw new Error(`The workflow ${this.id} has no lane ${id}`);
    return lane;
  }

  after(lane: Lane): Lane | undefined {
    return lane.holding ? undefined : this.path[this.path.indexOf(lane) + 1];
  }

  isLast(lane: Lane): boolean {
    return lane === this.path.at(-1);
  }

  /** The same, with another specialist in the last lane if `replaced` plays that. */
  withLast(specialist: Specialist | undefined, replaced: string): Workflow {
    const isReplaced = (lane: Lane) => this.isLast(lane) && lane.specialist?.id === replaced;
    if (!specialist || !this.lanes.some(isReplaced)) return this;
    return new Workflow(
      this.id,
      this.lanes.map((lane) => (isReplaced(lane) ? { ...lane, specialist } : lane)),
    );
  }

  /** The nearest lane, at or before this one, where code is written. From there on, story and plan are frozen. */
  buildLaneUpTo(lane: Lane): Lane | undefined {
    return this.path.slice(0, this.path.indexOf(lane) + 1).findLast(({ builds }) => builds);
  }
}

export function readWorkflow(yaml: string, fileName: string, specialists: Specialists): Workflow | Refusal {
  const file = workflowSchema.read(parseYaml(yaml, fileName), (read) => [
    ...checkLanes(read.lanes, specialists),
    ...checkGatesCanOpen(toWorkflow(read, specialists)),
    ...checkApprovalHasCommit(toWorkflow(read, specialists)),
  ]);
  return file instanceof Refusal ? file : toWorkflow(file, specialists);
}

function toWorkflow({ id, lanes }: WorkflowFile, specialists: Specialists): Workflow {
  const path = lanes.filter((lane) => !lane.holding);
  const after = (lane: LaneFile) => (lane.holding ? undefined : path[path.indexOf(lane) + 1]);
  return new Workflow(
    id,
    lanes.map((lane) => toLane(lane, after(lane), specialists)),
  );
}

/** A story and a plan can come with the card. A report or a review needs a lane in which to be written. */
function checkGatesCanOpen(workflow: Workflow): Problem[] {
  return workflow.path.flatMap((lane, place) => {
    const written = workflow.path.slice(0, place + 1).flatMap(({ writes }) => writes);
    const gatesOut = [...lane.exit, ...(workflow.after(lane)?.entry ?? [])];
    return (['report', 'review'] as const)
      .filter((section) => gatesOut.includes(section) && !written.includes(section))
      .map((section) => ({
        path: ['lanes', workflow.lanes.indexOf(lane)],
        message: `cannot be left: that needs a ${section}, and no lane up to here writes one`,
      }));
  });
}

function checkApprovalHasCommit({ path, lanes }: Workflow): Problem[] {
  const beforeCode = path.slice(
    0,
    Math.max(
      0,
      path.findIndex(({ builds }) => builds),
    ),
  );
  return beforeCode
    .filter((lane, place) => [...lane.exit, ...(path[place + 1]?.entry ?? [])].includes('approval'))
    .map((lane) => ({
      path: ['lanes', lanes.indexOf(lane)],
      message: 'cannot be left: an approval is of a commit, and code is written only in a later lane',
    }));
}

function toLane(lane: LaneFile, next: LaneFile | undefined, specialists: Specialists): Lane {
  const specialist = specialists.get(lane.specialist ?? '') ?? null;
  const gatesOut: string[] = [...(lane.exit ?? []), ...(next?.entry ?? [])];
  const writes = SECTION_NAMES.filter((section) =>
    specialist ? section === specialist.writes : gatesOut.includes(section),
  );
  const judgesCode = ['committed', 'scope', 'fitness', 'criteria', 'ci'].some((gate) => gatesOut.includes(gate));
  // A setting that no gate enforced would be a lie.
  const implied = (gate: LaneGateName, setting: unknown) => (setting && !lane.entry?.includes(gate) ? [gate] : []);
  return {
    id: lane.id,
    name: lane.name ?? lane.id,
    entry: uniq([
      ...(lane.entry ?? []),
      ...implied('wip', lane.wip_limit),
      ...implied('approval', lane.needs_approval),
    ]),
    exit: uniq([...(lane.exit ?? []), ...implied('artifacts', lane.artifacts)]),
    specialist,
    writes,
    builds: writes.includes('report') || (judgesCode && !writes.includes('review')),
    skipWhenMet: lane.skip_when_met ?? false,
    wipLimit: lane.wip_limit ?? null,
    needsApproval: lane.needs_approval ?? false,
    artifacts: lane.artifacts ?? null,
    holding: lane.holding ?? false,
  };
}

function checkLanes(lanes: LaneFile[], specialists: Specialists): Problem[] {
  const path = lanes.filter((lane) => !lane.holding);
  if (path.length < 2) return [{ path: ['lanes'], message: 'needs at least 2 lanes that are not holding lanes' }];

  return lanes.flatMap((lane, index) => {
    const problems: Problem[] = [];
    const forbid = (keys: (keyof LaneFile)[], why: string) => {
      const given = keys.filter((key) => [lane[key] ?? []].flat().length > 0);
      problems.push(...given.map((key) => ({ path: ['lanes', index, key], message: why })));
    };
    if (lanes.findIndex(({ id }) => id === lane.id) < index) forbid(['id'], 'is already the id of another lane');
    if (!specialists.has(lane.specialist ?? '')) {
      forbid(['specialist'], `must be one of: ${[...specialists.keys()].join(', ')}`);
    }
    if (lane.exit?.includes('wip')) forbid(['exit'], 'cannot hold wip, which is an entry gate');
    if (lane.holding)
      forbid(
        ['entry', 'exit', 'wip_limit', 'needs_approval', 'artifacts', 'skip_when_met'],
        'cannot be set on a holding lane',
      );
    if (lane.holding && specialists.get(lane.specialist ?? '')?.writes) {
      forbid(['specialist'], 'writes a section, which none may in a holding lane');
    }
    if (lane === path[0])
      forbid(['entry', 'wip_limit', 'needs_approval'], 'cannot be set on the first lane, where cards are born');
    if (lane === path.at(-1)) {
      forbid(['exit'], 'cannot be set on the last lane, which cards do not leave');
      if (!lane.entry?.includes('artifacts'))
        forbid(['artifacts'], "needs artifacts among the last lane's entry gates");
    }
    return problems;
  });
}
