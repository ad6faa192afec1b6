// Session files in the shapes that the tools write.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from './scratch.js';

export const STARTED = '2027-01-02T05:16:17.000Z';

export const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export const idOf = (number) => `${number.toString(16).padStart(8, '0')}-0000-4000-8000-000000000000`;

export const claudeRow = (sessionId, cwd, content, more = {}) => ({
  ...{ type: 'user', isSidechain: false, message: { role: 'user', content } },
  ...{ timestamp: STARTED, cwd, sessionId, gitBranch: 'work', ...more },
});

/** Each gives one session's files, by their paths in HOME. */
export const STORES = {
  claude: (id, cwd, prompt) => ({
    [`.claude/projects/${cwd.replaceAll('/', '-')}/${id}.jsonl`]: lines(
      { type: 'queue-operation', operation: 'enqueue', sessionId: id },
      claudeRow(id, cwd, [{ type: 'text', text: prompt }]),
    ),
  }),
  codex: (id, cwd, prompt) => ({
    [`.codex/sessions/2027/01/02/rollout-2027-01-02T05-16-17-${id}.jsonl`]: lines(
      { type: 'session_meta', payload: { id, cwd, timestamp: STARTED, source: 'cli', git: { branch: 'work' } } },
      ...['# AGENTS.md instructions for here', '<environment_context>\n</environment_context>', prompt].map((text) => ({
        type: 'response_item',
        payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
      })),
    ),
  }),
  gemini: (id, cwd, prompt) => ({
    [`.gemini/tmp/${cwd.split('/').at(-1)}/.project_root`]: cwd,
    [`.gemini/tmp/${cwd.split('/').at(-1)}/chats/session-2027-01-02T05-16-${id.slice(0, 8)}.jsonl`]: lines(
      { sessionId: id, startTime: STARTED, kind: 'main' },
      { type: 'user', content: [{ text: '<session_context>\nToday is Saturday.\n</session_context>' }] },
      { type: 'user', content: [{ text: prompt }] },
    ),
  }),
  qwen: (id, cwd, prompt) => ({
    [`.qwen/projects/${cwd.replaceAll('/', '-')}/chats/${id}.jsonl`]: lines({
      ...{ sessionId: id, type: 'user', cwd, gitBranch: 'work', timestamp: STARTED },
      message: { role: 'user', parts: [{ text: prompt }] },
    }),
  }),
};

/** Sparse files of 2 MB, spread over four tools and 100 projects. */
export function writeManySessions(home, count, from = 0) {
  const stores = Object.values(STORES);
  for (let number = from; number < from + count; number++) {
    const prompt = `Task ${number}: ${'find why the totals are wrong, and mend them. '.repeat(4)}`;
    const files = stores[number % 4](idOf(number), `/home/dev/project-${Math.floor(number / 4) % 100}`, prompt);
    writeFiles(home, files);
    truncateSync(join(home, Object.keys(files).at(-1)), 2 * 1024 * 1024);
  }
}

export const OPENCODE_STORE = '.local/share/opencode/opencode.db';

/** The columns of OpenCode's database that are read, in the journal mode that it uses. */
export const OPENCODE_TABLES = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = OFF;
  CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
  CREATE TABLE message (id PRIMARY KEY, session_id, time_created);
  CREATE TABLE part (id PRIMARY KEY, message_id, data);`;

export const opencodeRows = (id, cwd, prompt, { title = `New session - ${STARTED}`, parent = '' } = {}) => `
  INSERT INTO session VALUES ('${id}', nullif('${parent}', ''), '${cwd}', '${title}', ${Date.parse(STARTED)}, ${Date.parse(STARTED)});
  INSERT INTO message VALUES ('${id}-1', '${id}', 1);
  INSERT INTO part VALUES
    ('${id}-a', '${id}-1', '{"type":"text","synthetic":true,"text":"Called the Read tool"}'),
    ('${id}-b', '${id}-1', '${JSON.stringify({ type: 'text', text: prompt })}'),
    ('${id}-c', '${id}-1', '{"type":');`;
