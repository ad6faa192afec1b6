import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from './write-whole.js';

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
  if (!existsSync(file)) writeWhole(file, randomBytes(8).toString('hex'));
  return readFileSync(file, 'utf8').trim();
}
