import { isAbsolute, relative } from 'node:path';
import { clip } from '../../protocol/text.js';
import type { FileEdit } from '../../protocol/transcript.js';
import type { ToolCall } from './open-calls.js';

const MOST_FILES = 20;

/** The files of an edit. An agent may send its diffs before the call ends, after, or both, and the last word holds. */
export function editsOf({ proposal, content }: ToolCall, paths: string[], cwd: string): FileEdit[] {
  const said = [content, proposal].map((parts) => (parts ?? []).filter((part) => part.type === 'diff'));
  const diffs = said.find(({ length }) => length > 0) ?? [];
  const edits = new Map<string, FileEdit>();
  for (const path of paths.map((one) => shortened(one, cwd))) edits.set(path, { path, added: null, removed: null });
  for (const diff of diffs) {
    const path = shortened(diff.path, cwd);
    const [earlier, { added, removed }] = [edits.get(path), countLines(diff.oldText ?? '', diff.newText)];
    edits.set(path, { path, added: (earlier?.added ?? 0) + added, removed: (earlier?.removed ?? 0) + removed });
  }
  return [...edits.values()].slice(0, MOST_FILES);
}

function shortened(path: string, cwd: string): string {
  const inside = isAbsolute(path) ? relative(cwd, path) : path;
  return clip(inside.startsWith('../') ? path : inside, 300);
}

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** A line that only moved is not counted. A true diff would cost more than the text's length, on the server's thread. */
function countLines(before: string, after: string) {
  const balance = new Map<string, number>();
  for (const line of linesOf(before)) balance.set(line, (balance.get(line) ?? 0) - 1);
  for (const line of linesOf(after)) balance.set(line, (balance.get(line) ?? 0) + 1);
  const counts = { added: 0, removed: 0 };
  for (const count of balance.values()) counts[count > 0 ? 'added' : 'removed'] += Math.abs(count);
  return counts;
}
