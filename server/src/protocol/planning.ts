import { mapValues, omit, union } from 'es-toolkit';
import type { Signature } from './actor.js';
import type { Card } from './card.js';
import type { Sections } from './sections.js';
import { digest, fenced } from './text.js';

/** Where a card's plan stands. Here the plan is all that says what is to be done: story, plan and custom sections. */
export interface Planning {
  /** Rises with each change to any of them, or to the card's repository. */
  revision: number;
  /** Ids of those who have changed it while the card asked for its approval. */
  editors?: string[];
  /** A person's last word on it. One with a note asks for changes. */
  verdict?: { revision: number; by: string; note?: string };
}

export type PlanEvent =
  | { type: 'plan_approved'; revision: number; digests: Record<string, string> }
  | { type: 'plan_returned'; revision: number; note: string };

const OUTCOMES = ['report', 'review', 'summary'] as const;

export const isPlanned = (section: string) => !OUTCOMES.some((outcome) => outcome === section);

export const plannedIn = (sections: Sections): Record<string, unknown> => omit(sections, OUTCOMES);

export const digestsOf = (sections: Sections) =>
  mapValues(plannedIn(sections), (section) => digest(JSON.stringify(section)));

/** What a card held before revisions were kept is its first. */
export const planningOf = ({ planning }: Pick<Card, 'planning'>): Planning => planning ?? { revision: 1 };

/** The names of the sections of the plan that writing these would change. */
export function revisedBy(written: Sections, present: Sections): string[] {
  const [before, after] = [plannedIn(present), plannedIn(written)];
  return Object.keys(after).filter((name) => JSON.stringify(after[name]) !== JSON.stringify(before[name]));
}

export function afterWriting(card: Card, written: Sections, by: Signature): Partial<Card> {
  if (revisedBy(written, card.sections).length === 0) return {};
  return afterRevising(card, planningOf(card).revision + 1, by);
}

export function afterRevising(card: Card, revision: number, by: Signature): Partial<Card> {
  const { editors = [], verdict } = planningOf(card);
  const isAsking = card.attention?.reason === 'plan_approval';
  return { planning: { revision, verdict, editors: isAsking ? union(editors, [by.id]) : undefined } };
}

export function afterPlanEvent(event: PlanEvent, { name }: Signature): Partial<Card> {
  const { revision } = event;
  const note = event.type === 'plan_returned' ? event.note : undefined;
  return { planning: { revision, verdict: { revision, by: name, note } }, refusal: null };
}

export const inWords = (sections: string[]) => new Intl.ListFormat('en-GB').format(sections);

export const narratePlan = (event: PlanEvent, name: string) =>
  event.type === 'plan_approved'
    ? `${name} approved revision ${event.revision} of the ${inWords(Object.keys(event.digests))}.`
    : `${name} asked for changes to revision ${event.revision} of the plan.`;

export function briefOnChanges(card: Card): string {
  const { verdict, revision } = planningOf(card);
  if (!verdict?.note) return '';
  const heading = `## Changes that a person asked for\n\n${verdict.by} read revision ${verdict.revision} of the plan`;
  return `${heading}, which is now at ${revision}, and wrote:\n${fenced(verdict.note)}`;
}
