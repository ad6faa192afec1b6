import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../../protocol/text.js';
import { look } from '../../executors/sandbox/paths.js';
import { stampOf } from '../cache.js';
import { textAt, valueAt } from '../head.js';
import type { Pace } from '../pace.js';
import { promptIn } from '../prompt.js';
import { readingOf, type Reading } from '../reading.js';
import type { Tool } from '../tool.js';

const SESSIONS = 'SELECT id, directory, title, time_created, time_updated FROM session WHERE parent_id IS NULL';

/** A synthetic part is one that OpenCode added, such as the text of a file that the prompt names. */
const FIRST_PROMPT = `
  SELECT json_extract(data, '$.text') AS text FROM part
  WHERE message_id = (SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id LIMIT 1)
    AND CASE WHEN json_valid(data) THEN data ->> 'type' = 'text' AND data ->> 'synthetic' IS NOT 1 END
  ORDER BY id`;

/** What it calls a session until a model has named it. */
const NO_TITLE = /^New session - \d{4}-/;

export const opencode: Tool = {
  id: 'opencode',
  name: 'OpenCode',
  command: 'opencode',
  resume: ['--session', '{id}'],
  async sessionsIn(scan) {
    const folder = scan.place('$XDG_DATA_HOME/opencode', '~/.local/share/opencode');
    const named = resolve(folder, scan.env.OPENCODE_DB || 'opencode.db');
    const stats = look(named);
    if (!stats) return [];
    if (!stats.isFile()) return ['skipped'];

    // SQLite keeps its log beside the file that a link leads to.
    const path = realpathSync(named);
    const stamp = `${stampOf(stats)} ${stampOf(look(`${path}-wal`))}`;
    const known = scan.cache.get(path, stamp) as Reading[] | undefined;
    try {
      return known ?? scan.cache.set(path, stamp, await read(path, scan.pace));
    } catch (error) {
      throw new Error(`Cannot read ${path}: ${messageOf(error)}`, { cause: error });
    }
  },
};

async function read(path: string, pace: Pace): Promise<Reading[]> {
  const { DatabaseSync } = await import('@photostructure/sqlite');
  // Even a read-only connection makes a log and its index, and writes in the index, unless it is told one of these.
  const hasLog = ['-wal', '-shm'].every((ending) => look(path + ending)?.isFile());
  const url = new URL(hasLog ? '?mode=ro&readonly_shm=1' : '?immutable=1', pathToFileURL(path));
  const database = new DatabaseSync(url, { readOnly: true });
  try {
    const parts = database.prepare(FIRST_PROMPT);
    const readings: Reading[] = [];
    await pace.each(database.prepare(SESSIONS).iterate(), (row: unknown) => {
      const [id, title] = [textAt(row, 'id'), textAt(row, 'title')];
      const reading = readingOf('opencode', {
        id,
        cwd: textAt(row, 'directory'),
        title: title && NO_TITLE.test(title) ? undefined : title,
        firstPrompt: promptIn(parts.all(id ?? '')),
        startedAt: valueAt(row, 'time_created'),
        updatedAt: Number(valueAt(row, 'time_updated')),
      });
      readings.push(reading);
    });
    return readings;
  } finally {
    database.close();
  }
}
