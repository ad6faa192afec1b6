import type { Entry } from './run.operations';

export interface TextBlock {
  seq: number;
  kind: string;
  text: string;
}

interface ToolBlock {
  seq: number;
  calls: Entry[];
}

export type Block = TextBlock | ToolBlock;

export function mergeEntries(known: Entry[], more: Entry[]): Entry[] {
  return [...new Map([...known, ...more].map((entry) => [entry.seq, entry])).values()].sort((a, b) => a.seq - b.seq);
}

/** The newest entries that have no gap. A long outage leaves one, and what lies before it counts as not yet loaded. */
export function unbrokenEnd(entries: Entry[]): Entry[] {
  return entries.slice(entries.findLastIndex(({ seq }, index) => entries[index - 1]?.seq !== seq - 1));
}

/** Joins the pieces of each text, and groups neighbouring calls. A call stands where it began, in its latest state. */
export function toBlocks(entries: Entry[]): Block[] {
  const latest = new Map(entries.map((entry) => [entry.callId, entry]));
  const blocks: Block[] = [];
  for (const { seq, kind, text, callId } of entries) {
    const last = blocks.at(-1);
    if (kind === 'tool') {
      const call = latest.get(callId);
      if (!call) continue;
      latest.delete(callId);
      if (last && 'calls' in last) last.calls.push(call);
      else blocks.push({ seq, calls: [call] });
    } else if (last && 'kind' in last && last.kind === kind && (kind === 'message' || kind === 'thought')) {
      last.text += text;
    } else if (text.trim()) {
      blocks.push({ seq, kind, text });
    }
  }
  return blocks;
}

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
  return [...counts].map(([[one, many], count]) => `${String(count)} ${count === 1 ? one : many}`).join(', ');
}
