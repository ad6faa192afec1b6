import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import type { Agent } from '../../../protocol/agent.js';
import { expanded, look } from './paths.js';
import { isWithin } from './rules.js';

/**
 * An agent's own paths on this machine. Only what exists can be given a rule, so this makes a state folder that is
 * missing, in which sessions would be lost, and a guarded path that is missing, which the agent could otherwise make.
 */
export function prepareState(agent: Pick<Agent, 'state' | 'guarded'>, env: NodeJS.ProcessEnv) {
  const [state, guarded] = [expanded(agent.state, env), expanded(agent.guarded, env)];
  for (const path of state) if (!look(path) && !extname(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
  for (const path of guarded) {
    const isOpen = state.some((folder) => folder !== path && isWithin(path, folder));
    if (isOpen && !lstatSync(path, { throwIfNoEntry: false })) makeEmpty(path);
  }
  return { state, guarded };
}

function makeEmpty(path: string): void {
  const isFile = /\.\w+$/.test(path);
  mkdirSync(isFile ? dirname(path) : path, { recursive: true, mode: 0o700 });
  if (isFile) writeFileSync(path, /\.jsonc?$/.test(path) ? '{}\n' : '', { flag: 'wx', mode: 0o600 });
}
