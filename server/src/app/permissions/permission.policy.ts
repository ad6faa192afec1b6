import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { ToolUse } from '../../protocol/tool-use.js';

/** Git and the agents take commands and permissions from these, so an edit to one is as good as a shell. */
const SETTINGS = /^(\.git|\.claude|\.codex|\.gemini|\.qwen|\.opencode|\.mcp\.json|opencode\.jsonc?)$/i;

/** Sluice's own tools, and edits inside the worktree. A person is asked about everything else. */
export function needsNoPermission({ isSluices, kind, paths }: ToolUse, worktree: string): boolean {
  if (isSluices) return true;
  return kind === 'edit' && paths.length > 0 && paths.every((path) => isWorkFile(path, worktree));
}

/** What a person is asked to allow. A title may be a summary, so the command or the paths are shown as well. */
export function describeCall({ title, command, paths, input }: ToolUse): string {
  const details = command ? [command] : [...paths];
  if (details.length === 0 && Object.keys(input ?? {}).length > 0) details.push(JSON.stringify(input));
  return [title, ...details.filter((detail) => !title.includes(detail))].join('\n');
}

function isWorkFile(path: string, worktree: string): boolean {
  // `link/..` is not where it seems to be.
  if (path.split(sep).includes('..')) return false;
  const real = followLinks(resolve(worktree, path));
  const steps = real === undefined ? ['..'] : relative(realpathSync(worktree), real).split(sep);
  return steps[0] !== '..' && !steps.some((step) => SETTINGS.test(step));
}

/** Where a write to this path would land. Undefined if that cannot be known, as for a link that leads nowhere yet. */
function followLinks(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
    const parent = followLinks(dirname(path));
    return parent && join(parent, basename(path));
  } catch {
    return undefined;
  }
}
