import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { Agent } from '../../../protocol/agent.js';
import { isWithin } from '../../../protocol/path-containment.js';
import { expanded, look, rulesFor } from './paths.js';
import type { Rule } from './rules.js';

/**
 * An agent's own paths on this machine. Only what exists can be given a rule, so this makes a state folder that is
 * missing, in which sessions would be lost, and a guarded path that is missing, which the agent could otherwise make.
 */
export function stateOf(agent: Agent, given: NodeJS.ProcessEnv): Rule[] {
  const env = { ...process.env, ...given };
  const [state, guarded] = [expanded(agent.state, env), expanded(agent.guarded, env)];
  for (const path of state) if (!look(path) && !extname(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
  for (const path of guarded) {
    const isOpen = state.some((folder) => folder !== path && isWithin({ path, folder }));
    if (isOpen && !lstatSync(path, { throwIfNoEntry: false })) makeEmpty(path);
  }
  // Such as a service account's key, which is of no use to it as only a name.
  const passed = expanded(agent.env?.map((name) => `$${name}`)).filter((path) => look(path)?.isFile());
  return [...rulesFor('read', passed), ...rulesFor('write', state), ...rulesFor('read', guarded)];
}

function makeEmpty(path: string): void {
  // Gemini CLI reads only the first of these two that exists, also when the user runs it.
  const outer = join(path, '../../.env');
  if (path.endsWith('/.gemini/.env') && look(outer)?.isFile()) {
    throw new Error(`an empty ${path} would hide ${outer} from Gemini CLI. Make that file, with what Gemini needs`);
  }
  const isFile = /\.\w+$/.test(path);
  mkdirSync(isFile ? dirname(path) : path, { recursive: true, mode: 0o700 });
  if (isFile) writeFileSync(path, /\.jsonc?$/.test(path) ? '{}\n' : '', { flag: 'wx', mode: 0o600 });
}
