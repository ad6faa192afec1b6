import { dataFolder } from '../config/paths.js';
import { declarationsIn } from './declarations.js';
import { BUILT_IN } from './tools/built-in.js';
import { toolOf } from './tools/declared.js';

/** Ids also come from hooks and from files that an agent can write. No tool or shell reads this as anything else. */
const PLAIN_ID = /^\w[\w.:@+-]*$/;

/** The program and its arguments, to be run in the session's folder. Undefined if it cannot be resumed. */
export function resumeCommand(agent: string, id: string, home = dataFolder()): string[] | undefined {
  const isIt = (tool: { id: string }) => tool.id === agent;
  const tool = BUILT_IN.find(isIt) ?? declarationsIn(home).tools.filter(isIt).map(toolOf)[0];
  if (!tool?.command || !tool.resume?.length || !PLAIN_ID.test(id)) return undefined;
  return [tool.command, ...tool.resume.map((word) => word.replaceAll('{id}', id))];
}
