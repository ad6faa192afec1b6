import type { ArtifactKind } from './artifact.js';
import type { Gate, LaneGateName } from './gates/gate.js';
import type { Specialist } from './specialist.js';
import type { CustomSection } from './workflows/custom-section.js';

export interface Lane {
  id: string;
  name: string;
  entry: LaneGateName[];
  exit: LaneGateName[];
  /** Those of its gates that the workflow itself defines. */
  customGates: ReadonlyMap<string, Gate>;
  /** The ids of the lanes that a card may go to. Where it goes from a holding lane depends on where it was. */
  moves: string[];
  /** They play in turn. */
  specialists: Specialist[];
  /** The last of them, who writes the lane's section. */
  specialist: Specialist | null;
  /** The sections that are written while a card is here. */
  writes: string[];
  /** Whether code is written here. */
  builds: boolean;
  /** Whether a person's message sends the card back to where its code was written. */
  personReviews: boolean;
  skipWhenMet: boolean;
  wipLimit: number | null;
  /** Whether a person must approve every card that enters. */
  needsApproval: boolean;
  /** The kinds that its `artifacts` gate asks for, if not the default. */
  artifacts: ArtifactKind[] | null;
  /** A lane beside the path, such as Blocked. */
  holding: boolean;
}

interface Parts {
  name: string;
  description: string | null;
  sections: ReadonlyMap<string, CustomSection>;
  /** The shipped ones, with its own laid over them. */
  specialists: ReadonlyMap<string, Specialist>;
}

export class Workflow {
  /** The lanes that a card goes through, in order. */
  readonly path: Lane[];
  readonly name: string;
  readonly description: string | null;
  readonly sections: Parts['sections'];
  readonly specialists: Parts['specialists'];

  constructor(
    readonly id: string,
    readonly lanes: Lane[],
    parts: Parts,
  ) {
    this.path = lanes.filter((lane) => !lane.holding);
    this.name = parts.name;
    this.description = parts.description;
    this.sections = parts.sections;
    this.specialists = parts.specialists;
  }

  get first(): Lane {
    return this.lane(this.path[0]?.id ?? '');
  }

  get last(): Lane {
    return this.lane(this.path.at(-1)?.id ?? '');
  }

  has(gate: LaneGateName): boolean {
    return this.path.some(({ entry, exit }) => entry.includes(gate) || exit.includes(gate));
  }

  /** Its cards name someone else's change, and have none of their own. */
  get onlyReviews(): boolean {
    return this.has('named_change');
  }

  /** For a name that a caller typed. */
  find(name: string): Lane | undefined {
    const wanted = name.trim().toLowerCase();
    return this.lanes.find(({ id }) => id === wanted) ?? this.lanes.find((lane) => lane.name.toLowerCase() === wanted);
  }

  /** For an id that Sluice stored. It may be of a lane that the board has just lost, where nothing happens. */
  lane(id: string): Lane {
    return this.lanes.find((candidate) => candidate.id === id) ?? bareLane(id);
  }

  /** The lanes that a forward move from this one may go to, nearest first. */
  onward(lane: Lane): Lane[] {
    const place = this.path.indexOf(lane);
    return place < 0 ? [] : this.path.filter((to, index) => index > place && lane.moves.includes(to.id));
  }

  /** Where a card goes next unless someone names another lane. */
  after(lane: Lane): Lane | undefined {
    return this.onward(lane)[0];
  }

  isLast(lane: Lane): boolean {
    return lane === this.path.at(-1);
  }

  /** The same, with another specialist in the last lane if `replaced` plays that. */
  withLast(specialistId: string, replaced: string): Workflow {
    const { last } = this;
    const specialist = this.specialists.get(specialistId);
    if (!specialist || last.specialist?.id !== replaced || last.specialist.writes !== specialist.writes) return this;
    const recast = { ...last, specialist, specialists: last.specialists.with(-1, specialist) };
    return new Workflow(this.id, this.lanes.with(this.lanes.indexOf(last), recast), this);
  }

  /** The nearest lane, at or before this one, where code is written. From there on, story and plan are frozen. */
  buildLaneUpTo(lane: Lane, skipped: string[] = []): Lane | undefined {
    return this.path
      .slice(0, this.path.indexOf(lane) + 1)
      .findLast(({ id, builds }) => builds && !skipped.includes(id));
  }
}

/** Neither a run nor a claim has anything to do here, so only a person would notice a card that stays. */
export const hasNoWork = ({ specialist, builds, writes }: Lane) => !specialist && !builds && writes.length === 0;

const bareLane = (id: string): Lane => ({
  id,
  name: id,
  entry: [],
  exit: [],
  customGates: new Map(),
  moves: [],
  specialists: [],
  specialist: null,
  writes: [],
  builds: false,
  personReviews: false,
  skipWhenMet: false,
  wipLimit: null,
  needsApproval: false,
  artifacts: null,
  holding: false,
});
