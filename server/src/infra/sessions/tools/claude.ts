import { basename } from 'node:path';
import { textAt, valueAt, type Head } from '../head.js';
import { promptIn } from '../prompt.js';
import { readingOf, type Reading } from '../reading.js';
import type { SessionFile } from '../scan.js';
import type { Tool } from '../tool.js';

export const claude: Tool = {
  id: 'claude',
  name: 'Claude Code',
  command: 'claude',
  resume: ['--resume', '{id}'],
  sessionsIn: (scan) => scan.files(`${scan.place('$CLAUDE_CONFIG_DIR', '~/.claude')}/projects`, '*/*.jsonl', read),
};

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

function read({ path, head, updatedAt }: SessionFile): Reading {
  const opening = head.first('"user"', (row) => textAt(row, 'type') === 'user' && row);
  if (!opening) return 'skipped';
  if (valueAt(opening, 'isSidechain')) return 'ignored';

  const name = basename(path, '.jsonl');
  const firstPrompt = head.first('"user"', (row) => isPersons(row) && promptIn(valueAt(row, 'message.content')));
  return readingOf('claude', {
    // It resumes by the file's name, and a fork's first rows may name the session that it came from.
    id: UUID.test(name) ? name : textAt(opening, 'sessionId'),
    cwd: textAt(opening, 'cwd'),
    branch: textAt(opening, 'gitBranch'),
    title:
      head.last('"customTitle"', (row) => textAt(row, 'customTitle')) ??
      head.last('"aiTitle"', (row) => textAt(row, 'aiTitle')) ??
      (firstPrompt ? undefined : answeredCommand(head)),
    firstPrompt,
    startedAt: valueAt(opening, 'timestamp'),
    updatedAt,
  });
}

const isPersons = (row: unknown) =>
  textAt(row, 'type') === 'user' && !['isMeta', 'isSidechain', 'isCompactSummary'].some((flag) => valueAt(row, flag));

/** A session may be one command, such as `/review 12`. One that only changed a setting has no answer. */
function answeredCommand(head: Head): string | undefined {
  if (!head.first('"assistant"', (row) => textAt(row, 'type') === 'assistant')) return undefined;
  const echo = head.last('<command-name>', (row) => isPersons(row) && textAt(row, 'message.content'));
  return ['name', 'args'].map((tag) => new RegExp(`<command-${tag}>([^<]*)`).exec(echo ?? '')?.[1]).join(' ');
}
