import type { FromSchema } from 'json-schema-to-ts';
import { Schema, SLUG, TEXT } from './documents/schema.js';

const AGENT = {
  type: 'object',
  required: ['id', 'command'],
  additionalProperties: false,
  properties: {
    id: SLUG,
    name: TEXT,
    command: TEXT,
    args: { type: 'array', items: { type: 'string' } },
    /** Names of the server's environment variables that it may see, beyond the common ones. */
    env: { type: 'array', items: { type: 'string', pattern: '^[A-Za-z_][A-Za-z0-9_]*$' } },
    /** Where it keeps its sign-in and sessions. The sandbox lets it write there. A path may start with `~` or `$NAME`. */
    state: { type: 'array', items: TEXT },
    /** Paths in there from which it takes commands or permissions. The sandbox keeps them read-only. */
    guarded: { type: 'array', items: TEXT },
    /** The ACP session mode in which it asks before it acts. */
    mode: TEXT,
    /** What to tell a person when the command is not found. */
    install: TEXT,
    /** What to tell a person when it is not signed in. */
    sign_in: TEXT,
  },
} as const;

/** How to launch a program that speaks ACP. */
export type Agent = FromSchema<typeof AGENT>;
export const agentSchema = new Schema<Agent>(AGENT);

export interface Circumstances {
  model: string | null;
  isSandboxed: boolean;
}

/** The command line, and the variables that the agent is always given. */
export function launchOf({ command, args = [] }: Agent, _: Circumstances) {
  return { command, args, env: {} as Record<string, string> };
}
