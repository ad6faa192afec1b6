import type { FromSchema } from 'json-schema-to-ts';
import type { Document, Problem } from '../documents/problem.js';
import { Schema, SLUG, TEXT } from '../documents/schema.js';
import { Refusal } from '../refusal.js';

const PATH = { type: 'string' } as const;

const FIELDS = {
  type: 'object',
  description: "Dotted paths into a session's rows. The first row that has a value gives it.",
  additionalProperties: false,
  properties: {
    id: { ...PATH, description: "What the tool resumes it by. By default, the file's name without its ending." },
    cwd: { ...PATH, description: 'The folder that it ran in.' },
    timestamp: { ...PATH, description: 'When it began: ISO, or seconds or milliseconds since 1970.' },
    title: { ...PATH, description: 'Its title. By default, its first prompt.' },
    titleFallbacks: { type: 'array', items: PATH, maxItems: 20, description: 'Tried in turn if there is no title.' },
    prompt: { ...PATH, description: 'Its first prompt. By default, the text of the first row whose role is `user`.' },
    branch: { ...PATH, description: 'Its git branch.' },
  },
} as const;

/** Other keys are allowed here, so that a file that kshell also reads may have what only kshell knows. */
const TOOL = {
  type: 'object',
  required: ['id'],
  properties: {
    id: { ...SLUG, description: "Its sessions' `agent`. That of a built-in tool is not used." },
    name: { ...TEXT, description: 'What people call it.' },
    detect: {
      type: 'object',
      properties: {
        command: { type: 'string', description: 'Its program. It is installed if this is on PATH.' },
        dirs: { type: 'array', items: TEXT, description: 'It is also installed if one of these exists.' },
      },
    },
    sessions: {
      type: 'object',
      required: ['glob'],
      properties: {
        glob: {
          type: ['string', 'array'],
          maxLength: 1000,
          items: { ...TEXT, maxLength: 1000 },
          maxItems: 10,
          description: 'Its files, one for each session: a glob or a list of them, each starting with /, ~ or $NAME.',
        },
        format: { enum: ['jsonl', 'json'], description: 'A row on each line, which is the default, or one in all.' },
        dashed_folder: {
          type: 'boolean',
          description: "Whether the glob's first wildcard is the session's folder, with dashes for its slashes.",
        },
        fields: FIELDS,
      },
    },
    fields: FIELDS,
    resume: {
      type: 'object',
      properties: {
        args: {
          type: 'array',
          items: { type: 'string' },
          description: "The command's, with `{id}` for the session's.",
        },
      },
    },
    verified: { type: 'boolean', description: 'Has no effect: a declared tool is always shown as unverified.' },
  },
} as const;

const TOOL_FILE = {
  type: ['object', 'null'],
  required: ['providers'],
  properties: { providers: { type: ['array', 'null'], items: TOOL, maxItems: 100 } },
} as const;

/** A tool whose sessions are found with no code, in the form of kshell's providers. */
export type DeclaredTool = FromSchema<typeof TOOL>;
type ToolFile = { providers: DeclaredTool[] | null } | null;

export const toolFileSchema = new Schema<ToolFile>(TOOL_FILE);

export function readToolFile(document: Document | Refusal): DeclaredTool[] | Refusal {
  const file = toolFileSchema.read(document, (value) => value?.providers?.flatMap(problemsOf) ?? []);
  return file instanceof Refusal ? file : (file?.providers ?? []);
}

function problemsOf({ id, sessions }: DeclaredTool, index: number, all: DeclaredTool[]): Problem[] {
  const problems: Problem[] = [];
  if (all.findIndex((other) => other.id === id) < index) {
    problems.push({ path: ['providers', index, 'id'], message: 'is given twice' });
  }
  if (sessions && [sessions.glob].flat().some((glob) => !/^(~|\$\w+|)\//.test(glob))) {
    problems.push({ path: ['providers', index, 'sessions', 'glob'], message: 'must start with /, ~/ or a $VARIABLE/' });
  }
  return problems;
}
