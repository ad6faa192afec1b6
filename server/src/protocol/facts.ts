import type { Evidence } from './evidence.js';
import type { Linked } from './graph/linked.js';
import type { Builder } from './overlap.js';
import type { Gap } from './rank.js';

/** What a decision must be told beyond the card itself. */
export interface Needs {
  /** The state of the card's worktree, the base branch's policy, and the card's evidence. */
  work?: boolean;
  /** What about the change calls for a person, and what CI has posted on it. Both need `work`. */
  concerns?: boolean;
  ci?: boolean;
  /** How the board publishes, and how long the files are that the review cites. Both need `work` too. */
  forge?: boolean;
  lineCounts?: boolean;
  /** Where the card's branch stands. It is read locally, so it never waits for a remote. */
  tip?: boolean;
  /** How many cards are in this lane. */
  occupancyOf?: string;
  /** The neighbours that the card would have in this lane: at an index, or behind a card. */
  gapAt?: { lane: string; position: number } | { lane: string; after: string };
  /** How many of the board's run slots are taken. */
  slots?: boolean;
  /** Who is writing code on the board. */
  builders?: boolean;
  /** How the cards stand that it waits for, and these too. */
  links?: string[];
}

/** A fact that was not gathered is absent, and whatever depends on it is not met. */
export interface Facts {
  work?: Work;
  evidence?: Evidence[];
  /** A sentence for each review trigger that fires, and for each way that the change touches how it is judged. */
  concerns?: string[];
  ci?: CiVerdict;
  /** Why CI will never report on the commit, if that is known. */
  noCi?: string;
  forge?: ForgeFact;
  /** By path. A file that does not exist is left out. */
  lineCounts?: Map<string, number>;
  /** The newest commit of the card's branch that is not the base's, or empty if there is none. */
  tip?: string;
  occupancy?: number;
  /** Absent too if the card to stand behind is not in the lane. */
  gap?: Gap;
  slotsTaken?: number;
  builders?: Builder[];
  links?: Linked[];
}

/** A fault that `isPassing` is that the database or the card's worker does not answer, which says nothing of the card. */
type Work = { state: 'none' } | { state: 'fault'; message: string; isPassing?: boolean } | Change;

export interface Change {
  state: 'found';
  /** The tip of the card's branch. */
  commit: string;
  tree: string;
  /** The tip of the base branch, which `policy` was read from. */
  base: string;
  /** Where the branch last met the base. The change is what differs from here. */
  mergeBase: string;
  baseTree: string;
  files: ChangedFile[];
  /** A commit of the base that the branch was given, and no longer holds. */
  dropped: string | null;
  /** A commit that someone else pushed to the card's pull request, and that the branch does not hold. */
  unmerged?: string;
  touchesUi: boolean;
  /** The ignored files that the board copies in, such as `.env`, which some commit of the branch holds. */
  leaked: string[];
  uncommitted: string[];
  /** Those of `uncommitted` that git tracks. */
  edited: string[];
  /** What is checked out instead of the card's branch, if anything. */
  offBranch: string | null;
  policy: PolicyFact;
}

export type PolicyFact = UsablePolicy | { usable: false; why: string };

export interface UsablePolicy {
  usable: true;
  digest: string;
  /** Why nothing that Sluice can run could ever fail, if that is so. */
  lacksChecks: string | null;
  preview: string | null;
}

export interface ForgeFact {
  byRequest: boolean;
  /** The board's settings stand for a person's word. */
  publishesUnasked: boolean;
}

export type CiVerdict =
  | { state: 'awaited'; awaited: string[] }
  | { state: 'passed'; summary: string; flaky: boolean }
  | { state: 'failed'; summary: string; output: string };

export const changeIn = ({ work }: Facts) => (work?.state === 'found' ? work : undefined);

export const whyNoChange = ({ work }: Facts) => (work?.state === 'fault' ? work.message : 'the card has no worktree.');

/** A rename is a deletion and an addition, so that neither of its ends escapes a rule. */
export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted';
}
