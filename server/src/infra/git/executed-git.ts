import type { Executor } from '../executors/executor.js';

/** Sluice's own git commands run no program that an agent named in the repository's settings. */
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

/** Runs git in a folder that agents or checks can write to, and so through the executor. */
export const executedGit = (executor: Executor, cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) =>
  executor.read({ command: 'git', args: [...NO_HOOKS, ...args], cwd, env: { LC_ALL: 'C', ...env } });
