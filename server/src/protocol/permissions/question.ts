import type { ToolUse } from '../tool-use.js';

/** What a person is asked to allow. A title may be a summary, so the command or the paths are shown as well. */
export function describeCall({ title, command, cwd, paths, input }: ToolUse): string {
  const details = command ? [command, ...(cwd ? [`in ${cwd}`] : [])] : [...paths];
  if (details.length === 0 && Object.keys(input ?? {}).length > 0) details.push(JSON.stringify(input));
  return [title, ...details.filter((detail) => !title.includes(detail))].join('\n');
}
