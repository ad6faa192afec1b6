import { textAt, valueAt } from '../head.js';
import { promptIn } from '../prompt.js';
import { readingOf, type Reading } from '../reading.js';
import type { SessionFile } from '../scan.js';
import type { Tool } from '../tool.js';

export const qwen: Tool = {
  id: 'qwen',
  name: 'Qwen Code',
  command: 'qwen',
  resume: ['--resume', '{id}'],
  sessionsIn: (scan) =>
    scan.files(`${scan.place('$QWEN_RUNTIME_DIR', '$QWEN_HOME', '~/.qwen')}/projects`, '*/chats/*.jsonl', read),
};

function read({ head, updatedAt }: SessionFile): Reading {
  const opening = head.first('"sessionId"', (row) => textAt(row, 'cwd') && row);
  if (valueAt(opening, 'isSidechain')) return 'ignored';
  return readingOf('qwen', {
    id: textAt(opening, 'sessionId'),
    cwd: textAt(opening, 'cwd'),
    branch: textAt(opening, 'gitBranch'),
    title: head.last('"custom_title"', (row) => textAt(row, 'systemPayload.customTitle')),
    firstPrompt: head.first('"user"', promptOf),
    startedAt: valueAt(opening, 'timestamp'),
    updatedAt,
  });
}

/** A user's row with a subtype is a notification or a timer's. */
function promptOf(row: unknown): string | undefined {
  if (textAt(row, 'type') !== 'user' || valueAt(row, 'subtype')) return undefined;
  return promptIn(valueAt(row, 'systemPayload.displayText') ?? valueAt(row, 'message.parts'));
}
