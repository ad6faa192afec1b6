import { EXECUTOR_NAMES, type ExecutorName } from '../../protocol/settings/sandbox.js';
import { Engine } from './container/engine.js';
import { probeSandbox } from './sandbox/probe.js';

/** The executors that work on this machine. It starts no container, so a board's image may still be missing. */
export async function workingExecutors(home: string): Promise<ExecutorName[]> {
  const [{ works: sandbox }, container] = await Promise.all([probeSandbox(home), Engine.answers()]);
  const works = { sandbox, container, host: true };
  return EXECUTOR_NAMES.filter((name) => works[name]);
}
