import { randomUUID } from 'node:crypto';
import type { Place } from '../../fitness/commands/shell.js';
import { bash, runToEnd } from '../../infra/executors/run-to-end.js';
import { TAG_VARIABLE } from '../../infra/executors/tagged-processes.js';

/** When this is itself a gate's check, the server can still find its commands by the start of their tags. */
const newTag = () => `${process.env[TAG_VARIABLE] ?? ''}+${randomUUID()}`;

export const localPlace = (root: string, env: NodeJS.ProcessEnv): Place => ({
  root,
  shell: (line, watch) => runToEnd({ ...bash(line), cwd: root, env }, newTag(), watch),
});
