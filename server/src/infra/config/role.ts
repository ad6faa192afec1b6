import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What one Sluice process, a node, is there for. */
export interface Role {
  /** It faces people and outside agents, and may lead. */
  serves: boolean;
  /** It runs agents and checks. */
  works: boolean;
  name?: string;
  labels?: string[];
  capacity?: number;
}

/** A node is its data folder, since that is where its worktrees are. So it is the same node after a restart. */
export function nodeIdIn(home: string): string {
  const file = join(home, 'node.id');
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, randomBytes(8).toString('hex'), { flush: true });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, 'utf8').trim();
}
