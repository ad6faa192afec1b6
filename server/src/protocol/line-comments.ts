import { spelledOut, type Side } from './diff.js';
import { clip, counted, fenced, list, short } from './text.js';

export interface LineComment {
  id: string;
  commit: string;
  path: string;
  side: Side;
  line: number;
  /** The id of the file's content that `line` counts in, by which the line is followed through later commits. */
  blob: string;
  quote: string;
  text: string;
}

/** What one person sends back at once. */
export interface Batch {
  /** Its sender chooses it, so that a request that is repeated sends nothing again. */
  id: string;
  /** Who wrote it on the forge, if it came from there. */
  author?: string;
  commit: string;
  note: string;
  comments: LineComment[];
}

export type SentBatch = Batch & { by: string; at: Date };

const placesOf = (comments: LineComment[]) => comments.map(({ path, line }) => `${clip(path, 100)}:${line}`);

export function countOf({ note, comments: { length } }: Batch): string {
  return [length > 0 && counted(length, 'line comment'), note && 'a note'].filter(Boolean).join(' and ');
}

/** Short enough for a line of history, however large the batch. */
export function summaryOf({ commit, note, comments }: Batch): string {
  const places = comments.length > 0 && `See the comments on ${list(placesOf(comments), 3)}.`;
  return [`${short(commit)} needs changes.`, clip(note, 300), places].filter(Boolean).join(' ');
}

/** A batch in full, as a section of a brief. */
export function briefOn({ by, commit, note, comments }: SentBatch): string[] {
  return [
    `## What ${by} asks of ${short(commit)}`,
    'Deal with each point, or say in your report why you did not.',
    note && fenced(note),
    ...comments.map((comment) => {
      const { path, side, line, quote, text } = comment;
      const where = side === 'old' ? `, a line that ${short(comment.commit)} removes` : `, at ${short(comment.commit)}`;
      return `${spelledOut(path)}:${line}${where}\n${fenced(`> ${spelledOut(quote)}\n\n${text}`)}`;
    }),
  ];
}
