import { clamp, orderBy } from 'es-toolkit';
import { PathSet } from '../path-set.js';
import { fenced } from '../text.js';
import type { LessonDraft } from './lesson.js';

/** In bytes. Even the longest prompt leaves the least. */
const ROOM = { least: 350, most: 1500 };

const STEPS_A_LESSON = 100_000;

/**
 * Of lessons given newest first, those that apply. Those for files that the card has changed lead, then those for its
 * plan, then those for everywhere. Within each, one that names a file or a deep folder goes before a wide one.
 */
export function chooseLessons(lessons: LessonDraft[], planned: string[], changed: string[]): string[] {
  const places = [PathSet.ofFiles(changed), PathSet.ofGlobs(planned)];
  const ranked = lessons.flatMap(({ text, paths }) => {
    if (paths.length === 0) return { text, nearness: places.length, depth: 0 };
    const own = PathSet.ofGlobs(paths);
    const met = places.map((place) => own.meeting(place, STEPS_A_LESSON));
    const nearness = met.findIndex(({ length }) => length > 0);
    return nearness < 0 ? [] : { text, nearness, depth: Math.max(...met.flat().map(depthOf)) };
  });
  return orderBy(ranked, ['nearness', 'depth'], ['asc', 'desc']).map(({ text }) => text);
}

const depthOf = (glob: string) => glob.split('/').filter((name) => !name.includes('*')).length;

const sectionOf = (lessons: string[]) =>
  `## Lessons from earlier cards\n\n${fenced(lessons.map((text) => `- ${text}`).join('\n'))}`;

/** The first, or a long one might never be told, and as many more as fit in the bytes to spare. None is cut short. */
export function briefOnLessons(lessons: string[], spare: number): string {
  const room = clamp(spare, ROOM.least, ROOM.most);
  const kept = lessons.slice(0, 1);
  for (const next of lessons.slice(1)) if (Buffer.byteLength(sectionOf([...kept, next])) <= room) kept.push(next);
  return kept.length > 0 ? sectionOf(kept) : '';
}
