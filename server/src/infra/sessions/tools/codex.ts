import { look } from '../../executors/sandbox/paths.js';
import { stampOf } from '../cache.js';
import { Head, textAt, valueAt } from '../head.js';
import { promptIn } from '../prompt.js';
import { readingOf, titleOf, type Reading } from '../reading.js';
import type { Scan, SessionFile } from '../scan.js';
import type { Tool } from '../tool.js';

/** A line for each time that a session was named: room for about 250,000. */
const MOST_INDEX_BYTES = 32 * 1024 * 1024;

export const codex: Tool = {
  id: 'codex',
  name: 'Codex',
  command: 'codex',
  resume: ['resume', '{id}'],
  async sessionsIn(scan) {
    const home = scan.place('$CODEX_HOME', '~/.codex');
    const readings = await scan.files(`${home}/sessions`, '**/*.jsonl', read);
    const names = new Map(await namesIn(`${home}/session_index.jsonl`, scan).catch(() => []));
    return readings.map((one) => {
      const title = typeof one === 'object' && names.get(one.id);
      return title ? { ...one, title } : one;
    });
  },
};

function read({ head, updatedAt }: SessionFile): Reading {
  const meta = head.first('"session_meta"', (row) => textAt(row, 'type') === 'session_meta' && valueAt(row, 'payload'));
  if (!meta) return 'skipped';
  if (valueAt(meta, 'source.subagent') ?? valueAt(meta, 'source.internal')) return 'ignored';
  return readingOf('codex', {
    id: textAt(meta, 'id'),
    cwd: textAt(meta, 'cwd'),
    branch: textAt(meta, 'git.branch'),
    title: undefined,
    // The events hold only what was typed. The model's messages also hold what Codex adds in the user's name.
    firstPrompt:
      head.first('"UserMessage"', (row) => promptIn(valueAt(row, 'payload.item.content'))) ??
      head.first('"user_message"', (row) => promptIn(valueAt(row, 'payload.message'))) ??
      head.first(
        '"user"',
        (row) => textAt(row, 'payload.role') === 'user' && promptIn(valueAt(row, 'payload.content')),
      ),
    startedAt: valueAt(meta, 'timestamp'),
    updatedAt,
  });
}

async function namesIn(index: string, { cache, pace }: Scan): Promise<[id: string, name: string][]> {
  const stats = look(index);
  if (!stats?.isFile()) return [];
  const known = cache.get(index, stampOf(stats)) as [string, string][] | undefined;
  if (known) return known;

  const names: [string, string][] = [];
  await pace.each(new Head(index, Math.min(stats.size, MOST_INDEX_BYTES)).rows(), (row) => {
    const [id, name] = [textAt(row, 'id'), titleOf(textAt(row, 'thread_name') ?? '')];
    if (id && name) names.push([id, name]);
  });
  return cache.set(index, stampOf(stats), names);
}
