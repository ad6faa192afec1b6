import { counted } from '../../ui/counted';
import { piecesOf, type Piece } from '../../ui/markdown-pieces';
import { firstOf, type Excerpt } from './excerpt';
import type { Entry } from './run.operations';

/** A row of calls ends at each multiple of this many entries, so that it is short and is not remade by an earlier page. */
const ENTRIES_IN_ROW = 200;

interface Said {
  seq: number;
  at: number;
  kind: string;
  text: string;
}

interface Calls {
  seq: number;
  calls: Entry[];
}

/** One item of the virtual list. Its key stays the same as pages come and go around it. */
export type Row = { key: string } & ({ piece: Piece } | Said | Calls);

export function toRows(excerpt: Excerpt): Row[] {
  const rows = toBlocks(excerpt).flatMap((block): Row[] =>
    'text' in block && block.kind === 'message'
      ? Array.from(piecesOf(block.text, block.at), (piece) => ({ key: `at ${piece.at}`, piece }))
      : [{ key: `entry ${block.seq}`, ...block }],
  );
  // The first row may have begun in an earlier page. That page would remake it, and the reader would lose their place.
  return firstOf(excerpt) > 1 && rows.length > 1 ? rows.slice(1) : rows;
}

/** Joins the pieces of each text, and groups neighbouring calls. A call stands where it began, in its latest state. */
function toBlocks({ entries, origin }: Excerpt): (Said | Calls)[] {
  const blocks: (Said | Calls)[] = [];
  // An agent may use an id again once its call has ended, so only calls that are under way are remembered.
  const open = new Map<string | null, { calls: Entry[]; index: number }>();
  let at = origin;
  for (const entry of entries) {
    const { seq, kind, text, callId } = entry;
    const last = blocks.at(-1);
    if (kind === 'tool') {
      const { calls, index } = open.get(callId) ?? placeFor(seq, blocks);
      calls[index] = entry;
      if (isUnderWay(entry)) open.set(callId, { calls, index });
      else open.delete(callId);
    } else if (last && 'kind' in last && last.kind === kind && (kind === 'message' || kind === 'thought')) {
      last.text += text;
    } else if (text.trim()) {
      blocks.push({ seq, at, kind, text });
    }
    at += text.length;
  }
  return blocks;
}

function placeFor(seq: number, blocks: (Said | Calls)[]) {
  const last = blocks.at(-1);
  const fits = last && 'calls' in last && Math.floor(last.seq / ENTRIES_IN_ROW) === Math.floor(seq / ENTRIES_IN_ROW);
  const row = fits ? last : { seq, calls: [] };
  if (!fits) blocks.push(row);
  return { calls: row.calls, index: row.calls.length };
}

export const isUnderWay = ({ status }: Entry) => status === 'pending' || status === 'in_progress';

const NOUNS: Partial<Record<string, [one: string, many: string]>> = {
  read: ['read', 'reads'],
  edit: ['edit', 'edits'],
  execute: ['command', 'commands'],
  search: ['search', 'searches'],
  fetch: ['fetch', 'fetches'],
};
const OTHER: [string, string] = ['tool call', 'tool calls'];

/** As in "2 edits, 1 command". */
export function countCalls(calls: Entry[]): string {
  const counts = new Map<[string, string], number>();
  for (const { toolKind } of calls) {
    const noun = NOUNS[toolKind ?? ''] ?? OTHER;
    counts.set(noun, (counts.get(noun) ?? 0) + 1);
  }
  return [...counts].map(([[one, many], count]) => counted(count, one, many)).join(', ');
}

export type FileEdit = NonNullable<Entry['edits']>[number];

/** Each file once. Its counts are unknown if those of any of its edits are. */
export function filesOf(calls: Entry[]): FileEdit[] {
  const add = (a: number | null, b: number | null) => (a === null || b === null ? null : a + b);
  const files = new Map<string, FileEdit>();
  for (const { path, added, removed } of calls.flatMap(({ edits }) => edits ?? [])) {
    const sum = files.get(path) ?? { added: 0, removed: 0 };
    files.set(path, { path, added: add(sum.added, added), removed: add(sum.removed, removed) });
  }
  return [...files.values()];
}
