import { attempt, mapValues, omit, union } from 'es-toolkit';
import type { FromSchema } from 'json-schema-to-ts';
import type { Document, Problem } from './documents/problem.js';
import { Schema, SLUG, TEXT } from './documents/schema.js';
import type { Refusal } from './refusal.js';
import { withinTime } from './time-limit.js';

const WORDS = { type: 'array', items: { type: 'string' } } as const;
const LINES = { type: 'array', items: TEXT } as const;
const VARIABLE = { type: 'string', pattern: '^[A-Za-z_][A-Za-z0-9_]*$' } as const;
const VARIABLES = { type: 'object', propertyNames: VARIABLE, additionalProperties: { type: 'string' } } as const;

const TERMINAL = {
  description:
    "How to start its own interface, with Sluice's MCP server. `{url}` is that server, `{prompt}` a first prompt, " +
    '`{worktree}` where it works and `{settings}` the file of `settings`. Its token is in SLUICE_TOKEN.',
  type: 'object',
  additionalProperties: false,
  properties: {
    command: { ...TEXT, description: 'The program to start, if it is another.' },
    args: { ...WORDS, description: 'Its arguments, instead of those for ACP.' },
    sandbox_args: { ...WORDS, description: 'More arguments, inside the sandbox or a container.' },
    model_args: { ...WORDS, description: 'Arguments that choose `{model}`, if they are others.' },
    variables: { ...VARIABLES, description: 'More variables. `{token}` stands for its token.' },
    settings: { type: 'object', description: "Written as JSON to a file in `{folder}`, the terminal's own." },
    settings_over: {
      ...LINES,
      description:
        "For an agent that reads no second file: the user's own, as the first of these whose variable is set. " +
        '`settings` are laid over a copy, and `{folder}` stands in for the home that holds its folder.',
    },
  },
} as const;

/** The failures that an agent or its provider can put into words. */
export const WORDED_FAILURES = ['usage_limit', 'not_signed_in', 'provider_error'] as const;

const AGENT = {
  type: 'object',
  required: ['id', 'command'],
  additionalProperties: false,
  properties: {
    id: { ...SLUG, description: 'What boards call it.' },
    name: { ...TEXT, description: 'What people call it.' },
    command: { ...TEXT, description: 'The program to start.' },
    args: { ...WORDS, description: 'Its arguments.' },
    package: {
      type: 'string',
      pattern: '^(@\\w[\\w.-]*/)?\\w[\\w.-]*@\\d+\\.\\d+\\.\\d+(-[\\w.-]+)?$',
      description: 'The npm package that holds the command, at an exact version.',
    },
    node: {
      type: 'integer',
      minimum: 1,
      description: 'The oldest major version of Node that runs the command. Left out for one that Node does not run.',
    },
    cli: { ...TEXT, description: 'The command that people know it by, if `command` is only its adapter.' },
    env: {
      type: 'array',
      items: VARIABLE,
      description: "Names of the server's environment variables that it may see, beyond the common ones.",
    },
    variables: {
      ...VARIABLES,
      description: "Variables that it is always given. `{token}` stands for its run's token.",
    },
    state: {
      ...LINES,
      description:
        'Where it keeps its sign-in and sessions. The sandbox lets it write there. A path may start with `~` or `$NAME`.',
    },
    guarded: {
      ...LINES,
      description: 'Paths in there from which it takes commands or permissions. The sandbox keeps them read-only.',
    },
    mode: { ...TEXT, description: 'The ACP session mode in which it asks before it acts.' },
    sandbox_mode: { ...TEXT, description: 'The mode to use instead inside the sandbox.' },
    model_args: {
      ...WORDS,
      description: 'Arguments that choose `{model}`, for an agent that cannot be told over ACP.',
    },
    signs_in_at_start: {
      type: 'boolean',
      description: 'Whether it refuses to open a session until it is signed in, so that opening one shows that it is.',
    },
    reads_at_start: {
      type: 'boolean',
      description: 'Whether it reads the project as its process starts, and not only when its session opens.',
    },
    notices: {
      ...LINES,
      description:
        "Regular expressions for its own status lines, if it sends them as the model's text. They are no progress.",
    },
    failures: {
      description: 'How it tells of a failure, where ACP does not.',
      type: 'object',
      additionalProperties: false,
      properties: {
        marker: {
          description: 'A value in the `_meta` of a session update, by which it says that a turn has failed.',
          type: 'object',
          required: ['path', 'is'],
          additionalProperties: false,
          properties: { path: TEXT, is: TEXT },
        },
        usage_limit: {
          ...LINES,
          description: 'Regular expressions, tried on its errors and on the last words of a turn.',
        },
        not_signed_in: LINES,
        provider_error: LINES,
      },
    },
    terminal: TERMINAL,
    install: { ...TEXT, description: 'What to tell a person when the command is not found.' },
    sign_in: { ...TEXT, description: 'What to tell a person when it is not signed in.' },
  },
} as const;

/** How to launch a program that speaks ACP. */
export type Agent = FromSchema<typeof AGENT>;
export const agentSchema = new Schema<Agent>(AGENT);

export const readAgent = (document: Document | Refusal) => agentSchema.read(document, problemsOf);

function problemsOf(agent: Agent): Problem[] {
  const { failures, terminal = {} } = agent;
  const problems = [
    ...badPatterns(['notices'], agent.notices),
    ...WORDED_FAILURES.flatMap((kind) => badPatterns(['failures', kind], failures?.[kind])),
  ];
  for (const key of ['state', 'guarded'] as const) {
    const index = agent[key]?.findIndex((path) => !/^(\/|(~|\$\w+)(\/|$))/.test(path)) ?? -1;
    if (index >= 0) problems.push({ path: [key, index], message: 'must start with /, ~ or a $VARIABLE' });
  }
  const lacksModel = (words?: string[]) => words?.every((word) => !word.includes('{model}'));
  if (lacksModel(agent.model_args)) problems.push({ path: ['model_args'], message: 'must hold {model}' });
  if (lacksModel(terminal.model_args))
    problems.push({ path: ['terminal', 'model_args'], message: 'must hold {model}' });
  if (JSON.stringify(omit(terminal, ['variables'])).includes('{token}')) {
    const message = 'may hold {token} only in `variables`, since others can read arguments and files';
    problems.push({ path: ['terminal'], message });
  }
  return problems;
}

function badPatterns(path: string[], patterns: readonly string[] = []): Problem[] {
  return patterns.flatMap((pattern, index) => {
    const [error] = attempt(() => new RegExp(pattern));
    return error ? [{ path: [...path, index], message: 'is not a regular expression' }] : [];
  });
}

const SEARCH_MS = 500;

/** The patterns are a user's and the text an agent's, so a search that takes too long finds nothing. */
export const fitsAny = (patterns: readonly string[] | undefined, text: string) =>
  patterns !== undefined &&
  withinTime(SEARCH_MS, () => patterns.some((pattern) => new RegExp(pattern, 'i').test(text))) === true;

/** An added agent with a shipped one's id keeps what it does not give. Another command is not that package's. */
export function laidOver(shipped: Agent | undefined, given: Agent): Agent {
  if (!shipped) return given;
  const kept = omit(shipped, given.command === shipped.command ? [] : ['package', 'node', 'cli']);
  return {
    ...kept,
    ...given,
    env: union(shipped.env ?? [], given.env ?? []),
    state: union(shipped.state ?? [], given.state ?? []),
    guarded: union(shipped.guarded ?? [], given.guarded ?? []),
    variables: { ...shipped.variables, ...given.variables },
  };
}

export function pinOf(agent: Agent): { name: string; version: string } | undefined {
  const [name, version] = agent.package?.split(/(?<=.)@/) ?? [];
  return name && version ? { name, version } : undefined;
}

/** What looks like a file in the worktree, such as `./agent` or `tools/agent.js`. */
const RELATIVE_PATH = /^(?![-/@])\S*[./]\S*$/;

/** ACP has an agent take its folder from the session, so most can start while the worktree is still being made ready. */
export const needsFilesToStart = ({ command, args = [], reads_at_start: reads }: Agent) =>
  reads ?? [command, ...args].some((word) => RELATIVE_PATH.test(word));

export interface Circumstances {
  model: string | null;
  token: string;
}

/** The command line, and the variables that the agent is always given. */
export function launchOf(agent: Agent, { model, token }: Circumstances) {
  const { command, args = [], model_args: modelArgs = [], variables = {} } = agent;
  const choice = model === null ? [] : modelArgs.map((word) => word.split('{model}').join(model));
  const env: Record<string, string> = mapValues(variables, (value) => value.split('{token}').join(token));
  return { command, args: [...args, ...choice], env };
}

export const signInAdvice = (agent: Agent) =>
  agent.sign_in ?? 'Sign the agent in, or let it see its key with: sluice agent add --env NAME';
