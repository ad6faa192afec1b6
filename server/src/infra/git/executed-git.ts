import { shellLine } from '../../protocol/shell-word.js';
import type { Executor } from '../executors/executor.js';

/** Sluice's own git commands run no program that an agent named in the repository's settings. */
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

/** Runs git in a folder that agents or checks can write to, and so through the executor. */
export const executedGit = (executor: Executor, cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) =>
  executor.read({ command: 'git', args: [...NO_HOOKS, ...args], cwd, env: { LC_ALL: 'C', ...env } });

/** Runs each step's commands side by side, and the steps in turn until one fails. Starting a sandbox for each is slow. */
export function executedGitSteps(executor: Executor, cwd: string, steps: string[][][], env: NodeJS.ProcessEnv) {
  const lines = steps.map((step) => step.map((args) => shellLine(['git', ...NO_HOOKS, ...args])).reduce(sideBySide));
  const args = ['-c', lines.join(' && ')];
  return executor.read({ command: '/bin/sh', args, cwd, env: { LC_ALL: 'C', ...env } });
}

const sideBySide = (one: string, other: string) => `(${one} & ${other}; code=$?; wait $! && exit $code)`;
