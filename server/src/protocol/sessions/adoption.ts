import type { BoardRules } from '../board.js';
import type { Card } from '../card.js';
import { conflict, invalid, type Refusal } from '../refusal.js';
import { clip, counted, short } from '../text.js';
import type { Lane } from '../workflow.js';
import { SESSION_ROOM } from './session.js';

/** The commits that a card's branch began with. */
export interface AdoptedWork {
  branch: string;
  commit: string;
  /** Where the branch left the base. */
  mergeBase: string;
  count: number;
}

/** Where an adopted card came from. The whole board reads it, so it holds nothing else of a private session. */
export interface Adoption {
  sessionKey: string;
  agent: string;
  by: string;
  work: AdoptedWork | null;
}

/** The work is the card's first checkpoint, which stands in for it until some worker makes the worktree from it. */
export const ADOPTED_CHECKPOINT = 1;

export const afterAdoption = (adoption: Adoption): Partial<Card> => ({
  adoption,
  ...(adoption.work && {
    floor: adoption.work.mergeBase,
    standIn: { checkpoint: ADOPTED_CHECKPOINT, why: 'handover', uncommitted: 0 },
  }),
});

export function narrateAdoption({ agent, by, work }: Adoption): string {
  const taken = work ? `${counted(work.count, 'commit')} of ${work.branch}, up to ${short(work.commit)}` : 'no commits';
  return `${by} made it from a session of ${agent}, with ${taken}.`;
}

export function viewOfAdoption({ adoption }: Pick<Card, 'adoption'>) {
  if (!adoption) return null;
  const { work, ...origin } = adoption;
  return { ...origin, branch: work?.branch ?? null, commit: work?.commit ?? null, commits: work?.count ?? 0 };
}

/** What git-check-ref-format(1) forbids, and what could pass for an option or hide from a reader. */
const NO_BRANCH = /[\p{C}\p{Z}~^:?*[\\]|\.\.|@\{|\/\/|(?:^|\/)\.|\.lock(?:\/|$)|[./]$|^[-/]|^(?:@|HEAD)$/u;

/** A branch as a person types it or a tool records it. Null is none, as on a detached HEAD. */
export function readBranch(typed: string | null): string | null | Refusal {
  const name = typed?.trim().replace(/^refs\/heads\/(?=.)/, '');
  if (!name || name === 'HEAD') return null;
  if (name.length <= SESSION_ROOM.branch && !NO_BRANCH.test(name)) return name;
  const shown = clip(name, 60).replace(/\p{C}/gu, '?');
  return invalid(`"${shown}" is not the name of a branch. Name the right one, or adopt the session without commits.`);
}

export const denyAdoptingOn = ({ key, workflow }: Pick<BoardRules, 'key' | 'workflow'>) =>
  workflow.onlyReviews
    ? conflict(`${key} only reviews the changes of others. Choose another board, or name the branch in a new card.`)
    : undefined;

export function briefOnAdoption({ adoption }: Card, { builds, writes }: Lane): string | undefined {
  if (!adoption?.work) return undefined;
  const { count, commit } = adoption.work;
  const lines = [
    `A person began this by hand. The branch started with their ${counted(count, 'commit')}, up to ${commit.slice(0, 12)}.`,
    'That work is part of the change, and may be unfinished or wrong. Every gate judges it with the rest.',
    writes.includes('story') &&
      'Take the criteria from the request, not from what the commits happen to do. Sub-cards would start without them.',
    writes.includes('plan') &&
      'Plan the whole change, with the files that they touch. A `verify` command must still fail on the base.',
    builds && 'Keep what is right, mend the rest, and add the tests that are missing.',
  ];
  return `## Work that came with the card\n\n${lines.filter(Boolean).join(' ')}`;
}
