export const FORGE_KINDS = ['github', 'gitlab', 'gitea'] as const;
export type ForgeKind = (typeof FORGE_KINDS)[number];

/** A token, or a GitHub App, whose short-lived tokens cover the one repository. */
export type Credentials = { token: string } | { appId: string; privateKey: string };

export interface ForgeAddress {
  kind: ForgeKind;
  /** Where a browser finds the forge, with no slash at the end. */
  url: string;
  /** Its path there, as in `team/shop`. */
  repository: string;
}

interface ForgeRepository {
  webUrl: string;
  cloneUrl: string;
  canPush: boolean;
  /** What the credential cannot see of pull requests there, in words for the admin. */
  caveat?: string;
}

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'closed' | 'merged';
  branch: string;
  head: string;
  /** The branch that it is to be merged into. */
  base: string;
  title: string;
  body: string;
  /** It changes with a push, a comment or a review, but not with a check. */
  updatedAt: string;
  /** The commit that the base moved to, and who merged it. */
  merge: { commit: string; by: string | null } | null;
}

/** The newest result under one name: a commit status, a check run or a job. */
export interface ForgeCheck {
  /** It differs for each new result, a rerun's too. */
  id: string;
  name: string;
  /** A skipped or neutral check, or one that may fail, has passed. A cancelled one says nothing of the change. */
  state: 'pending' | 'passed' | 'failed' | 'cancelled';
  summary: string;
  url: string | null;
}

export interface CommitStatus {
  name: string;
  state: 'pending' | 'passed' | 'failed';
  summary: string;
  url?: string;
}

/** Something that was written on a pull request: a comment, a submitted review, or one of its line comments. */
export interface Remark {
  /** Unique among all of a pull request's remarks. */
  id: string;
  author: string;
  kind: 'comment' | 'line' | 'changes_requested' | 'approved';
  text: string;
  path: string | null;
  line: number | null;
  at: string;
}

export interface ForgeIssue {
  number: number;
  url: string;
  state: 'open' | 'closed';
  title: string;
  body: string;
  labels: string[];
  author: string;
}

export type MergeOutcome = { outcome: 'merged' } | { outcome: 'head_moved' } | { outcome: 'refused'; why: string };

/** What a webhook is about. It only says where to look, so one that is late or repeated does no harm. */
export type Hint =
  | { about: 'pull_request'; number: number }
  | { about: 'commit'; commit: string }
  | { about: 'branch'; branch: string }
  | { about: 'issue'; number: number };

/** What every call throws when the forge cannot be reached, or refuses. Its message holds no credential. */
export class ForgeError extends Error {
  constructor(
    message: string,
    /** Null if there was no answer. */
    readonly status: number | null,
    /** Set for a rate limit. Until then, every call throws this without being sent. */
    readonly limitedUntil: number | null = null,
  ) {
    super(message);
  }
}

/** When the rate limit ends, if that is what was thrown. */
export const limitOf = (error: unknown) => (error instanceof ForgeError ? error.limitedUntil : null);

/** One repository on a forge. Every list is whole, however many pages it takes. */
export interface Forge {
  repository(): Promise<ForgeRepository>;
  /** For git over HTTP. */
  gitLogin(): Promise<{ username: string; password: string }>;
  canWrite(login: string): Promise<boolean>;

  pullRequest(number: number): Promise<PullRequest>;
  /** Only those from the repository's own branches. */
  openPullRequests(): Promise<PullRequest[]>;
  /** Gives the open request from this branch this text, and opens one if there is none. */
  publish(wanted: Pick<PullRequest, 'branch' | 'base' | 'title' | 'body'>): Promise<PullRequest>;
  /** Only if the request is still at `head`. */
  merge(number: number, how: { head: string; method: 'merge' | 'squash'; message: string }): Promise<MergeOutcome>;
  /** Oldest first. */
  remarks(number: number): Promise<Remark[]>;

  checks(commit: string): Promise<ForgeCheck[]>;
  /** The end of its log, or null where the forge keeps none. */
  logOf(check: ForgeCheck): Promise<string | null>;
  setStatus(commit: string, status: CommitStatus): Promise<void>;

  /** Null if there is none, or if the number is a pull request's. */
  issue(number: number): Promise<ForgeIssue | null>;
  openIssues(label: string): Promise<ForgeIssue[]>;
  /** One that is closed already still gets the comment. One that has the comment is left as it is. */
  closeIssue(number: number, comment: string): Promise<void>;

  /** Has the forge send its webhooks there. Asking again for one address makes no second webhook. */
  subscribe(url: string, secret: string): Promise<void>;
}
