import { uniq } from 'es-toolkit';
import { Schema, TEXT } from '../documents/schema.js';
import { tidyPath } from '../globs.js';
import { conflict, invalid, Refusal } from '../refusal.js';
import { clip, digest, inert } from '../text.js';

export const LESSON_LIMITS = { bytes: 400, paths: 20, pathLength: 300, perCard: 5, waiting: 50, accepted: 200 };

export interface LessonDraft {
  text: string;
  /** With none, it applies everywhere. */
  paths: string[];
}

/** What the caps and the search for a duplicate need to know of a repository's other lessons. */
export interface Shelf {
  twin: { id: number; state: string } | null;
  waiting: number;
  accepted: number;
  fromCard: number;
}

const draftSchema = new Schema<LessonDraft>({
  type: 'object',
  properties: {
    text: TEXT,
    paths: { type: 'array', maxItems: LESSON_LIMITS.paths, items: { ...TEXT, maxLength: LESSON_LIMITS.pathLength } },
  },
});

/** Unlike `oneLine`, it leaves no half of a character, and no double space where a control stood. */
export const storedLine = (text: string) => inert(text.toWellFormed()).replace(/\s+/g, ' ').trim();

/** For a finding that becomes a proposal, with nobody there to shorten it. */
export function fitted(text: string): string {
  if (Buffer.byteLength(text) <= LESSON_LIMITS.bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(LESSON_LIMITS.bytes - Buffer.byteLength('…')));
  return clip(text, read);
}

/** The draft as it is kept: one line of text, and paths as git gives them. */
export function readLesson({ text, paths }: LessonDraft): LessonDraft | Refusal {
  const value = { text: storedLine(text), paths: uniq(paths.map(storedLine).map(tidyPath).filter(Boolean)) };
  const draft = draftSchema.read({ value });
  if (draft instanceof Refusal) return draft;
  const bytes = Buffer.byteLength(draft.text);
  if (bytes > LESSON_LIMITS.bytes)
    return invalid(`The text has ${bytes} bytes, over the limit of ${LESSON_LIMITS.bytes}.`);
  const stray = draft.paths.find((path) => path.split('/').includes('..') || path.startsWith('!'));
  return stray
    ? invalid(`"${stray}" could match no file. Give globs from the repository's root, with no ".." or leading "!".`)
    : draft;
}

/** The same for texts that differ only in letter case, spaces and punctuation. */
export const wordingOf = (text: string) =>
  digest(
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\p{P}\s`]/gu, ''),
  ).slice(0, 16);

export function denyProposal({ twin, waiting, fromCard }: Shelf): Refusal | undefined {
  if (twin?.state === 'dismissed') return conflict('A person has dismissed this lesson before.');
  if (twin) return denyTwin(twin);
  if (fromCard >= LESSON_LIMITS.perCard) return conflict(`This card has proposed ${fromCard} lessons, the limit.`);
  return waiting >= LESSON_LIMITS.waiting ? conflict(`${waiting} lessons already wait for a person.`) : undefined;
}

export const denyTwin = (twin: Shelf['twin']) =>
  twin && twin.state !== 'dismissed' ? conflict(`Lesson ${twin.id} says that, and is ${twin.state}.`) : undefined;

export const denyAnother = ({ accepted }: Shelf) =>
  accepted >= LESSON_LIMITS.accepted
    ? conflict(`The repository has ${accepted} lessons, the limit. Remove one first.`)
    : undefined;
