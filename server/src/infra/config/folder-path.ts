import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';

const noteIn = (home: string) => join(home, 'node.path');

function notedIn(home: string): string | null {
  const [, noted] = attempt(() => readFileSync(noteIn(home), 'utf8'));
  return noted && attempt(() => realpathSync(noted) === realpathSync(home))[1] ? noted : null;
}

/**
 * The path by which a data folder was first used, if that still leads to it. Git has stored that path in the worktrees,
 * and a sandbox shows them under no other.
 */
export const firstPathTo = (home: string) => notedIn(home) ?? home;

export function notePath(home: string): void {
  if (!notedIn(home)) writeFileSync(noteIn(home), home);
}
