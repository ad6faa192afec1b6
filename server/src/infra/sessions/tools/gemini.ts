import { basename, dirname } from 'node:path';
import { digest } from '../../../protocol/text.js';
import { look } from '../../executors/sandbox/paths.js';
import { Head, MOST_HEAD_BYTES, textAt, valueAt } from '../head.js';
import { promptIn } from '../prompt.js';
import { readingOf, type Reading } from '../reading.js';
import type { SessionFile } from '../scan.js';
import type { Tool } from '../tool.js';

export const gemini: Tool = {
  id: 'gemini',
  name: 'Gemini CLI',
  command: 'gemini',
  resume: ['--resume', '{id}'],
  sessionsIn(scan) {
    const home = scan.place('$GEMINI_CLI_HOME/.gemini', '~/.gemini');
    const folders = new Map<string, string | undefined>();
    return scan.files(`${home}/tmp`, '*/chats/session-*.{jsonl,json}', (file) => {
      const project = dirname(dirname(file.path));
      if (!folders.has(project)) folders.set(project, folderOf(project, home));
      return read(file, folders.get(project));
    });
  },
};

function read({ path, head, updatedAt }: SessionFile, cwd: string | undefined): Reading {
  // Older versions wrote a session as one value.
  const isLines = path.endsWith('.jsonl');
  const record = isLines ? head.first('"sessionId"', (row) => row) : head.whole();
  if (textAt(record, 'kind') === 'subagent') return 'ignored';
  return readingOf('gemini', {
    id: textAt(record, 'sessionId'),
    cwd,
    title: head.last('"summary"', (row) => textAt(row, '$set.summary')) ?? textAt(record, 'summary'),
    firstPrompt: promptAmong(record) ?? (isLines ? head.first('"user"', promptAmong) : undefined),
    startedAt: valueAt(record, 'startTime'),
    updatedAt,
  });
}

/** A row is a message, or sets all of them at once. */
function promptAmong(row: unknown): string | undefined {
  return [valueAt(row, 'messages') ?? valueAt(row, '$set.messages') ?? row]
    .flat()
    .filter((message) => textAt(message, 'type') === 'user')
    .map((message) => promptIn(valueAt(message, 'displayContent') ?? valueAt(message, 'content')))
    .find(Boolean);
}

/** A session does not name its folder. Its project's is named by a marker, by the registry, or by the path's hash. */
function folderOf(project: string, home: string): string | undefined {
  const [marker, registry] = [`${project}/.project_root`, `${home}/projects.json`];
  if (look(marker)?.isFile()) return new Head(marker, 8192).text().trim();
  const projects = look(registry)?.isFile() && valueAt(new Head(registry, MOST_HEAD_BYTES).whole(), 'projects');
  const name = basename(project);
  return Object.entries(projects ?? {}).find(([folder, short]) => short === name || digest(folder) === name)?.[0];
}
