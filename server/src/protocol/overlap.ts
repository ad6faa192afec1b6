import { partition } from 'es-toolkit';
import type { BoardRules } from './board.js';
import { PRIORITIES, type Card, type Run } from './card.js';
import { spelledOut } from './diff.js';
import type { CardEvent } from './events.js';
import { tidyPath, unmatchedBy } from './globs.js';
import { PathSet } from './path-set.js';
import { planSchema, type Sections } from './sections.js';
import { schedulingOf } from './settings/scheduling.js';
import { clip, list } from './text.js';

/** A card whose run or claim is writing code at this moment. */
export interface Builder extends Pick<Card, 'id' | 'repository' | 'priority' | 'rank' | 'sections'> {
  runId: string;
}

/** The live run that a queued one waits for, and the paths of its own plan that the two share. */
export interface Overlap {
  runId: string;
  cardId: string;
  paths: string[];
}

/** How many runs from further back in the queue a run waits for. Without a limit, small cards could starve a wide one. */
const MOST_PASSES = 3;
const PATHS_KEPT = 20;
/** The end of the other run frees it. This is only when to look again if that never comes. */
const LOOK_AGAIN_MS = 60 * 60_000;

/** The whole repository, or all of its tests or docs. Nearly any plan could say that. */
const CATCH_ALL = /^(\*\*\/)*((tests?|__tests__|spec|docs?)(\/|$))?(\*\*(\/\*+)?)?$/;

export const plannedPaths = ({ plan }: Sections) => (planSchema.accepts(plan) ? plan.paths : []);

/** The planned paths that say where the work is. */
export const narrowPaths = (sections: Sections) =>
  plannedPaths(sections)
    .map(tidyPath)
    .filter((path) => !CATCH_ALL.test(path));

/** Those of them that are worth waiting for: not the files that every card adds a line to. */
export function ownPaths(sections: Sections, board: Pick<BoardRules, 'settings'>): string[] {
  const paths = narrowPaths(sections).map((path) => ({ path }));
  return (unmatchedBy(schedulingOf(board).shared_paths, paths) ?? paths).map(({ path }) => path);
}

/** The builders in the card's repository whose plans overlap its own. It compares only as far as it is read. */
export function* overlapsOf(card: Card, board: BoardRules, builders: Builder[]): Generator<Overlap, undefined> {
  let own: PathSet | undefined;
  for (const { id, runId, repository, sections } of builders) {
    if (id === card.id || repository !== card.repository) continue;
    own ??= PathSet.ofGlobs(ownPaths(card.sections, board));
    const paths = own.meeting(PathSet.ofGlobs(ownPaths(sections, board)));
    if (paths.length > 0) yield { runId, cardId: id, paths: paths.slice(0, PATHS_KEPT) };
  }
}

/** Whether the card's queued run must know who is building before it starts. */
export const mindsOverlaps = ({ run, lane, sections }: Card, board: BoardRules) =>
  run?.state === 'queued' &&
  !run.startsAnyway &&
  schedulingOf(board).avoid_overlaps &&
  board.workflow.lane(lane).builds &&
  sections.plan !== undefined;

/** What holds the run back behind a builder, or nothing if it may start. */
export function delayBehind(builders: Builder[], run: Run, card: Card, board: BoardRules, now: number): CardEvent[] {
  const { passedBy = [] } = run;
  const [ahead, behind] = partition(builders, (builder) => isAhead(builder, card));
  const passing = behind.filter(({ runId }) => passedBy.length < MOST_PASSES || passedBy.includes(runId));
  const [overlap] = overlapsOf(card, board, [...ahead, ...passing]);
  if (!overlap) return [];
  const isPass = passing.some(({ runId }) => runId === overlap.runId);
  return [
    { type: 'hold_ended' },
    { type: 'run_held', hold: { reason: 'overlap', until: now + LOOK_AGAIN_MS, overlap } },
    ...(isPass ? [{ type: 'passed_over', runId: overlap.runId } as const] : []),
  ];
}

function isAhead(one: Builder, other: Card): boolean {
  const lead = PRIORITIES.indexOf(other.priority) - PRIORITIES.indexOf(one.priority);
  return lead === 0 ? one.rank < other.rank : lead > 0;
}

export const namePaths = (paths: string[], most: number) =>
  list(
    paths.map((path) => clip(spelledOut(path), 60)),
    most,
  );
