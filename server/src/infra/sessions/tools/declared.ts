import { readdirSync } from 'node:fs';
import { join, parse, relative } from 'node:path';
import picomatch from 'picomatch';
import type { DeclaredTool } from '../../../protocol/sessions/tool-file.js';
import { look } from '../../executors/sandbox/paths.js';
import { textAt, valueAt } from '../head.js';
import { promptIn } from '../prompt.js';
import { readingOf, type Reading } from '../reading.js';
import type { Scan, SessionFile } from '../scan.js';
import { firstPlace, type Tool } from '../tool.js';

/** Where tools say whose a message is, and keep its text. */
const ROLES = ['role', 'type', 'message.role'];
const CONTENTS = ['content', 'message.content', 'message.parts', 'parts', 'text', 'message'];

export function toolOf(declaration: DeclaredTool): Tool {
  const { id, name = id, detect, resume, sessions } = declaration;
  return {
    id,
    name,
    command: detect?.command,
    resume: resume?.args,
    declaration,
    async sessionsIn(scan) {
      const found: Reading[][] = [];
      for (const glob of [sessions?.glob ?? []].flat()) found.push(await matching(glob, declaration, scan));
      return found.flat();
    },
  };
}

async function matching(pattern: string, tool: DeclaredTool, scan: Scan): Promise<Reading[]> {
  const { base, glob } = picomatch.scan(pattern, { unescape: true });
  const [start, rest] = glob ? [base, glob] : [parse(base).dir, parse(base).base];
  const root = firstPlace(scan.env, start);
  if (!root) return [];

  const folders = new Map<string, string | undefined>();
  return scan.files(root, rest, (file) => {
    const [dashed = ''] = relative(root, file.path).split('/');
    if (tool.sessions?.dashed_folder && !folders.has(dashed)) folders.set(dashed, undashed(dashesFor(dashed)));
    return read(tool, file, folders.get(dashed));
  });
}

function read(tool: DeclaredTool, { path, head, updatedAt }: SessionFile, folder: string | undefined): Reading {
  const fields = { ...tool.fields, ...tool.sessions?.fields };
  const rows = tool.sessions?.format === 'json' ? [head.whole()] : [...head.rows()];
  const values = (field: string | undefined) => (field ? rows.map((row) => valueAt(row, field)) : []);
  const text = (field: string | undefined) => values(field).map(wordOf).find(Boolean);
  const messages = rows.flatMap((row) => valueAt(row, 'messages') ?? row);
  return readingOf(tool.id, {
    id: fields.id ? text(fields.id) : parse(path).name,
    cwd: text(fields.cwd) ?? folder,
    branch: text(fields.branch),
    title: [fields.title, ...(fields.titleFallbacks ?? [])].flatMap(values).map(promptIn).find(Boolean),
    firstPrompt: (fields.prompt ? values(fields.prompt) : messages.map(usersContent)).map(promptIn).find(Boolean),
    startedAt: values(fields.timestamp).find(Boolean),
    updatedAt,
  });
}

function wordOf(value: unknown): string | undefined {
  const [first] = [value].flat();
  return typeof first === 'string' || typeof first === 'number' ? String(first) : undefined;
}

const usersContent = (row: unknown) =>
  ROLES.some((field) => textAt(row, field) === 'user') && CONTENTS.map((field) => valueAt(row, field)).find(Boolean);

const dashesFor = (name: string) => name.replace(/[^a-z\d]+/gi, '-').replace(/^-|-$/g, '');

/** `home-me-my-shop` may be /home/me/my-shop or /home/me/my/shop, and only the disk can say which. */
function undashed(rest: string, folder = '/'): string | undefined {
  if (!rest) return folder;
  for (const name of namesIn(folder)) {
    const dashed = dashesFor(name);
    if (!dashed || !`${rest}-`.startsWith(`${dashed}-`) || !look(join(folder, name))?.isDirectory()) continue;
    const found = undashed(rest.slice(dashed.length + 1), join(folder, name));
    if (found) return found;
  }
  return undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
