import { toYaml } from '../../protocol/documents/yaml.js';
import type { Stack } from './stacks/stack.js';

/** Null if the stacks need neither set-up nor caches. */
export function configText(stacks: Stack[]): string | null {
  const setup = stacks.flatMap((stack) => stack.setup).join(' && ');
  const caches = stacks.flatMap((stack) => stack.caches ?? []);
  if (!setup && caches.length === 0) return null;

  const sections = [
    '# How Sluice prepares the clean checkout in which it runs the checks.\n',
    setup &&
      `# Installs dependencies, and runs again only when a lock file or manifest changes.
# If it writes more than folders such as node_modules and .venv, it runs for every commit.
${toYaml({ setup })}`,
    caches.length > 0 && `# Kept between runs, so that builds are incremental.\n${toYaml({ caches })}`,
    '# Files that git ignores are not in that checkout. List any that the checks need:\n# copy: [.env]\n',
  ];
  return sections.filter(Boolean).join('\n');
}

export function checksText(stacks: Stack[]): string {
  const checked = stacks.filter(({ checks }) => checks.length > 0);
  const metrics = checked.flatMap((stack) =>
    stack.checks.map(({ name, command, hard, pattern, timeoutSeconds }) => ({
      name: checked.length > 1 ? `${stack.name.toLowerCase()}_${name}` : name,
      command,
      hard_gate: hard || undefined,
      pattern,
      timeout_seconds: timeoutSeconds,
    })),
  );
  return `---
${toYaml({ dimension: 'checks', weight: 100, metrics })}---

# Checks

Sluice runs the commands above, in order, on a clean checkout of each card's commit.
It reads this file from the base branch, so a change cannot edit its own checks.

A check passes when its command exits with 0, and its output matches any \`pattern\`.
A card goes on when every \`hard_gate\` passes, and at least 80% of all the checks do.

To run them yourself: \`sluice fitness run\`.
`;
}
