import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import { gatesInALine } from '../gates/gates.js';
import { summaryOf } from '../line-comments.js';
import { narrowPaths } from '../overlap.js';
import type { Review } from '../sections.js';
import { short } from '../text.js';
import { LESSON_LIMITS, type LessonDraft } from './lesson.js';

export const SETBACK_EVENTS = ['evidence_recorded', 'review_sent', 'move_refused', 'request_refused'] as const;

/** The rejection or failed gate that this event is, in words. A wait, and a fault of the machine, teach nothing. */
export function setbackIn(event: CardEvent): string | undefined {
  if (event.type === 'review_sent') return `Sent back: ${summaryOf(event.batch)}`;
  if (event.type === 'evidence_recorded') {
    const { kind, outcome, by, commit, summary } = event.evidence;
    if (outcome === 'rejected') return `${by.name} reviewed ${short(commit)}: ${summary}`;
    return outcome === 'fail' ? `The ${kind} gate failed on ${short(commit)}. ${summary}` : undefined;
  }
  if (event.type !== 'move_refused' && event.type !== 'request_refused') return undefined;
  const failed = event.unmet.filter(
    ({ gate, state, waitsFor }) => gate !== 'transition' && state === 'failed' && !waitsFor,
  );
  return failed.length > 0 ? `The move to ${event.to} was refused. ${gatesInALine(failed)}` : undefined;
}

/** The part of a fitness report that names what failed. */
interface Checked {
  dimensions: { results: { name: string; state: string }[] }[];
}

const MOST_FROM_ONE = 3;

/** The lessons for which a setback already has the words. */
export function lessonsIn(event: CardEvent, card: Card): LessonDraft[] {
  const planned = () => narrowPaths(card.sections).slice(0, LESSON_LIMITS.paths);
  return findingsIn(event)
    .slice(0, MOST_FROM_ONE)
    .map(({ text, file }) => ({ text, paths: file ? [file] : planned() }));
}

function findingsIn(event: CardEvent): { text: string; file?: string }[] {
  if (event.type === 'review_sent') return event.batch.comments.map(({ text, path }) => ({ text, file: path }));
  if (event.type !== 'evidence_recorded') return [];
  const { kind, outcome } = event.evidence;
  if (outcome === 'rejected') return ((event.detail as Review).findings ?? []).filter((one) => one.kind === 'bug');
  if (kind !== 'fitness' || outcome !== 'fail') return [];
  const { dimensions = [] } = (event.detail ?? {}) as Partial<Checked>;
  return dimensions
    .flatMap(({ results }) => results)
    .filter(({ state }) => state === 'fail')
    .map(({ name }) => ({ text: `A change here has failed the check "${name}". Run it before you ask for the move.` }));
}
