import { stat } from 'node:fs/promises';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';
import { gitWithin } from './git.js';

const LIMIT_MS = 5000;
const MOST_BRANCHES = 100;

export interface Branches {
  /** The one that changes most likely land on. */
  base: string;
  /** Those with the latest commits first. */
  branches: string[];
}

/** Only reads refs, so none of the repository's hooks or filters run. */
export async function branchesAt(path: string): Promise<Branches | Refusal> {
  const folder = await stat(path).catch(() => null);
  if (!folder?.isDirectory()) return invalid(`There is no folder ${path} on the machine where Sluice runs.`);
  const ask = async (...args: string[]) => (await gitWithin(LIMIT_MS, path, ...args)).trim();
  try {
    const [, prefix] = (await ask('rev-parse', '--git-dir', '--show-prefix')).split('\n');
    if (prefix)
      return invalid(
        `${path} is inside the repository ${await ask('rev-parse', '--show-toplevel')}. Give that folder.`,
      );
    const names = ['for-each-ref', '--format=%(refname:lstrip=2)', '--sort=-committerdate', 'refs/heads'];
    const [listed, current] = await Promise.all([ask(...names), ask('branch', '--show-current')]);
    const all = listed.split('\n').filter(Boolean);
    const base = ['main', 'master', current, ...all].find((name) => all.includes(name));
    if (!base) return invalid(`${path} has no commits yet. Make the first one, and try again.`);
    return { base, branches: [base, ...all.filter((name) => name !== base)].slice(0, MOST_BRANCHES) };
  } catch (error) {
    const cause = messageOf(error);
    return invalid(cause.includes('not a git repository') ? `${path} is not a git repository.` : cause);
  }
}
